package cross

import (
	"fmt"
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/report"
)

// maxOneByOne is how many findings of one kind get a sentence of their own.
const maxOneByOne = 20

// ReviewerAdvice is the way out where a crosscheck cannot tell, and the author cannot help it.
const ReviewerAdvice = "a reviewer can pass this at the gate, with --reviewed"

// Rules say how to judge a result.
type Rules struct {
	// Strict also blocks on rewritten and unbuilt tests.
	Strict bool
	// NeedsReviewer is set at the gate, where the author's --accept clears nothing.
	NeedsReviewer bool
	// Again is the command that repeats the crosscheck.
	Again report.Command
}

func (rules Rules) blocks(kind report.FindingKind) bool {
	return kind == report.Loosened || kind == report.Silenced || rules.Strict && kind != report.Removed
}

// Summary returns the result as a report has it.
func (r *Result) Summary(base string) *report.Crosscheck {
	summary := &report.Crosscheck{Base: base, Outcome: r.Outcome, NoticedBy: []string{}, Findings: append([]report.Finding{}, r.Findings...)}
	for _, failure := range r.Noticed {
		summary.NoticedBy = append(summary.NoticedBy, failure.Test)
	}
	return summary
}

// Explain adds to an item, in plain words, all that the crosscheck found.
func (r *Result) Explain(item *report.Item, rules Rules) {
	for _, kind := range gravestFirst {
		r.explainFindings(item, rules, kind)
	}
	r.explainOutcome(item, rules)
	inDoubt := func(f report.Finding) bool {
		return f.Kind != report.Rewritten && f.Kind != report.Removed || r.mayBeLoosened(f)
	}
	if item.Text == "" && len(item.Reasons) == 0 && !slices.ContainsFunc(r.Findings, inDoubt) {
		item.Text = "found no test that was loosened or silenced"
	}
	if len(r.NotExamined) > 0 {
		warn(item, report.WarnNotExamined, "these tests come and go with the code, as doctests and Rust's unit tests do: "+Some(r.NotExamined))
	}
}

// mayBeLoosened reports whether a test counts as rewritten only because its new
// form did not run on the old code.
func (r *Result) mayBeLoosened(f report.Finding) bool {
	return f.Kind == report.Rewritten && r.didNotBuild(func(test testresult.Test) bool { return test.Name == f.Test })
}

func (r *Result) explainOutcome(item *report.Item, rules Rules) {
	unknown := func(detail, advice string) {
		reason := report.Reason{Verdict: report.Unknown, Kind: report.KindEvidence, Detail: detail, Advice: advice, Review: true}
		switch {
		case advice != "":
			reason.Fix = rules.Again
		case !rules.NeedsReviewer:
			reason.Advice = ReviewerAdvice
		}
		item.Reasons = append(item.Reasons, reason)
	}
	const unreachedCause = "the check does not load that, or it reads the original work tree or an old build"
	switch {
	case r.Outcome == report.OutcomeNoticed && len(r.Noticed) > 0:
		if len(item.Reasons) == 0 { // else a finding is the headline
			item.Text = r.noticedText()
		}
	case r.Outcome == report.OutcomeBuildOnly:
		warn(item, report.WarnBuildOnly, "the new tests do not build on the old code, which shows only that they use something new: "+r.Why)
	case r.Outcome == report.OutcomeUnnoticed:
		warn(item, report.WarnUnnoticed, r.Why)
	case r.Outcome == report.OutcomeUnreached && len(r.Unjudged) == 0:
		warn(item, report.WarnUnreached, r.Why+": "+unreachedCause)
	case r.Outcome == report.OutcomeUnreached:
		unknown(fmt.Sprintf("the old form of %s fails, which cannot be judged since %s: %s", Some(r.Unjudged), r.Why, unreachedCause),
			"make the check build and load the code in the directory that it runs in")
	default:
		unknown(r.Why, r.Advice)
	}
}

func (r *Result) noticedText() string {
	first := r.Noticed[0]
	text := first.Test + " fails on the old code"
	if more := len(r.Noticed) - 1; more > 0 {
		text = fmt.Sprintf("%s and %d more fail on the old code", first.Test, more)
	}
	return withMessage(text, first.Message)
}

