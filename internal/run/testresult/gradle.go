package testresult

import (
	"slices"
	"strings"
)

const gradleRunner = "gradle"

// GradleRerunFlag makes Gradle run a test task that it holds to be up to date.
const GradleRerunFlag = "--rerun-tasks"

// gradle reads the lines of test tasks and the verdict of the build. Gradle
// counts tests only after a failure, and names passing ones only if told to.
type gradle struct {
	found    *findings
	result   Result
	attempts attempts
	failing  entry
	// sawTask is set by any task's line; ran and empty by those of test tasks
	// that were executed or had nothing to run.
	sawTask, ran, empty bool
	// variants has the Android projects, whose "test" only depends on other tasks.
	variants map[string]bool
	// completed sums the lines "4 tests completed, 1 failed".
	completed Counts
	// endedAt is the verdict of a build that showed no task.
	endedAt int
}

func (g *gradle) firstBytes() string   { return ">:B" + digits }
func (g *gradle) needsEveryLine() bool { return g.sawTask }

func (g *gradle) read(l line) {
	text := l.text
	switch {
	case strings.HasPrefix(text, "> Task :"):
		g.task(text[len("> Task "):])
	case text[0] == ':' && g.found.command.startsGradle: // before Gradle 4.7
		g.task(text)
	case strings.HasPrefix(text, "BUILD SUCCESSFUL in "), strings.HasPrefix(text, "BUILD FAILED in "):
		g.end(l)
	case isDigit(text[0]) && g.endedAt > 0 && g.endedAt == l.number-1 && strings.Contains(text, " actionable task"):
		g.totals(text)
	case isDigit(text[0]) && strings.Contains(text, " completed, "):
		if n, ok := parseCounts(text, ", "); ok && n.has("test completed", "tests completed") {
			g.completed.Failed += n["failed"]
			g.completed.Skipped += n["skipped"]
			g.completed.Passed += max(0, n["test completed"]+n["tests completed"]-n["failed"]-n["skipped"])
		}
	case g.failing.name != "":
		g.result.explain(g.failing.prefix, g.failing.name, text)
		g.failing = entry{}
	case l.indent == 0 && strings.HasSuffix(text, "ED"):
		g.test(text)
	}
}

// task reads ":app:test UP-TO-DATE".
func (g *gradle) task(text string) {
	path, status, _ := strings.Cut(text, " ")
	at := strings.LastIndexByte(path, ':')
	project, name := path[:at], path[at+1:]
	g.sawTask = true
	if strings.HasPrefix(name, "test") && strings.HasSuffix(name, "UnitTest") && len(g.variants) < maxTracked {
		if g.variants == nil {
			g.variants = map[string]bool{}
		}
		g.variants[project] = true
	}
	switch {
	case status == "FAILED" && strings.HasPrefix(name, "compile"):
		g.result.problem("%s failed", path)
	case name == "test" && g.variants[project]:
	case status == "" && strings.HasSuffix(strings.ToLower(name), "test") && !strings.HasPrefix(name, "clean"):
		g.ran = true
	case !g.isTestTask(name):
	case status == "UP-TO-DATE" && g.found.command.mentions(GradleRerunFlag): // so the task has no actions
	case status == "UP-TO-DATE" || status == "FROM-CACHE":
		g.result.replay(gradleRunner, path+" "+status, GradleRerunFlag)
	case status == "NO-SOURCE" || status == "SKIPPED":
		g.empty = true
	}
}

// isTestTask goes by a list, since many tasks that end in "Test" only compile,
// clean or lint the tests.
func (g *gradle) isTestTask(name string) bool {
	kind, ok := strings.CutSuffix(strings.TrimSuffix(name, "s"), "Test")
	if !ok || strings.HasPrefix(name, "clean") {
		return name == "test"
	}
	return strings.HasPrefix(kind, "test") || g.found.command.mentions(name) || slices.Contains([]string{
		"unit", "integration", "integ", "int", "it", "functional", "acceptance", "e2e", "system", "smoke", "component", "contract",
		"jvm", "jsNode", "jsBrowser", "desktop",
	}, kind)
}

// test reads "Class > method PASSED".
func (g *gradle) test(text string) {
	at := strings.LastIndexByte(text, ' ')
	outcome := map[string]Outcome{"PASSED": Passed, "SKIPPED": Skipped, "FAILED": Failed}[text[at+1:]]
	class, name, ok := strings.Cut(text[:max(0, at)], groupMark)
	if !ok || outcome == 0 {
		return
	}
	switch g.attempts.note(&g.result, outcome, class+".", name) {
	case Failed:
		g.failing = entry{prefix: class + ".", name: name}
	case Skipped:
		g.result.Skipped++
	case Passed, Flaky:
		g.result.Passed++
	}
}

func (g *gradle) end(l line) {
	result := g.result
	g.attempts.nameFailures(&result)
	result.Failed = len(g.attempts)
	result.Counted = result.Passed > 0
	if !result.Counted && g.completed.Failed > 0 {
		result.Passed, result.Failed, result.Skipped = g.completed.Passed, g.completed.Failed, g.completed.Skipped
	}
	if strings.HasPrefix(l.text, "BUILD FAILED") && !result.Fails() {
		result.problem("the Gradle build failed")
	}
	// A check that builds may well have no tests.
	if g.empty && !g.ran && len(result.Replays) == 0 && !result.Fails() && !g.found.command.mentions("build") {
		result.Counted = true
	}
	if g.ran || result.Counted || result.Fails() {
		result.Format = gradleRunner
	}
	if g.sawTask {
		g.found.add(result)
		*g = gradle{found: g.found}
	} else {
		g.found.fragment(result)
		*g = gradle{found: g.found, endedAt: l.number}
	}
}

// totals reads "2 actionable tasks: 2 up-to-date", which is all that a terminal
// or a tail shows of the tasks.
func (g *gradle) totals(text string) {
	asksForTests := slices.ContainsFunc(g.found.command.steps, func(words []string) bool {
		return slices.ContainsFunc(words[1:], func(word string) bool {
			name := word[strings.LastIndexByte(word, ':')+1:]
			return name == "check" || g.isTestTask(name)
		})
	})
	if asksForTests && !strings.Contains(text, " executed") {
		var result Result
		result.replay(gradleRunner, text, GradleRerunFlag)
		g.found.add(result)
	}
}

// flush keeps what a build whose verdict was cut has shown.
func (g *gradle) flush() {
	if g.found.ended {
		g.found.add(Result{Replays: g.result.Replays})
		if g.completed.Failed > 0 {
			g.found.fragment(Result{Format: gradleRunner, Failed: g.completed.Failed})
		}
	}
}
