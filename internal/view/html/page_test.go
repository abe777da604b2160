package html

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/report"
)

// hostile tries to leave every place in which a page could put it.
const hostile = `"'></title></style></script></pre></code><script>document.title="owned"</script>` +
	`<img src=x.png onerror=alert(1)><a href="javascript:x">` + "`<marquee>`" + "\u202e\x00\x1b]0;x\xff"

// reportOf returns a report with something of every sort, whose recorded texts all hold text.
func reportOf(text string) (*report.Report, Setting) {
	wording := &report.Wording{Ref: "edited" + text, Old: "Retry twice " + text, New: "Retry once " + text}
	failure := report.Reason{Verdict: report.Failed, Kind: report.KindExit, Detail: text, Advice: text, Fix: report.Claimpin("run", text)}
	edit := report.Reason{Verdict: report.Changed, Kind: report.KindRequirement, Subject: text, Detail: text, Wording: &report.Wording{Ref: text, Old: text, New: "x"}}
	warnings := []report.Warning{{Kind: report.WarningKind(text), Detail: text, Wording: wording}}
	finding := report.Finding{Test: text, Kind: report.FindingKind(text), Failure: text, Accepted: text}
	r := &report.Report{
		Task: text, Warnings: warnings, Todos: []report.Entry{{ID: text, Text: text}}, Checkpoint: &report.Checkpoint{Summary: text, Next: text},
		Gate: &report.Forecast{Branch: text, Items: []report.Item{{Type: report.TypePolicy, ID: text, Verdict: report.Changed, Reasons: []report.Reason{edit}}}},
		Items: []report.Item{
			{Type: report.TypeCheck, ID: text, Verdict: report.Failed, Reasons: []report.Reason{failure}, Fix: failure.Fix, Parts: []report.Part{{Name: text, Verdict: report.Failed}},
				Run: &report.Run{ID: "run", Command: []string{text}, Commit: text, ExitStatus: 1}},
			{Type: report.TypeClaim, ID: "answer" + text, Text: text, Verdict: report.Verified, Checks: []string{text}, Tests: []string{text}, Warnings: warnings},
			{Type: report.TypeClaim, ID: "lone" + text, Text: text, Verdict: report.Changed, Reasons: []report.Reason{edit}, Requirements: []string{text}},
			{Type: report.TypeRequirement, ID: wording.Ref, Text: text, Verdict: report.Verified, Claims: []string{"answer" + text}, Wording: wording},
			{Type: report.TypeEffect, ID: "effect" + text, Text: text, Verdict: report.Verified, Destination: text},
			{Type: report.TypeCrosscheck, ID: "crosscheck:" + text, Verdict: report.Verified,
				Crosscheck: &report.Crosscheck{Base: text, Outcome: report.CrosscheckOutcome(text), NoticedBy: []string{text}, Findings: []report.Finding{finding}}},
		},
	}
	r.Finish()
	return r, Setting{Project: text, Commit: text, Branch: text, Base: text, Logs: map[string]Log{"run": {Text: "FAIL " + text}}}
}

// projectOf returns n requirements. Of every ten, the last has no claim and the one before has changed.
func projectOf(n int, text string) *report.Requirements {
	project := &report.Requirements{Checks: []report.Item{{Type: report.TypeCheck, ID: "unit", Verdict: report.Verified, Run: &report.Run{}}}}
	for i := 1; i <= n; i++ {
		ref := fmt.Sprintf("SPEC.md#FR-%04d", i)
		q := report.Requirement{Ref: ref, Title: text, Text: "# Title\n" + text, Verdict: report.Verified}
		switch i % 10 {
		case 0:
			q.Verdict, q.Fix = report.NeverRun, report.Claimpin("claim", text)
			q.Reasons = []report.Reason{{Verdict: q.Verdict, Kind: report.KindRequirement, Subject: ref, Detail: "has no claim"}}
		case 9:
			q.Verdict = report.Changed
			q.Reasons = []report.Reason{{Verdict: q.Verdict, Kind: report.KindRequirement, Subject: ref, Detail: "differs"}}
			fallthrough
		default:
			q.Claims = []report.Answer{{ID: fmt.Sprint("c", i), Task: text, Text: text, Tests: []string{text}, Checks: []string{"unit"}, Verdict: q.Verdict, Reasons: q.Reasons}}
		}
		project.Requirements = append(project.Requirements, q)
	}
	project.Finish()
	return project
}

