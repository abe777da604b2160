package ciformat

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/claimpin/claimpin/report"
)

func finished(items ...report.Item) *report.Report {
	r := &report.Report{Items: items}
	for i := range r.Items {
		r.Items[i].Settle(report.Verified)
	}
	r.Finish()
	return r
}

func sample() *report.Report {
	r := finished(
		report.Item{Type: report.TypeCheck, ID: "unit", Run: &report.Run{Trust: report.TrustListed, Tests: &report.Tests{Passed: 14}}},
		report.Item{Type: report.TypeCheck, ID: "bench", Blocking: new(false), Reasons: []report.Reason{{Verdict: report.Untrusted, Kind: report.KindSignature, Detail: "is not listed"}}},
		report.Item{Type: report.TypeClaim, ID: "retry", Text: "100% done", Reasons: []report.Reason{
			{Verdict: report.Changed, Kind: report.KindInput, Subject: "retry.go", Detail: "was edited"},
			{Verdict: report.Changed, Kind: report.KindRequirement, Subject: "a,b.md#retries", Line: 7, Detail: "was reworded", Fix: report.Claimpin("confirm", "retry")},
		}},
	)
	r.Warnings = []report.Warning{{Kind: report.WarnDropped, Detail: "fast was dropped"}}
	return r
}

