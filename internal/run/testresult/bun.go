package testresult

import "strings"

const bunRunner = "bun test"

// bun reads the lines from "2 pass" to "Ran 3 tests across 1 file."
type bun struct {
	found   *findings
	names   Result
	started bool
	file    string
	message string // the last error, which stands above its test
	// recap is set where the failed and skipped tests are listed once more.
	recap   bool
	totals  counts
	totalAt int
}

func (b *bun) firstBytes() string   { return "bR" + digits }
func (b *bun) needsEveryLine() bool { return b.started }

func (b *bun) read(l line) {
	text := l.text
	switch {
	case strings.HasPrefix(text, "bun test v") && len(text) > 10 && isDigit(text[10]):
		b.found.begin(b, bunRunner)
		*b = bun{found: b.found, started: true}
	case l.indent > 0 && isDigit(l.body[0]):
		b.total(l)
	case strings.HasPrefix(text, "Ran ") && strings.Contains(text, " across ") && strings.Contains(text, " file"):
		b.summary(l)
	case !b.started:
	case strings.HasPrefix(text, "error: regex ") && strings.Contains(text, " matched 0 tests"), strings.HasPrefix(text, "No tests found!"),
		strings.HasPrefix(text, "The following filters did not match any test files"), strings.HasPrefix(text, "error: 0 test files matching"):
		b.found.finish(b, bunRunner, nothingRan(bunRunner))
		b.started = false
	case text == "# Unhandled error between tests":
		b.names.problem("%s failed outside any test", b.file)
	case strings.HasPrefix(text, "error: "), strings.Contains(text, "Error: ") && l.indent == 0 && !isDigit(text[0]):
		b.message = text
	case strings.HasSuffix(text, ":") && isScriptFile(text[:len(text)-1]):
		b.file = strings.TrimPrefix(text[:len(text)-1], "::group::")
	case isDigit(text[0]) && (strings.HasSuffix(text, " failed:") || strings.HasSuffix(text, " skipped:") || strings.HasSuffix(text, " todo:")):
		b.recap = true
	case !b.recap:
		b.test(text)
	}
}

func (b *bun) test(text string) {
	mark, name, _ := strings.Cut(text, " ")
	name, _, retried := strings.Cut(withoutDuration(name), " (attempt ")
	switch mark {
	case "(pass)", "✓":
		if retried {
			b.names.count(Flaky, filePrefix(b.file), name)
		} else {
			b.names.name(Passed, filePrefix(b.file), name)
		}
	case "(skip)", "(todo)", "»", "✎":
		b.names.name(Skipped, filePrefix(b.file), name)
	case "(fail)", "✗":
		b.names.name(Failed, filePrefix(b.file), name)
		b.names.explain(filePrefix(b.file), name, b.message)
	default:
		return
	}
	b.message = ""
}

func (b *bun) total(l line) {
	n, word, _ := cutNumber(l.body)
	switch word {
	case " pass", " skip", " todo", " fail", " error", " errors":
		if b.totals == nil || b.totalAt != l.number-1 && word == " pass" {
			b.totals = counts{}
		}
		b.totals[word[1:]], b.totalAt = n, l.number
	}
}

func (b *bun) summary(l line) {
	// Lines on snapshots and on calls of expect may stand between.
	if !b.totals.has("fail") || b.totalAt < l.number-4 {
		b.found.allowNoSummary(bunRunner) // it has ended, in words that are not known
		return
	}
	result, n := b.names, b.totals
	result.Counted = n.has("pass")
	result.Format, result.Passed, result.Failed, result.Skipped = bunRunner, n["pass"], n["fail"], n["skip"]+n["todo"]
	result.dropUncountedFailures()
	if n["error"]+n["errors"] == 0 {
		result.Problems = nil
	} else if len(result.Problems) == 0 {
		result.problem("an error outside any test")
	}
	*b = bun{found: b.found}
	b.found.finish(b, bunRunner, result)
}
