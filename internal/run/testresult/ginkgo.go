package testresult

import "strings"

const ginkgoRunner = "ginkgo"

// ginkgo reads "SUCCESS! -- 2 Passed | 0 Failed | 1 Pending | 0 Skipped", and
// the one line to which it shortens a suite when it runs several.
type ginkgo struct {
	found   *findings
	names   Result
	started bool
	// A spec's block starts with a rule. Its title is the line above its place,
	// and its mark stands above or below both.
	previous, title string
	mark            Outcome
	// toRun is the number of specs in a shortened suite that has not ended.
	toRun     int
	shortened bool
	reported  bool // a failure was recorded
}

func (g *ginkgo) firstBytes() string   { return "RSFT[" }
func (g *ginkgo) needsEveryLine() bool { return g.started || g.shortened }

func (g *ginkgo) read(l line) {
	text := l.text
	switch {
	case strings.HasPrefix(text, "Running Suite: "):
		g.found.begin(g, ginkgoRunner)
		g.found.allowNoSummary(ginkgoRunner) // a Go test around it tells of a crash
		*g = ginkgo{found: g.found, started: true, reported: g.reported}
	case strings.HasPrefix(text, "SUCCESS! ") && strings.Contains(text, "-- "), strings.HasPrefix(text, "FAIL! "):
		g.summary(text)
	case text == "Test Suite Failed" && !g.reported: // it did not compile, or its summary was cut
		g.found.fragment(failure(ginkgoRunner, "the test suite failed"))
	case g.shortened || text[0] == '[' && strings.Contains(text, " specs") && g.startShortened(text):
		if strings.Contains(text, "SUCCESS! ") {
			g.found.add(Result{Format: ginkgoRunner, Counted: true, Passed: g.toRun, Retried: g.names.Retried})
			*g = ginkgo{found: g.found, reported: g.reported}
		} else {
			g.spec(l.body)
		}
	case g.started:
		g.spec(l.body)
	}
}

// startShortened reads "[1700000000] Suite - 2/3 specs".
func (g *ginkgo) startShortened(text string) bool {
	seed, rest, _ := strings.Cut(text[1:], "] ")
	head, _, _ := strings.Cut(rest, " specs")
	n, rest, ok := cutNumber(head[strings.LastIndexByte(head, ' ')+1:])
	g.toRun, g.shortened = n, only(seed, "0123456789") && ok && strings.HasPrefix(rest, "/") && strings.Contains(head, " - ")
	return g.shortened
}

func (g *ginkgo) spec(text string) {
	switch {
	case strings.HasPrefix(text, "------------------------------"):
		g.endSpec()
	case strings.HasPrefix(text, "[FAILED] ") && g.mark == Failed:
		g.names.explain("", g.title, text[len("[FAILED] "):])
	case strings.HasPrefix(text, "• [FAILED]"), strings.HasPrefix(text, "• [PANICKED]"), strings.HasPrefix(text, "• [TIMEDOUT]"):
		g.mark = Failed
	case strings.HasPrefix(text, "↺ [FLAKEY"):
		g.mark, g.names.Retried = Flaky, true
	case strings.HasPrefix(text, "P [PENDING]"), strings.HasPrefix(text, "S [SKIPPED]"):
		g.mark = Skipped
	case strings.HasPrefix(text, "• ["):
		g.mark = Passed
	case g.title == "" && strings.Contains(text, ".go:") && !strings.Contains(text, " "):
		g.title = strings.Replace(g.previous, "[It] ", "", 1)
	}
	g.previous = text
}

func (g *ginkgo) endSpec() {
	if g.mark != 0 {
		g.names.name(g.mark, "", g.title)
	}
	g.title, g.mark = "", 0
}

func (g *ginkgo) summary(text string) {
	word, list, _ := strings.Cut(text, "-- ")
	n, ok := parseCounts(list, " | ")
	failed := strings.HasPrefix(word, "FAIL")
	if !ok && (!failed || list == "") {
		return
	}
	g.endSpec()
	result := g.names
	result.Format, result.Counted, result.Retried = ginkgoRunner, ok, n["Flaked"] > 0
	result.Passed, result.Failed, result.Skipped = n["Passed"], n["Failed"], n["Pending"]+n["Skipped"]
	result.dropUncountedFailures()
	if failed && result.Failed == 0 {
		result.problem("the suite failed outside any spec")
	}
	*g = ginkgo{found: g.found, reported: g.reported || failed}
	g.found.finish(g, ginkgoRunner, result)
}

// isEmptyGinkgoSuite reports whether a Go test has printed that it ran no spec.
func isEmptyGinkgoSuite(text string) bool {
	return strings.Contains(text, "Ran 0 of ") && strings.Contains(text, " Specs in ")
}