func TestGitHub(t *testing.T) {
	got := string(Annotations(sample())) + string(Outputs(sample())) + string(Markdown(sample(), MaxSummaryBytes)) + string(Failure(errors.New("no base\nhint: fetch")))
	want := strings.ReplaceAll(`::error file=a%2Cb.md,line=7,title=claim retry is changed::100%25 done%0Ainput retry.go was edited%0Afix: claimpin confirm retry%0Arequirement a,b.md#retries was reworded
::warning title=claimpin::dropped: fast was dropped
::warning file=claimpin.toml,line=1,title=check bench is untrusted::is not listed
ok=false
verdict=changed
blocking=1
blocking-ids=["retry"]
## claimpin: the gate blocks on 1 of 3

### Blocking

- **changed** claim 'retry': 100% done
  - input retry.go was edited
  - requirement a,b.md#retries was reworded
  - fix: 'claimpin confirm retry'

### For the reviewer

- dropped: fast was dropped

### Not blocking

- **untrusted** check 'bench'
  - is not listed
- **verified** check 'unit' (trusted run, 14 passed)
::error title=claimpin could not judge::no base%0Ahint: fetch
`, "'", "`")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func parseGitLab(t *testing.T, r *report.Report) (junitSuite, []qualityIssue) {
	t.Helper()
	var suites struct {
		Suite junitSuite `xml:"testsuite"`
	}
	var issues []qualityIssue
	if err := errors.Join(xml.Unmarshal(JUnit(r), &suites), json.Unmarshal(CodeQuality(r), &issues)); err != nil {
		t.Fatal(err)
	}
	return suites.Suite, issues
}

func TestGitLab(t *testing.T) {
	suite, issues := parseGitLab(t, sample())
	if c := suite.Cases; suite.Tests != 3 || suite.Failures != 1 || !strings.Contains(c[0].Failure.Text, "was reworded") || c[1].Skipped == nil || c[2].Failure != nil {
		t.Errorf("JUnit: %+v", suite)
	}
	if len(issues) != 3 || issues[0].Severity != "major" || issues[0].Location.Path != "a,b.md" || issues[0].Location.Lines.Begin != 7 || issues[1].Severity != "info" {
		t.Errorf("Code Quality: %+v", issues)
	}
}

func TestNothingToJudgeIsNoPass(t *testing.T) {
	r := finished()
	suite, issues := parseGitLab(t, r)
	if suite.Failures != 1 || issues == nil || !bytes.HasPrefix(Annotations(r), []byte("::error")) || !bytes.HasPrefix(Outputs(r), []byte("ok=false\nverdict=\n")) {
		t.Errorf("%+v\n%s%s", suite, Annotations(r), Outputs(r))
	}
}

func saying(text string) report.Item {
	return report.Item{Type: report.TypeClaim, ID: text, Text: text, Warnings: []report.Warning{{Kind: report.WarnFlaky, Detail: text}},
		Reasons: []report.Reason{{Verdict: report.Changed, Kind: report.KindFile, Subject: text, Detail: text, Advice: text, Fix: report.Claimpin("confirm", text)}, {Verdict: report.Changed, Detail: text}}}
}

func TestHugeReportsFitEveryHost(t *testing.T) {
	items := make([]report.Item, 700)
	for i := range items {
		items[i] = saying(strings.Repeat("<é", 500)) // the same ID throughout
		items[i].Reasons = append(items[i].Reasons, items[i].Reasons[0], items[i].Reasons[0])
	}
	r := finished(items...)
	annotations := strings.Split(strings.TrimSpace(string(Annotations(r))), "\n")
	if len(annotations) != maxAnnotations || !strings.HasSuffix(annotations[9], "691 more are in the step summary") {
		t.Errorf("%d annotations, ending in %.80s", len(annotations), annotations[len(annotations)-1])
	}
	if message, _ := url.PathUnescape(strings.SplitN(annotations[0], "::", 3)[2]); len(message) > maxMessageBytes {
		t.Errorf("a message of %d bytes", len(message))
	}
	for _, limit := range []int{200, MaxCommentBytes, MaxSummaryBytes} {
		if md := Markdown(r, limit); len(md) > limit || !bytes.Contains(md, []byte("more left out")) {
			t.Errorf("limit %d: %d bytes", limit, len(md))
		}
	}
	if a, b := len(JUnit(r)), len(CodeQuality(r)); max(a, b) >= 30e6 {
		t.Errorf("reports of %d and %d bytes", a, b)
	}
	suite, issues := parseGitLab(t, r)
	seen := map[string]bool{}
	for i, c := range suite.Cases {
		seen[c.Name], seen[issues[i].Fingerprint] = true, true
	}
	if last := suite.Cases[len(suite.Cases)-1]; len(seen) != 2*len(suite.Cases) || last.Skipped == nil {
		t.Errorf("%d distinct names and fingerprints for %d cases, the last %.40q", len(seen), len(suite.Cases), last.Name)
	}
}

func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{
		"done\n::error::forged\r::add-mask::e", "a ##[error]b %0A", "<img src=x> <!-- &amp; ]]>", "![x](y) [a]: b | `c` ``d **e** ~~f~~ $g$ \\",
		"@team #12 https://example.com www.example.com me@example.com :tada:", "\x00\x1b[2J\u202e\uffff\xff\u2028", "# h\n- [ ] i", "ok=true\nx<<EOF", " ",
	} {
		f.Add(text)
	}
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	tag := regexp.MustCompile(`<[^>]*>`)
	ours := regexp.MustCompile(`^</?(h2|h3|ul|li|strong|code)>$`)
	f.Fuzz(func(t *testing.T, text string) {
		r := finished(saying(text))
		want := oneLine(text, maxLineBytes)

		var page bytes.Buffer
		if err := markdown.Convert(Markdown(r, MaxSummaryBytes), &page); err != nil {
			t.Fatal(err)
		}
		for _, found := range tag.FindAllString(page.String(), -1) {
			if !ours.MatchString(found) {
				t.Errorf("Markdown has %s:\n%s", found, &page)
			}
		}
		visible := strings.NewReplacer("\u2060", "").Replace
		if shown := html.UnescapeString(tag.ReplaceAllString(page.String(), "")); !strings.Contains(visible(shown), visible(strings.TrimSpace(want))) || strings.Count(page.String(), "<strong>") != 1 {
			t.Errorf("Markdown does not show %q:\n%s", want, &page)
		}

		command := string(Annotations(r))
		message, err := url.PathUnescape(strings.SplitN(command, "::", 3)[2])
		if err != nil || strings.Count(command, "\n") != 1 || strings.Contains(command, "\r") || !strings.HasPrefix(message, want) {
			t.Errorf("annotation %q does not say %q", command, want)
		}
		if outputs := Outputs(r); bytes.Count(outputs, []byte("\n")) != 4 || bytes.Contains(outputs, []byte("<<")) {
			t.Errorf("outputs %q", outputs)
		}
		suite, issues := parseGitLab(t, r)
		if !strings.Contains(suite.Cases[0].Failure.Text, want) || !strings.Contains(issues[0].Description, want) {
			t.Errorf("%+v and %+v do not say %q", suite.Cases[0].Failure, issues, want)
		}
		if all := fmt.Sprintf("%s%s%s", Markdown(r, MaxSummaryBytes), JUnit(r), CodeQuality(r)); strings.Contains(all, "##[") {
			t.Errorf("a runner would obey:\n%s", all)
		}
	})
}

func TestAnAnnotationFindsAFileWithASharpInItsPath(t *testing.T) {
	reason := report.Reason{Verdict: report.NeverRun, Kind: report.KindRequirement, Subject: "C#/spec.md#retries", Line: 3}
	r := &report.Report{Items: []report.Item{{Type: report.TypeRequirement, ID: reason.Subject, Verdict: reason.Verdict, Reasons: []report.Reason{reason}}}}
	if got := string(Annotations(r)); !strings.HasPrefix(got, "::error file=C#/spec.md,line=3,") {
		t.Errorf("got %s", got)
	}
}
