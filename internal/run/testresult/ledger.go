package testresult

import (
	"maps"
	"slices"
	"strings"
)

// maxNesting bounds the runs that are tracked as begun and not finished.
const maxNesting = 16

// ledger collects what the readers find, and keeps apart what a runner said
// from what its tests printed.
//
// Whatever is found between the start and the summary of a run was printed by
// that run's tests, and the summary replaces it. A finding that lacks the lines
// that normally lead up to it is a fragment: either `tail` cut them, or a test
// printed it. A fragment counts unless a run that shows its tests' output, and
// has no start line, can have printed it.
type ledger struct {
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
	found, fragments Result
	// forNow holds, by runner, findings that a later line may take back.
	forNow map[string]*Result
	// excused is set where the want of a summary is no sign of a crash.
	excused bool
	// late is set after a run whose tests' output may follow its summary.
	late bool
}

// read gives a line to every reader.
func (g *ledger) read(l line) {
	g.redraws = g.redraws || l.redraws
	l.body = strings.TrimLeft(l.text, " ")
	if l.body == "" {
		return
	}
	g.lines++
	l.indent, l.number, l.redraws = len(l.text)-len(l.body), g.lines, g.redraws
	g.lastLine, g.redraws = l.text, false
	if l.indent == 0 && len(g.frames) == 1 {
		g.command.addEcho(l.text)
	}
	g.readers.read(l)
}

// result ends the output and sums its runs.
func (g *ledger) result() Result {
	g.ended = true
	g.flushOthers(nil)
	var sum Result
	for i := range g.frames {
		sum.Add(g.frames[i].sum())
	}
	runner, lists := g.command.onlyLists()
	if !lists && sum.empty() {
		runner, lists = listedBy(g.lastLine)
	}
	// A dry run reports its tests as passed.
	if lists && (sum.empty() || sum.Format == runner && !sum.Fails()) {
		return nothingRan(runner)
	}
	return sum
}

func (g *ledger) top() *frame { return &g.frames[len(g.frames)-1] }

// find returns the index of the runner's innermost unfinished run, or 0.
func (g *ledger) find(runner string) int {
	for i, f := range slices.Backward(g.frames) {
		if f.runner == runner {
			return i
		}
	}
	return 0
}

func (g *ledger) inside(runner string) bool { return g.find(runner) > 0 }

// begin notes the start line of a run.
func (g *ledger) begin(from reader, runner string) {
	g.flushOthers(from)
	g.top().late = false
	g.mocha.forget()
	if len(g.frames) > maxNesting {
		g.frames[0].found.Add(g.frames[1].sum())
		g.frames = slices.Delete(g.frames, 1, 2)
	}
	g.frames = append(g.frames, frame{runner: runner})
}

// finish ends the runner's innermost run, if its start was seen, with result.
func (g *ledger) finish(from reader, runner string, result Result) {
	if at := g.find(runner); at > 0 {
		g.flushOthers(from)
		g.frames = g.frames[:min(at, len(g.frames))]
	}
	g.add(result)
}

// add records a finding that ends no run.
func (g *ledger) add(result Result) {
	g.top().found.Add(result)
	if result.Passed > 0 && result.Format != mochaRunner {
		g.mocha.forget() // its marks are those of several runners
	}
}

// addForNow records a finding that takeBack can undo.
func (g *ledger) addForNow(runner string, result Result) {
	top := g.top()
	if top.forNow == nil {
		top.forNow = map[string]*Result{}
	}
	if top.forNow[runner] == nil {
		top.forNow[runner] = &Result{}
	}
	top.forNow[runner].Add(result)
}

// takeBack removes and returns what addForNow has recorded for the runner.
func (g *ledger) takeBack(runner string) Result {
	result := g.top().forNow[runner]
	delete(g.top().forNow, runner)
	if result == nil {
		return Result{}
	}
	return *result
}

// excuse lets the innermost run go without a summary, if it is the runner's.
func (g *ledger) excuse(runner string) {
	if top := g.top(); top.runner == runner {
		top.excused = true
	}
}

// fragment records a finding that lacks its context.
func (g *ledger) fragment(result Result) {
	if !g.top().late {
		g.top().fragments.Add(result)
	}
}

// dropFragments drops the fragments so far as the output of the run that has
// just ended. With late set it drops those to come as well, until another
// run begins: Python and Jest hold back what tests print until they exit.
func (g *ledger) dropFragments(from reader, late bool) {
	if g.command.filtered {
		return
	}
	g.flushOthers(from)
	g.top().fragments, g.top().late = Result{}, late
}

// flushOthers has every other reader record what it holds, so that it lands on
// the right side of a run's boundary.
func (g *ledger) flushOthers(from reader) {
	for _, r := range g.readers.all {
		if r != from {
			r.flush()
		}
	}
}

func (f *frame) sum() Result {
	var sum Result
	for _, runner := range slices.Sorted(maps.Keys(f.forNow)) {
		sum.Add(*f.forNow[runner])
	}
	sum.Add(f.found)
	sum.Add(f.fragments)
	if f.runner != "" && !f.excused {
		sum.Add(failure(f.runner, "%s started, but the output ends before its summary", f.runner))
	}
	return sum
}