// pagesOf returns the page of each command.
func pagesOf(t *testing.T, text string) map[string]string {
	t.Helper()
	r, setting := reportOf(text)
	return map[string]string{
		"verify":       must(Verify(r, setting)),
		"gate":         must(Gate(r, setting)),
		"requirements": must(Requirements(projectOf(10, text), setting)),
	}
}

func must(page []byte, err error) string {
	if err != nil {
		panic(err)
	}
	return string(page)
}

func TestRecordedTextAddsNoMarkup(t *testing.T) {
	// A sentence's backticks and a diff's words choose among these harmless elements.
	inline := regexp.MustCompile(`</?(code|del|ins)>`)
	tags := func(page string) []string {
		return regexp.MustCompile(`<[^>]*>`).FindAllString(inline.ReplaceAllString(page, ""), -1)
	}
	harmless := pagesOf(t, "text")
	for command, page := range pagesOf(t, hostile) {
		if !slices.Equal(tags(page), tags(harmless[command])) {
			t.Errorf("%s: recorded text changed the page's tags:\n%s", command, page)
		}
		if !strings.Contains(page, "&lt;img src=x.png") || !strings.Contains(page, `\u202e`) || strings.ContainsAny(page, "\u202e\x00\x1b") {
			t.Errorf("%s: the text is not shown, or its control characters are not escaped", command)
		}
	}
}

func TestEveryLinkLeadsIntoThePage(t *testing.T) {
	for command, page := range pagesOf(t, "text") {
		links := regexp.MustCompile(`(?:href|src)="([^"]*)"`).FindAllStringSubmatch(page, -1)
		for _, link := range links {
			if anchor, inPage := strings.CutPrefix(link[1], "#"); !inPage || strings.Count(page, ` id="`+anchor+`"`) != 1 {
				t.Errorf("%s: %s has no one target", command, link[0])
			}
		}
		if len(links) == 0 {
			t.Errorf("%s has no links", command)
		}
	}
}

func TestRowsAreWorstFirstAndUnclaimedOnesAreOneCause(t *testing.T) {
	project := projectOf(20, "text")
	var order []string
	for _, r := range projectTable(project).Rows[:5] {
		order = append(order, strings.TrimPrefix(r.Requirement.ID, "SPEC.md#FR-00"))
	}
	if want := []string{"09", "19", "10", "20", "01"}; !slices.Equal(order, want) {
		t.Errorf("the rows start with %v, want %v", order, want)
	}
	page := must(Requirements(project, Setting{}))
	if strings.Count(page, "<article") != 3 || !strings.Contains(page, "2 requirements have no claim") {
		t.Errorf("want two changed requirements and one cause for the unclaimed:\n%s", page)
	}
}

func TestOnlyAVerifiedClaimShowsItsTestsAsPassed(t *testing.T) {
	claim := report.Item{Verdict: report.Failed, Tests: []string{"A", "B"}, Reasons: []report.Reason{{Verdict: report.Failed, Kind: report.KindTests, Subject: "B"}}}
	if got, want := newAnswer(claim, nil).Tests.First, []citedTest{{"B", report.Failed}, {"A", ""}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnExcerptHasTheFirstFailureAndTheEnd(t *testing.T) {
	passing := strings.Repeat("--- PASS: TestFAILURE\n", 100)
	for log, want := range map[string][]int{
		passing + "\x1b[31m--- FAIL: TestB\x1b[0m\n" + passing: {95, 111, 196, 201},
		passing: {79, 100},
		"one":   {1, 1},
	} {
		// The first and last line of each stretch.
		var got []int
		for i, line := range newExcerpt(Log{Text: log}).Lines {
			if i == 0 || line.Skipped > 0 {
				got = append(got, line.Number, 0)
			}
			got[len(got)-1] = line.Number
		}
		if !slices.Equal(got, want) {
			t.Errorf("got the lines %v, want %v", got, want)
		}
	}
}

func BenchmarkAThousandRequirements(b *testing.B) {
	project := projectOf(1000, "The system must answer within two seconds.")
	for b.Loop() {
		must(Requirements(project, Setting{}))
	}
}
