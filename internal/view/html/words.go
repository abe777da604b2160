package html

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/report"
)

var outcomeMeanings = map[report.CrosscheckOutcome]string{
	report.OutcomeNoticed:   "a test that passes now fails without the change",
	report.OutcomeBuildOnly: "without the change no test fails, but some do not build",
	report.OutcomeUnnoticed: "every test passes without the change",
	report.OutcomeUnreached: "the tests pass even with the changed files broken",
	report.OutcomeUnknown:   "the old code did not run well enough to tell",
}

var findingMeanings = map[report.FindingKind]string{
	report.Loosened:  "Its old form fails on the new code. Its new form passes on both.",
	report.Silenced:  "It fails on the new code or is not collected, and no longer runs.",
	report.Rewritten: "Its old form fails on the new code, and its new form on the old.",
	report.Unbuilt:   "Its old form does not build or start on the new code.",
	report.Removed:   "It would still pass, and no longer runs.",
}

// testCounts says how a run ended, as in "1 failed, 14 passed".
func testCounts(run *report.Run) string {
	var parts []string
	add := func(n int, word string) {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", word))
		}
	}
	if run.Tests != nil {
		add(run.Tests.Failed, "failed")
		add(run.Tests.Passed, "passed")
		add(run.Tests.Skipped, "skipped")
	}
	if len(parts) == 0 || run.ExitStatus != 0 && run.Tests.Failed == 0 {
		parts = append(parts, fmt.Sprint("exit status ", run.ExitStatus))
	}
	return strings.Join(parts, ", ")
}

// commandLine returns a run's command as it was typed. One word is a shell script.
func commandLine(words []string) string {
	if len(words) == 1 {
		return words[0]
	}
	return report.Command(words).String()
}

// typeOf returns an item's type, unless its ID says that already.
func typeOf(item report.Item) report.Type {
	if strings.HasPrefix(item.ID, string(item.Type)+":") {
		return ""
	}
	return item.Type
}

// span is some prose, and the code that follows it.
type span struct{ Text, Code string }

// codeSpans divides a sentence at its pairs of backticks.
func codeSpans(sentence string) []span {
	pieces := strings.Split(sentence, "`")
	if len(pieces)%2 == 0 || slices.Contains(pieces[1:max(1, len(pieces)-1)], "") {
		return []span{{Text: sentence}}
	}
	var spans []span
	for pair := range slices.Chunk(append(pieces, ""), 2) {
		spans = append(spans, span{pair[0], pair[1]})
	}
	return spans
}
