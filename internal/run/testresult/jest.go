package testresult

import "strings"

const jestRunner = "jest"

// jest reads the block that starts "Test Suites:". On a terminal it draws that
// block many times, and erases all but the last.
type jest struct {
	log      *ledger
	names    Result
	file     string // from the last "PASS path" or "FAIL path"
	suites   counts
	suitesAt int
	block    Result // held until it is known not to be erased
	shown    bool   // a file's result was seen, so the output is not just a tail
}

func (j *jest) read(l line) {
	text := strings.TrimLeft(l.text, " ")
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
	if text == "" {
		return
	}
	switch {
	case strings.HasPrefix(text, "PASS "), strings.HasPrefix(text, "FAIL "):
		j.file, _, _ = strings.Cut(strings.TrimSpace(text[len("PASS "):]), " (")
		j.shown = true
	case text[0] >= 0x80:
		j.testLine(text)
	case strings.HasPrefix(l.text, "Test Suites: "):
		if n, ok := parseCounts(text[len("Test Suites: "):], ", "); ok {
			j.suites, j.suitesAt = n, l.number
		}
	case strings.HasPrefix(l.text, "Tests: "):
		j.summary(l)
	case strings.HasPrefix(l.text, "No tests found, exiting with code"), strings.HasPrefix(l.text, "No tests found related to files changed"):
		j.log.fragment(Result{Format: jestRunner, Counted: true})
	case strings.HasPrefix(l.text, "Jest: ") && strings.Contains(text, "threshold") && strings.Contains(text, "not met"):
		j.names.problem("%s", text)
	}
}

func (j *jest) testLine(text string) {
	mark, name, _ := strings.Cut(text, " ")
	switch {
	case j.file == "":
	case mark == "✓" || mark == "√":
		j.names.name(Passed, "", withoutDuration(name))
	case mark == "○":
		j.names.name(Skipped, "", strings.TrimPrefix(name, "skipped "))
	case mark == "●" && name == "Test suite failed to run":
		j.names.unbuilt("%s failed to run", j.file)
	case mark == "●" && name != "Console":
		j.names.name(Failed, "", name)
	}
}

// withoutDuration drops the " (3 ms)" or " (0.3ms)" from a test's name.
func withoutDuration(name string) string {
	if at := strings.LastIndex(name, " ("); at >= 0 && strings.HasSuffix(name, "s)") && only(name[at+2:len(name)-2], "0123456789. m") {
		return name[:at]
	}
	return name
}

func (j *jest) summary(l line) {
	n, ok := parseCounts(l.text[len("Tests: "):], ", ")
	if _, hasTotal := n["total"]; !ok || !hasTotal {
		return
	}
	result := Result{Format: jestRunner, Counted: true, Passed: n["passed"], Failed: n["failed"], Skipped: n["skipped"] + n["todo"]}
	if j.suitesAt == 0 || j.suitesAt != l.number-1 {
		j.log.fragment(result)
		return
	}
	result.tests, result.Problems = j.names.tests, j.names.Problems
	result.dropUncountedFailures()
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
	*j = jest{log: j.log}
	if shown {
		j.log.dropFragments(j, true)
	}
	j.log.add(block)
}
