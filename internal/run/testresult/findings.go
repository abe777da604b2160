package testresult

import (
	"maps"
	"slices"
	"strings"
)

// maxNesting bounds the runs that are tracked as begun and not finished.
const maxNesting = 16

// findings collects what the readers find, and keeps apart what a runner said
// from what its tests printed.
//
// Whatever is found between the start and the summary of a run was printed by
// that run's tests, and the summary replaces it. A finding that lacks the lines
// that normally lead up to it is a fragment: either `tail` cut them, or a test
// printed it. A fragment counts unless a run that shows its tests' output, and
// has no start line, can have printed it.
type findings struct {
	readers *readers
	// These are among the readers, and are also called from outside their turn.
	goTest     *goTest
	jest       *jest
	mocha      *mocha
	workspaces *workspaces

	// frames[0] is the output as a whole; the others are unfinished runs.
	frames []frame
	// lines counts the lines so far that are not blank.
	lines    int
	lastLine string
	// redraws is set by a blank line that redraws, for the next one that is not.
	redraws bool
	// ended is set once the output is complete.
	ended   bool
	command *commandLine
}

type frame struct {
	runner           string
	whole, fragments Result
	// forNow holds, by runner, findings that a later line may take back.
	forNow map[string]*Result
	// needsNoSummary is set where a missing summary is no sign of a crash.
	needsNoSummary bool
	// late is set after a run whose tests' output may follow its summary.
	late bool
}

// read gives a line to every reader.
func (f *findings) read(l line) {
	f.redraws = f.redraws || l.redraws
	l.body = strings.TrimLeft(l.text, " ")
	if l.body == "" {
		return
	}
	f.lines++
	l.indent, l.number, l.redraws = len(l.text)-len(l.body), f.lines, f.redraws
	f.lastLine, f.redraws = l.text, false
	if l.indent == 0 && len(f.frames) == 1 {
		f.command.addEcho(l.text)
	}
	f.readers.read(l)
}

// result ends the output and sums its runs.
func (f *findings) result() Result {
	f.ended = true
	f.flushOthers(nil)
	var sum Result
	for i := range f.frames {
		sum.Add(f.frames[i].sum())
	}
	sum.rerunsFailures = sum.rerunsFailures || sum.empty() && f.command.mentions("--rerun-fails")
	runner, lists := f.command.onlyLists()
	if !lists && sum.empty() {
		runner, lists = listedBy(f.lastLine)
	}
	// Only a dry run counts tests that it did not run. In `vitest run list`, the
	// last word is a filter.
	dryRun := f.command.mentions("--dry-run", "-dry-run", "--test-dry-run")
	if lists && (sum.empty() || sum.Format == runner && !sum.Fails() && (dryRun || sum.Passed == 0)) {
		sum = nothingRan(runner)
		sum.dryRun = dryRun
	}
	return sum
}

func (f *findings) top() *frame { return &f.frames[len(f.frames)-1] }

// find returns the index of the runner's innermost unfinished run, or 0.
func (f *findings) find(runner string) int {
	for i, run := range slices.Backward(f.frames) {
		if run.runner == runner {
			return i
		}
	}
	return 0
}

func (f *findings) inside(runner string) bool { return f.find(runner) > 0 }

// begin notes the start line of a run.
func (f *findings) begin(from reader, runner string) {
	f.flushOthers(from)
	f.top().late = false
	f.mocha.forget()
	if len(f.frames) > maxNesting {
		f.frames[0].whole.Add(f.frames[1].sum())
		f.frames = slices.Delete(f.frames, 1, 2)
	}
	f.frames = append(f.frames, frame{runner: runner})
}

// finish ends the runner's innermost run, if its start was seen, with result.
func (f *findings) finish(from reader, runner string, result Result) {
	if at := f.find(runner); at > 0 {
		f.flushOthers(from)
		f.frames = f.frames[:min(at, len(f.frames))]
	}
	f.add(result)
}

// add records a finding that ends no run.
func (f *findings) add(result Result) {
	f.top().whole.Add(result)
	if result.Passed > 0 && result.Format != mochaRunner {
		f.mocha.forget() // its marks are those of several runners
	}
}

// addForNow records a finding that takeBack can undo.
func (f *findings) addForNow(runner string, result Result) {
	top := f.top()
	if top.forNow == nil {
		top.forNow = map[string]*Result{}
	}
	if top.forNow[runner] == nil {
		top.forNow[runner] = &Result{}
	}
	top.forNow[runner].Add(result)
}

// takeBack removes and returns what addForNow has recorded for the runner.
func (f *findings) takeBack(runner string) Result {
	result := f.top().forNow[runner]
	delete(f.top().forNow, runner)
	if result == nil {
		return Result{}
	}
	return *result
}

// allowNoSummary lets the innermost run go without a summary, if it is the runner's.
func (f *findings) allowNoSummary(runner string) {
	if top := f.top(); top.runner == runner {
		top.needsNoSummary = true
	}
}

// requireSummary undoes allowNoSummary.
func (f *findings) requireSummary(runner string) {
	if top := f.top(); top.runner == runner {
		top.needsNoSummary = false
	}
}

// fragment records a finding that lacks its context.
func (f *findings) fragment(result Result) {
	if !f.top().late {
		f.top().fragments.Add(result)
	}
}

// dropFragments drops the fragments so far as the output of the run that has
// just ended. With late set it drops those to come as well, until another
// run begins: Python and Jest hold back what tests print until they exit.
func (f *findings) dropFragments(from reader, late bool) {
	if f.command.filtered {
		return
	}
	f.flushOthers(from)
	f.top().fragments, f.top().late = Result{}, late
}

// flushOthers has every other reader record what it holds, so that it lands on
// the right side of a run's boundary.
func (f *findings) flushOthers(from reader) {
	for _, r := range f.readers.all {
		if h, ok := r.(holder); ok && r != from {
			h.flush()
		}
	}
}

func (r *frame) sum() Result {
	var sum Result
	for _, runner := range slices.Sorted(maps.Keys(r.forNow)) {
		sum.Add(*r.forNow[runner])
	}
	sum.Add(r.whole)
	sum.Add(r.fragments)
	if r.runner != "" && !r.needsNoSummary {
		sum.Add(failure(r.runner, "%s started, but the output ends before its summary", r.runner))
	}
	return sum
}
