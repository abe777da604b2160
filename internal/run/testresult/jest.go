package testresult

import "strings"

const jestRunner = "jest"

// jest reads the block that starts "Test Suites:". On a terminal it draws that
// block many times, and erases all but the last.
type jest struct {
	found      *findings
	names      Result
	prefix     string // the file from the last "PASS path" or "FAIL path"
	fileFailed bool
	groups     outline
	inDetails  bool   // past the list of the file's tests
	failing    string // the test whose message is next
	suites     counts
	suitesAt   int
	block      Result // held until it is known not to be erased
	shown      bool   // a file's result was seen, so the output is not just a tail
}

func (j *jest) firstBytes() string   { return "PFTNJ" }
func (j *jest) needsEveryLine() bool { return j.prefix != "" || !j.block.empty() }

func (j *jest) read(l line) {
	text := l.body
	if !j.block.empty() {
		switch {
		case l.redraws:
			j.block = Result{}
		case strings.HasPrefix(text, "Snapshots:"), strings.HasPrefix(text, "Time:"), strings.HasPrefix(text, "Seed:"), strings.HasPrefix(text, "█"):
			return
		default:
			j.flush()
		}
	}
	switch {
	case strings.HasPrefix(text, "PASS "), strings.HasPrefix(text, "FAIL "):
		file, _, _ := strings.Cut(strings.TrimSpace(text[len("PASS "):]), " (")
		j.prefix = ""
		if isScriptFile(file) || strings.Contains(file, ".test.") || strings.Contains(file, ".spec.") {
			j.prefix = filePrefix(file)
		}
		j.shown, j.fileFailed, j.groups, j.inDetails, j.failing = true, text[0] == 'F', nil, false, ""
	case l.indent >= 2 && j.prefix != "":
		j.testLine(l)
	case strings.HasPrefix(l.text, "Test Suites: "):
		if n, ok := parseCounts(text[len("Test Suites: "):], ", "); ok {
			j.suites, j.suitesAt = n, l.number
		}
	case strings.HasPrefix(l.text, "Tests: "):
		j.summary(l)
	case strings.HasPrefix(l.text, "No tests found, exiting with code"), strings.HasPrefix(l.text, "No tests found related to files changed"):
		j.found.fragment(nothingRan(jestRunner))
	case strings.HasPrefix(l.text, "Jest: ") && strings.Contains(text, "threshold") && strings.Contains(text, "not met"):
		j.names.addProblem(text)
	}
}

// testLine reads the list that --verbose prints, and the failures below it.
func (j *jest) testLine(l line) {
	mark, title, _ := strings.Cut(l.body, " ")
	name := func(outcome Outcome, title string) {
		j.names.name(outcome, j.prefix, j.groups.name(l.indent, title))
	}
	switch {
	case mark == "●" && l.indent == 2:
		j.detail(title)
	case j.failing != "":
		j.names.explain(j.prefix, j.failing, l.body)
		j.failing = ""
	case j.inDetails:
	case mark == "✓" || mark == "√":
		name(Passed, withoutDuration(title))
	case mark == "○" || mark == "✎":
		_, title, _ = strings.Cut(title, " ") // "skipped" or "todo"
		name(Skipped, title)
	case mark == "✕" || mark == "×":
		j.groups.leave(l.indent)
	default:
		j.groups.enter(l.indent, l.body)
	}
}

func (j *jest) detail(title string) {
	j.inDetails = true
	switch {
	case title == "Test suite failed to run":
		j.names.problem("%s failed to run", strings.TrimSuffix(j.prefix, groupMark))
	case title != "Console" && j.fileFailed:
		j.names.name(Failed, j.prefix, title)
		j.failing = title
	}
}

func (j *jest) summary(l line) {
	n, ok := parseCounts(l.text[len("Tests: "):], ", ")
	if !ok || !n.has("total") {
		return
	}
	result := Result{Format: jestRunner, Counted: true, Passed: n["passed"], Failed: n["failed"], Skipped: n["skipped"] + n["todo"]}
	if j.suitesAt == 0 || j.suitesAt != l.number-1 {
		j.found.fragment(result)
		return
	}
	result.tests, result.Problems = j.names.tests, j.names.Problems
	result.dropUncountedFailures()
	if j.suites["skipped"] > 0 && j.shown && !j.found.command.filtered { // even --verbose leaves such a file out
		result.inSkippedFiles = result.unnamedSkips()
	}
	if j.suites["failed"] > 0 && !result.Fails() {
		result.problem("a test file failed outside any test")
	}
	j.block = result
}

func (j *jest) flush() {
	if j.block.empty() {
		return
	}
	block, shown := j.block, j.shown
	*j = jest{found: j.found}
	if shown {
		j.found.dropFragments(j, true)
	}
	j.found.add(block)
}
