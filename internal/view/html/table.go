package html

import (
	"cmp"
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/report"
)

const (
	// maxAnswers bounds the claims in one requirement's row.
	maxAnswers = 3
	// testsShown is how many of a claim's tests show unfolded.
	testsShown = 4
	// longText is the size in bytes above which a requirement's text is folded.
	longText = 280
)

// table sets requirement, claim, tests and runs side by side.
type table struct {
	// Rows are sorted worst first.
	Rows     []row
	Verdicts verdicts
}

// row is a requirement with its claims, or one claim that answers no listed requirement.
type row struct {
	// Requirement has no ID in the row of a lone claim.
	Requirement report.Item
	// Heading and Text are what the requirement says. Either may be empty.
	Heading, Text string
	Answers       []answer
	// More counts the claims that were left out.
	More     int
	Verdicts verdicts
}

// answer is a claim with what it rests on.
type answer struct {
	Claim  report.Item
	Tests  folded[citedTest]
	Checks []report.Item
}

// citedTest has no verdict where its claim's result says nothing about it.
type citedTest struct {
	Name    string
	Verdict report.Verdict
}

// newRow takes the requirement's whole text, where the result has it.
func newRow(requirement report.Item, text string) row {
	r := row{Requirement: requirement, Text: cmp.Or(text, requirement.Text), Verdicts: verdicts{requirement.Verdict}}
	if requirement.Wording != nil {
		r.Text = requirement.Wording.New
	}
	// The title of any other requirement is the start of its text.
	if heading, below := cutHeading(r.Text); heading != "" {
		r.Heading, r.Text = requirement.Text, below
	}
	return r
}

// HasLongText reports whether the row's text is folded.
func (r row) HasLongText() bool { return len(r.Text) > longText }

// Opening is the start of a folded text.
func (r row) Opening() string { return plain.Cut(r.Text, longText/2) }

// worst is the verdict by which the row is sorted. A requirement that does not
// pass is as bad as its worst claim.
func (r row) worst() report.Verdict {
	if r.Requirement.Verdict.Passes() {
		return r.Requirement.Verdict
	}
	return slices.MinFunc(r.Verdicts, report.Verdict.Compare)
}

func newTable(rows []row) table {
	slices.SortStableFunc(rows, func(a, b row) int { return a.worst().Compare(b.worst()) })
	t := table{Rows: rows}
	for _, r := range rows {
		t.Verdicts.add(r.Verdicts...)
	}
	return t
}

func reportTable(items []report.Item) table {
	claims, checks := byID(ofType(items, report.TypeClaim)), byID(ofType(items, report.TypeCheck))
	var rows []row
	shown := map[string]bool{}
	for _, requirement := range ofType(items, report.TypeRequirement) {
		r := newRow(requirement, "")
		ids := list.Filter(requirement.Claims, func(id string) bool { return claims[id].ID != "" })
		slices.SortStableFunc(ids, func(a, b string) int { return claims[b].Verdict.Compare(claims[a].Verdict) })
		for _, id := range list.First(ids, maxAnswers) {
			r.Answers, shown[id] = append(r.Answers, newAnswer(claims[id], checks)), true
			r.Verdicts.add(claims[id].Verdict)
		}
		r.More = len(ids) - len(r.Answers)
		rows = append(rows, r)
	}
	for _, claim := range ofType(items, report.TypeClaim) {
		if !shown[claim.ID] {
			rows = append(rows, row{Answers: []answer{newAnswer(claim, checks)}, Verdicts: verdicts{claim.Verdict}})
		}
	}
	return newTable(rows)
}

func projectTable(project *report.Requirements) table {
	checks := byID(project.Checks)
	var rows []row
	for _, q := range project.Requirements {
		r := newRow(requirementItem(q), q.Text)
		for _, a := range list.First(q.Claims, maxAnswers) {
			claim := report.Item{Type: report.TypeClaim, ID: a.Task + "/" + a.ID, Text: a.Text, Verdict: a.Verdict,
				Reasons: a.Reasons, Warnings: a.Warnings, Tests: a.Tests, Checks: a.Checks}
			r.Answers = append(r.Answers, newAnswer(claim, checks))
		}
		r.More = len(q.Claims) - len(r.Answers)
		rows = append(rows, r)
	}
	return newTable(rows)
}

func requirementItem(q report.Requirement) report.Item {
	return report.Item{Type: report.TypeRequirement, ID: q.Ref, Text: q.Title, Verdict: q.Verdict, Reasons: q.Reasons, Fix: q.Fix}
}

func newAnswer(claim report.Item, checks map[string]report.Item) answer {
	tests := make([]citedTest, len(claim.Tests))
	for i, name := range claim.Tests {
		tests[i] = citedTest{name, testVerdict(claim, name)}
	}
	// A test that does not pass must not be folded away.
	rank := func(t citedTest) report.Verdict {
		if t.Verdict == "" {
			return report.Verified
		}
		return t.Verdict
	}
	slices.SortStableFunc(tests, func(a, b citedTest) int { return rank(a).Compare(rank(b)) })
	a := answer{Claim: claim, Tests: fold(tests, testsShown)}
	for _, name := range claim.Checks {
		check := checks[name]
		check.ID = name
		a.Checks = append(a.Checks, check)
	}
	return a
}

func testVerdict(claim report.Item, name string) report.Verdict {
	for _, reason := range claim.Reasons {
		if reason.Kind == report.KindTests && reason.Subject == name {
			return reason.Verdict
		}
	}
	if claim.Verdict == report.Verified {
		return report.Verified
	}
	return ""
}

// claims returns each claim in the table once.
func (t table) claims() []report.Item {
	var claims []report.Item
	seen := map[string]bool{}
	for _, r := range t.Rows {
		for _, a := range r.Answers {
			if !seen[a.Claim.ID] {
				claims, seen[a.Claim.ID] = append(claims, a.Claim), true
			}
		}
	}
	return claims
}

// wordings returns, for each requirement in the table, the edit that its row shows, or nil.
func (t table) wordings() map[string]*report.Wording {
	shown := map[string]*report.Wording{}
	for _, r := range t.Rows {
		shown[r.Requirement.ID] = r.Requirement.Wording
	}
	return shown
}

func ofType(items []report.Item, t report.Type) []report.Item {
	return list.Filter(items, func(item report.Item) bool { return item.Type == t })
}

func byID(items []report.Item) map[string]report.Item {
	index := make(map[string]report.Item, len(items))
	for _, item := range items {
		index[item.ID] = item
	}
	return index
}
