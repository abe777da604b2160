package html

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/plain"
)

// An excerpt has the lines around the first failure, and the last lines.
const (
	linesBefore  = 6
	linesAfter   = 10
	linesAtEnd   = 6
	maxLineBytes = 400
)

// Log is the stored output of a run.
type Log struct {
	Text string
	// Missing says why the output could not be read.
	Missing string
}

type excerpt struct {
	Missing string
	Lines   []logLine
	// Total counts the lines of the whole log.
	Total int
}

type logLine struct {
	Number int
	Text   string
	// Skipped counts the lines that were left out before this one.
	Skipped int
	Failure bool
}

func newExcerpt(log Log) *excerpt {
	e := &excerpt{Missing: log.Missing}
	text := strings.TrimRight(plain.Lines(log.Text), "\n")
	if text == "" {
		return e
	}
	lines := strings.Split(text, "\n")
	e.Total = len(lines)
	end := len(lines) - linesAtEnd
	failure := slices.IndexFunc(lines, reportsFailure)
	if failure < 0 {
		failure = end - linesAfter // only the end, and more of it
	}
	skipped := 0
	for i, line := range lines {
		if i < failure-linesBefore || i > failure+linesAfter && i < end {
			skipped++
			continue
		}
		e.Lines = append(e.Lines, logLine{Number: i + 1, Text: plain.Cut(line, maxLineBytes), Skipped: skipped, Failure: reportsFailure(line)})
		skipped = 0
	}
	return e
}

// failureWords are those with which test runners mark a failure.
var failureWords = []string{"FAIL", "FAIL:", "FAILED", "FAILURES", "panic:", "panicked", "Traceback", "(fail)", "✕", "✖", "✗", "✘", "×"}

// reportsFailure is a guess. It only chooses which lines to show.
func reportsFailure(line string) bool {
	for word := range strings.FieldsSeq(line) {
		if slices.Contains(failureWords, word) {
			return true
		}
	}
	return strings.HasPrefix(strings.TrimSpace(line), "not ok ")
}