// explainFindings tells the findings of one kind, grouped by the author's reason.
// A test that failed gets a sentence of its own, and all others share one.
func (r *Result) explainFindings(item *report.Item, rules Rules, kind report.FindingKind) {
	oneByOne := maxOneByOne
	if kind == report.Unbuilt || kind == report.Removed {
		oneByOne = 0
	}
	ofKind := list.Filter(r.Findings, func(f report.Finding) bool { return f.Kind == kind })
	var reasons []string
	for _, f := range ofKind {
		reasons = append(reasons, f.Accepted)
	}
	unlisted := r.Unlisted[kind]
	for _, reason := range list.Distinct(reasons) {
		findings := list.Filter(ofKind, func(f report.Finding) bool { return f.Accepted == reason })
		own := list.First(findings, oneByOne)
		for _, f := range own {
			rules.add(item, f, f.Test, r.sentence([]report.Finding{f}, 1))
		}
		switch rest := findings[len(own):]; {
		case len(rest) == 0:
		case len(rest)+unlisted == 1: // a wildcard would accept the other kinds too
			rules.add(item, rest[0], rest[0].Test, r.sentence(rest, 1))
		default:
			rules.add(item, rest[0], "*", r.sentence(rest, len(rest)+unlisted))
			unlisted = 0
		}
	}
}

// add makes a sentence about findings like f a reason or a warning.
func (rules Rules) add(item *report.Item, f report.Finding, pattern, sentence string) {
	if f.Accepted != "" {
		sentence += fmt.Sprintf("; the author's reason: %q", f.Accepted)
	}
	reason := report.Reason{Verdict: report.Failed, Kind: report.KindTests, Detail: sentence}
	switch {
	case !rules.blocks(f.Kind):
		warn(item, report.WarningKind(f.Kind), sentence)
	case rules.NeedsReviewer:
		reason.Review = true
		item.Reasons = append(item.Reasons, reason)
	case f.Accepted != "":
		warn(item, report.WarnAccepted, sentence)
	default:
		accept := report.Command{"--accept", pattern, "--why", "REASON"}
		reason.Advice, reason.Fix = "restore the test and mend the code (or, if this is meant, add "+accept.String()+")", rules.Again
		item.Reasons = append(item.Reasons, reason)
	}
}

// sentence words findings of one kind, of which there are total in all.
func (r *Result) sentence(findings []report.Finding, total int) string {
	f, names := findings[0], someOf(testsOf(findings), total)
	switch {
	case f.Kind == report.Unbuilt:
		text := withMessage(names+" could not be judged: the old tests do not all build or start on this code", r.WhyUnbuilt)
		if gone := list.Filter(findings, func(f report.Finding) bool { return f.Gone }); len(gone) > 0 {
			text += "; no longer run: " + Some(testsOf(gone))
		}
		return text
	case f.Kind == report.Removed:
		return "no longer run, perhaps renamed or moved: " + names
	case total > 1:
		return fmt.Sprintf("%s were %s too", names, f.Kind)
	case f.Kind == report.Loosened:
		return withMessage(names+" was loosened: its old form fails on this code", f.Failure)
	case r.mayBeLoosened(f):
		return withMessage(names+" was rewritten or loosened: its new form does not run on the old code, and its old form fails on this code", f.Failure)
	case f.Kind == report.Rewritten:
		return withMessage(names+" was rewritten: it now expects something else, and its old form fails on this code", f.Failure)
	default:
		return withMessage(names+" was silenced: it no longer runs, and its old form does not pass on this code", f.Failure)
	}
}

func testsOf(findings []report.Finding) []string {
	names := make([]string, len(findings))
	for i, f := range findings {
		names[i] = f.Test
	}
	return names
}

func withMessage(text, message string) string {
	if message == "" {
		return text
	}
	return text + " (" + message + ")"
}

func warn(item *report.Item, kind report.WarningKind, detail string) {
	item.Warnings = append(item.Warnings, report.Warning{Kind: kind, Detail: detail})
}

// Fails reports whether a finding blocks that the author has not accepted.
func (r *Result) Fails(strict bool) bool {
	return slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Accepted == "" && Rules{Strict: strict}.blocks(f.Kind) })
}
