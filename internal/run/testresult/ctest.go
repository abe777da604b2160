package testresult

import "strings"

const ctestRunner = "ctest"

// ctest reads "50% tests passed, 1 tests failed out of 2". That total includes
// the tests that were skipped, but not the disabled ones.
type ctest struct {
	found             *findings
	names             Result
	attempts          attempts
	sawProject        bool
	started, reported bool
	skipped, disabled int
}

func (c *ctest) firstBytes() string   { return "TNE" + digits }
func (c *ctest) needsEveryLine() bool { return c.sawProject }

func (c *ctest) read(l line) {
	text := l.text
	switch {
	case strings.HasPrefix(text, "Test project "):
		*c = ctest{found: c.found, sawProject: true}
	case text == "No tests were found!!!":
		c.found.fragment(nothingRan(ctestRunner))
	case isDigit(text[0]) && strings.Contains(text[:min(len(text), 20)], "% tests passed"):
		c.summary(text)
	case (text == "Errors while running CTest" || text == "The following tests FAILED:") && !c.reported: // the summary was cut
		c.found.fragment(failure(ctestRunner, "ctest failed"))
	case !c.sawProject:
	case !c.started && strings.HasPrefix(l.body, "Start "):
		c.found.begin(c, ctestRunner)
		c.started = true
	case strings.HasSuffix(text, " sec"):
		c.test(text)
	}
}

// test reads "1/3 Test #1: name .....   Passed    0.01 sec".
func (c *ctest) test(text string) {
	head, rest, _ := strings.Cut(text, ": ")
	end := strings.LastIndex(rest, " ..")
	if end < 0 || !strings.Contains(head, "Test ") || !strings.Contains(head, "#") {
		return
	}
	outcome, status := Failed, strings.TrimLeft(rest[end:], " .*")
	switch {
	case strings.HasPrefix(status, "Passed"):
		outcome = Passed
	case strings.HasPrefix(status, "Skipped"):
		outcome = Skipped
		c.skipped++
	case strings.HasPrefix(status, "Not Run (Disabled)"):
		outcome = Skipped
		c.disabled++
	}
	c.attempts.note(&c.names, outcome, "", rest[:end])
}

func (c *ctest) summary(text string) {
	head, tail, _ := strings.Cut(text, " out of ")
	total, _, ok := cutNumber(tail)
	if !ok {
		return
	}
	result := c.names
	_, failures, _ := strings.Cut(head, ", ")
	result.Failed, _, _ = cutNumber(failures)
	result.Format, result.Counted = ctestRunner, true
	result.Passed, result.Skipped = max(0, total-result.Failed-c.skipped), c.skipped+c.disabled
	if result.Failed > 0 {
		c.attempts.nameFailures(&result)
	}
	*c = ctest{found: c.found, reported: result.Fails()}
	c.found.finish(c, ctestRunner, result)
}
