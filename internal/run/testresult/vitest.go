package testresult

import "strings"

const vitestRunner = "vitest"

// vitest reads the block from "Test Files" to "Duration". Only the last one of
// a run breaks the duration down; the others are the live display.
type vitest struct {
	log     *ledger
	names   Result
	files   counts
	block   Result
	blockAt int // the last line of the block so far
}

func (v *vitest) read(l line) {
	if l.text[0] != ' ' && !strings.HasPrefix(l.text, "No test files found, exiting with code") {
		return
	}
	label, rest, _ := strings.Cut(strings.TrimLeft(l.text, " "), " ")
	rest = strings.TrimLeft(rest, " ")
	continues := v.blockAt > 0 && v.blockAt == l.number-1
	switch {
	case (label == "RUN" || label == "DEV") && len(rest) > 1 && rest[0] == 'v' && only(rest[1:2], "0123456789"):
		v.log.begin(v, vitestRunner)
		v.log.excuse(vitestRunner) // benchmarks and some reporters print no summary
		*v = vitest{log: v.log}
	case label == "No" && l.text[0] == 'N':
		v.log.finish(v, vitestRunner, Result{Format: vitestRunner, Counted: true})
	case label == "FAIL" && strings.HasSuffix(rest, " ]"):
		file, _, _ := strings.Cut(rest, " [")
		v.names.problem("%s failed outside any test", file)
	case label == "FAIL" && strings.Contains(rest, " > "):
		v.names.name(Failed, "", rest)
	case label == "✓" && strings.Contains(rest, " > "):
		if at := strings.LastIndexByte(rest, ' '); strings.HasSuffix(rest, "ms") && only(rest[at+1:], "0123456789ms") {
			rest = rest[:at]
		}
		v.names.name(Passed, "", rest)
	case label == "↓" && strings.Contains(rest, " > "):
		v.names.name(Skipped, "", rest)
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
	result.tests = v.names.tests
	result.dropUncountedFailures()
	if result.Failed > 0 || v.files["failed"] > 0 {
		result.Problems = append(v.names.Problems, result.Problems...)
	}
	if v.files["failed"] > 0 && !result.Fails() {
		result.problem("a test file failed outside any test")
	}
	*v = vitest{log: v.log}
	v.log.finish(v, vitestRunner, result)
}

// flush keeps a failure whose block was cut short, as by `| grep Tests`.
func (v *vitest) flush() {
	if v.block.Fails() {
		v.log.fragment(v.block)
		v.block = Result{}
	}
}
