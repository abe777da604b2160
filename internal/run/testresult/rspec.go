package testresult

import "strings"

const rspecRunner = "rspec"

// rspec reads "3 examples, 1 failure, 1 pending" below "Finished in 0.1 seconds".
type rspec struct {
	found *findings
	// The documentation format has no mark for a pass: an example is a line with
	// none indented below it. So its names count only if their number is right.
	names    Result
	groups   outline
	last     line
	listOver bool

	problems   Result
	finishedAt int
	summedUp   bool
	// unnamed counts the failures that only the lines after the summary name.
	unnamed int
}

func (r *rspec) firstBytes() string   { return "FArP>$+" + digits }
func (r *rspec) needsEveryLine() bool { return r.found.command.startsRSpec }

func (r *rspec) read(l line) {
	text := l.text
	switch {
	case strings.HasPrefix(text, "Finished in "):
		r.endList()
		r.finishedAt = l.number
	case isDigit(text[0]) && strings.Contains(text, " example"):
		r.summary(l)
	case strings.HasPrefix(text, "An error occurred while loading "):
		file := strings.TrimSuffix(text[len("An error occurred while loading "):], ".")
		r.problems.problem("%s could not be loaded", strings.TrimPrefix(file, "./"))
	case strings.HasPrefix(text, "rspec ./") || strings.HasPrefix(text, "rspec './"):
		r.failedExample(l)
	case text == "Failures:" || strings.HasPrefix(text, "Pending: ("):
		r.endList()
	case !r.listOver && r.found.command.startsRSpec:
		r.listed(l)
	}
}

func (r *rspec) listed(l line) {
	switch {
	case r.last.body == "":
	case l.indent > r.last.indent:
		if !looksPrinted(r.last.body) {
			r.groups.enter(r.last.indent, r.last.body)
		}
	case r.last.indent > 0:
		r.example(r.last)
	}
	r.last = l
}

func (r *rspec) example(l line) {
	title, outcome := l.body, Passed
	if before, _, ok := strings.Cut(title, " (FAILED - "); ok {
		title, outcome = before, Failed
	} else if before, _, ok := strings.Cut(title, " (PENDING: "); ok {
		title, outcome = before, Skipped
	}
	r.names.count(outcome, "", r.groups.name(l.indent, title))
}

func (r *rspec) endList() {
	if !r.listOver {
		r.listed(line{})
	}
	r.listOver = true
}

func (r *rspec) summary(l line) {
	n, _ := parseCounts(l.text, ", ")
	if !n.has("example", "examples") || !n.has("failure", "failures") {
		return
	}
	result := Result{Format: rspecRunner, Counted: true, Failed: n["failure"] + n["failures"], Skipped: n["pending"]}
	result.Passed = max(0, n["example"]+n["examples"]-result.Failed-result.Skipped)
	if n.has("error occurred outside of examples", "errors occurred outside of examples") {
		result.Problems = r.problems.Problems
		if len(result.Problems) == 0 {
			result.problem("an error outside any example")
		}
	}
	unnamed := result.Failed
	if r.names.Counts() == result.Counts() {
		result.tests, unnamed = r.names.tests, 0
	}
	switch {
	case r.finishedAt > 0 && r.finishedAt == l.number-1:
		if r.finishedAt > 1 { // else the output was cut just here
			r.found.dropFragments(r, false)
		}
		r.found.add(result)
	case !r.summedUp: // else it is the total of parallel runs
		r.found.fragment(result)
	}
	*r = rspec{found: r.found, summedUp: true, unnamed: unnamed}
}

// failedExample reads "rspec ./a_spec.rb:3 # group example".
func (r *rspec) failedExample(l line) {
	_, name, ok := strings.Cut(l.text, " # ")
	result := nothingRan(rspecRunner)
	result.name(Failed, "", name)
	switch {
	case ok && r.unnamed > 0:
		r.unnamed--
		r.found.add(result)
	case ok && !r.summedUp && l.number <= 2: // the summary was cut
		result.Counted, result.Failed = false, 1
		r.found.fragment(result)
	}
}
