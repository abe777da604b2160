package testresult

import "strings"

const (
	bazelRunner    = "bazel"
	bazelRerunFlag = "--nocache_test_results"
)

// bazel reads the line of each test target, "//app:test (cached) PASSED in 0.1s",
// and "Executed 1 out of 2 tests: 2 tests pass." below them.
type bazel struct {
	found *findings
	names Result
}

func (b *bazel) firstBytes() string   { return "/@=E" }
func (b *bazel) needsEveryLine() bool { return false }

func (b *bazel) read(l line) {
	text := l.text
	switch {
	case strings.HasPrefix(text, "//"), text[0] == '@' && strings.Contains(text, "//"):
		b.target(text)
	case strings.HasPrefix(text, "==================== Test output for ") && !b.found.inside(bazelRunner):
		b.found.begin(b, bazelRunner)
		b.found.allowNoSummary(bazelRunner)
	case strings.HasPrefix(text, "Executed ") && strings.Contains(text, " out of "):
		b.summary(text)
	}
}

func (b *bazel) target(text string) {
	label, status, _ := strings.Cut(text, " ")
	status = strings.TrimSpace(status)
	note, rest, _ := strings.Cut(status, ") ")
	cached := strings.HasPrefix(note, "(") && strings.HasSuffix(note, "cached")
	if cached {
		status = rest
	}
	switch {
	case strings.HasPrefix(status, "PASSED in "):
		b.names.count(Passed, "", label)
	case strings.HasPrefix(status, "FLAKY, "):
		b.names.count(Flaky, "", label)
	case status == "SKIPPED" || status == "NO STATUS":
		b.names.count(Skipped, "", label)
	case status == "FAILED TO BUILD":
		b.names.problem("%s did not build", label)
	case strings.HasPrefix(status, "FAILED in ") || strings.HasPrefix(status, "TIMEOUT in "):
		b.names.count(Failed, "", label)
	default:
		return
	}
	if cached {
		b.names.replay(bazelRunner, label+" (cached)", bazelRerunFlag)
	}
}

// summary believes its own line where those of the targets are hidden or cut.
func (b *bazel) summary(text string) {
	executed, rest, _ := cutNumber(text[len("Executed "):])
	total, rest, ok := cutNumber(strings.TrimPrefix(rest, " out of "))
	noun, verdict, _ := strings.Cut(rest, ": ")
	if !ok || noun != " test" && noun != " tests" {
		return
	}
	result := b.names
	result.Format, result.Counted = bazelRunner, result.Passed+result.Failed+result.Skipped == total
	if passed, words, ok := cutNumber(verdict); ok && strings.Contains(words, " pass") && passed > executed && len(result.Replays) == 0 {
		result.replay(bazelRunner, strings.TrimSuffix(text, "."), bazelRerunFlag)
	}
	if strings.Contains(verdict, " fail") && !result.Fails() && !result.Retried {
		result.addProblem(text)
	}
	*b = bazel{found: b.found}
	b.found.finish(b, bazelRunner, result)
}

func (b *bazel) flush() {
	if b.found.ended {
		b.found.add(Result{Replays: b.names.Replays})
	}
}
