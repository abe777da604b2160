package testresult

import "strings"

const vitestRunner = "vitest"

// vitest reads the block from "Test Files" to "Duration". Only the last one of
// a run breaks the duration down; the others are the live display.
type vitest struct {
	found    *findings
	names    Result
	file     string // under whose line tests are listed without it
	groups   outline
	inSuites bool // the section of the groups and files that failed
	failing  entry
	files    counts
	block    Result
	blockAt  int // the last line of the block so far
}

func (v *vitest) read(l line) {
	if v.failing.name != "" && !strings.HasPrefix(l.body, "FAIL ") {
		v.names.explain(v.failing.prefix, v.failing.name, l.body)
		v.failing = entry{}
	}
	if strings.HasPrefix(l.text, "⎯") && strings.Contains(l.text, " Failed ") {
		v.inSuites = strings.Contains(l.text, " Failed Suites ")
	}
	if l.indent == 0 && !strings.HasPrefix(l.text, "No test files found, exiting with code") {
		return
	}
	label, rest, _ := strings.Cut(l.body, " ")
	rest = strings.TrimLeft(rest, " ")
	continues := v.blockAt > 0 && v.blockAt == l.number-1
	switch {
	case (label == "RUN" || label == "DEV") && len(rest) > 1 && rest[0] == 'v' && only(rest[1:2], "0123456789"):
		v.found.begin(v, vitestRunner)
		v.found.allowNoSummary(vitestRunner) // benchmarks and some reporters print no summary
		*v = vitest{found: v.found}
	case label == "No" && l.text[0] == 'N':
		v.found.finish(v, vitestRunner, nothingRan(vitestRunner))
	case label == "FAIL" && strings.HasSuffix(rest, " ]"):
		file, _, _ := strings.Cut(rest, " [")
		v.names.problem("%s failed outside any test", file)
	case label == "FAIL" && v.inSuites:
		v.names.problem("%s failed outside any test", rest)
	case label == "FAIL":
		file, name, _ := strings.Cut(rest, groupMark)
		v.failing = entry{prefix: filePrefix(file), name: name}
		v.names.name(Failed, v.failing.prefix, name)
	case l.indent > 1 && v.file == "" && label != "" && label[0] >= 0x80: // another runner's list
	case label == "✓" && rest != "":
		v.test(l.indent, Passed, rest)
	case label == "↓" && rest != "", label == "□" && rest != "":
		v.test(l.indent, Skipped, rest)
	case label == "❯" && rest != "":
		v.test(l.indent, 0, rest)
	case label == "Test" && strings.HasPrefix(rest, "Files "):
		if n, ok := vitestCounts(rest[len("Files "):]); ok {
			v.files, v.block, v.blockAt = n, Result{}, l.number
		}
	case label == "Tests":
		if n, ok := vitestCounts(rest); ok {
			if !continues {
				v.files = nil
			}
			v.block = Result{Format: vitestRunner, Counted: true, Passed: n["passed"], Failed: n["failed"], Skipped: n["skipped"] + n["todo"] + n["expected fail"]}
			v.blockAt = l.number
		}
	case !continues || v.block.empty():
	case label == "Errors":
		v.block.problem("%s outside any test", rest)
		v.blockAt = l.number
	case label == "Type" || label == "Start":
		v.blockAt = l.number
	case label == "Duration" && strings.HasSuffix(rest, ")"):
		v.summary()
	}
}

// test reads "a.test.js > group > name 3ms", or one line of a tree: a file or a
// group, which end with their number of tests, or a test below them.
func (v *vitest) test(indent int, outcome Outcome, text string) {
	text, _, retried := strings.Cut(text, " (retry x")
	if before, _, hasNote := strings.Cut(text, "ms ["); hasNote && outcome == Skipped {
		text = before + "ms"
	}
	at := strings.LastIndexByte(text, ' ')
	if at > 0 && strings.HasSuffix(text, "ms") && only(text[at+1:], "0123456789ms") {
		text = strings.TrimSpace(text[:at])
	}
	if retried && outcome == Passed {
		outcome, v.names.Retried = Flaky, true
	}
	title, size, _ := strings.Cut(text, " (")
	file, name, isFull := strings.Cut(text, groupMark)
	switch {
	case indent == 1 && !isFull:
		v.file, v.groups = title, nil
	case indent > 1 && title != "" && only(strings.TrimSuffix(size, ")"), "0123456789"):
		v.groups.enter(indent, title)
	case outcome == 0:
	case indent == 1:
		v.names.name(outcome, filePrefix(file), name)
	case v.file != "":
		v.names.name(outcome, filePrefix(v.file), v.groups.name(indent, text))
	}
}

// vitestCounts reads "1 failed | 2 passed (3)".
func vitestCounts(text string) (counts, bool) {
	list, _, hasTotal := strings.Cut(strings.TrimSpace(text), " (")
	if !hasTotal {
		return nil, list == "no tests"
	}
	return parseCounts(list, " | ")
}

func (v *vitest) summary() {
	result := v.block
	result.tests, result.Retried = v.names.tests, v.names.Retried
	result.dropUncountedFailures()
	if result.Failed > 0 || v.files["failed"] > 0 {
		result.Problems = append(v.names.Problems, result.Problems...)
	}
	if v.files["failed"] > 0 && !result.Fails() {
		result.problem("a test file failed outside any test")
	}
	*v = vitest{found: v.found}
	v.found.finish(v, vitestRunner, result)
}

// flush keeps a failure whose block was cut short, as by `| grep Tests`.
func (v *vitest) flush() {
	if v.block.Fails() {
		v.found.fragment(v.block)
		v.block = Result{}
	}
}
