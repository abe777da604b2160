package testresult

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/claimpin/claimpin/internal/base/textfile"
)

// A report must begin within this many bytes and lines. What stands before it,
// such as a build tool's banner, is passed over.
const (
	maxPreambleSize  = 1 << 20
	maxPreambleLines = 10_000
	quoteSize        = 60 // of a file of no known format
	sniffSize        = 64 << 10
)

// Errors of [ParseReport], for errors.Is.
var (
	ErrUnknownFormat = errors.New("not a JUnit, go test -json, TAP, TRX or CTRF report")
	ErrCutOff        = errors.New("cut off")
)

// format is one kind of report.
type format struct {
	name string
	// starts reports whether such a report begins with head, which is at the
	// start of a line.
	starts func(head []byte) bool
	// parse adds the cases in r to result. The first line of r has the number
	// firstLine.
	parse func(r *bufio.Reader, firstLine int, result *Result) error
}

// formats are tried in this order.
func formats() []format {
	return []format{
		{"trx", startsTRX, parseTRX},
		{"junit", startsJUnit, parseJUnit},
		{goJSONFormat, startsGoJSON, parseGoJSON},
		{"ctrf", startsCTRF, parseCTRF},
		{tapFormat, startsTAP, parseTAP},
	}
}

// ParseReport tells the format of a report by its content and counts its
// cases; summary fields are never counted. With an error, which says where the
// report broke, it returns what it had read until then.
func ParseReport(r io.Reader) (Result, error) {
	r = textfile.UTF8(r)
	head, err := io.ReadAll(io.LimitReader(r, maxPreambleSize))
	if err != nil {
		return Result{}, err
	}
	if len(bytes.TrimSpace(head)) == 0 {
		return Result{}, fmt.Errorf("the file is empty, so it is %w", ErrUnknownFormat)
	}
	known, rest := formats(), head
	for number := 1; len(rest) > 0 && number <= maxPreambleLines; number++ {
		for _, f := range known {
			if !f.starts(rest[:min(len(rest), sniffSize)]) {
				continue
			}
			in := bufio.NewReaderSize(io.MultiReader(bytes.NewReader(rest), r), 32<<10)
			result := Result{Format: f.name, Counted: true}
			err := f.parse(in, number, &result)
			result.discountIdle()
			return result, err
		}
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			break
		}
		rest = bytes.TrimPrefix(rest[end:], []byte("\r"))
		rest = bytes.TrimPrefix(rest, []byte("\n"))
	}
	first := firstLineOf(bytes.TrimSpace(head))
	if len(first) > quoteSize {
		first = withoutLastWord(first[:quoteSize])
	}
	return Result{}, fmt.Errorf("%w: it starts with %q", ErrUnknownFormat, printable(first))
}

func cutOff(line int, where string, args ...any) error {
	return fmt.Errorf("%w at line %d, %s", ErrCutOff, line, printable(fmt.Sprintf(where, args...)))
}

// firstLineOf returns the first line of head as plain text.
func firstLineOf(head []byte) string {
	if end := bytes.IndexAny(head, "\r\n"); end >= 0 {
		head = head[:end]
	}
	plain, _ := stripEscapes(bytes.Clone(head))
	return string(bytes.TrimRight(plain, " \t"))
}

// AddConsole completes the result of a run's reports with what its console
// showed. The counts stay those of the reports, unless it was a dry run.
func (r *Result) AddConsole(printed Result) {
	if printed.dryRun && !r.empty() && !r.Fails() {
		*r = nothingRan(r.Format)
	}
	r.addReplays(printed.Replays)
	if (printed.Retried || printed.rerunsFailures) && !r.empty() {
		r.markRetries(printed)
	}
	// A report may cover only a part of what the command ran.
	if r.Fails() || !printed.Fails() {
		return
	}
	r.problem("the runner's output shows a failure that no report has")
	for _, name := range printed.Names(Failed, maxProblems) {
		r.addProblem(name)
	}
	for _, p := range printed.Problems {
		r.addProblem(p)
	}
}

// markRetries marks the tests that passed on a retry. Some reports hide the
// failed attempt, and gotestsum's lists it as a test of its own.
func (r *Result) markRetries(printed Result) {
	flaky, failed := map[string]bool{}, map[string]bool{}
	for _, name := range printed.Names(Flaky, maxProblems) {
		flaky[name] = true
	}
	if printed.rerunsFailures && !printed.Fails() {
		for e := range r.tests.all() {
			if e.outcome == Failed {
				failed[e.fullName()] = true
			}
		}
	}
	retried := map[string]bool{}
	for e := range r.tests.all() {
		if e.outcome.Passes() && failed[e.fullName()] {
			retried[e.fullName()] = true
		}
	}
	r.Retried = r.Retried || printed.Retried || len(retried) > 0
	r.tests = r.tests.edited(func(e *entry) bool {
		switch {
		case e.outcome == Failed && retried[e.fullName()]:
			e.outcome = Flaky
			r.Failed--
		case e.outcome == Passed && flaky[e.fullName()]:
			e.outcome = Flaky
		}
		return true
	})
}
