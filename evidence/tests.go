package evidence

import (
	"bytes"
	"strings"

	"github.com/claimpin/claimpin/internal/run/checkrun"
	"github.com/claimpin/claimpin/internal/run/testresult"
)

// recordTests keeps the reports, the counts and each test's outcome.
func (c *capture) recordTests(ran *checkrun.Result) {
	for _, report := range ran.Reports {
		c.Run.Reports = append(c.Run.Reports, Report{Path: report.Path, Blob: c.keep(report.Copy), Error: report.Error})
	}
	result := ran.Tests
	if result == nil {
		return
	}
	c.Run.Tests = &Tests{
		Format: result.Format, Counted: result.Counted, Passed: result.Passed, Failed: result.Failed, Skipped: result.Skipped,
		Failing: ran.Failing, Problems: ran.Problems, Retried: result.Retried, Flaky: ran.Flaky,
		Outcomes: c.keep(ran.Outcomes.Bytes()),
	}
	if c.isSplit() && ran.Packages == nil {
		c.EarlierSeen = nil // those names start with their packages', and these do not
	}
	c.findLostTests(ran.Outcomes)
}

// findLostTests compares with all earlier runs, not just the last, so that
// running twice does not hide a test that was skipped.
func (c *capture) findLostTests(now *testresult.Outcomes) {
	tests := c.Run.Tests
	tests.MostRan = tests.Ran()
	var absent []byte
	if c.Earlier != nil && (c.Earlier.Format == tests.Format || !namesOneThatRan(now)) {
		tests.MostRan = max(tests.MostRan, c.Earlier.MostRan)
		absent = c.compareNames(now)
	}
	tests.Seen = c.keep(now.AppendRan(absent, nil))
}

// compareNames notes the tests that are lost. It returns a line for each that
// ran earlier and is not known to have run now.
func (c *capture) compareNames(now *testresult.Outcomes) (absent []byte) {
	if c.Earlier.Outcomes == "" && !c.isSplit() { // such a run has short names, which match none of today's
		return nil
	}
	tests := c.Run.Tests
	for line := range bytes.Lines(c.EarlierSeen) {
		name := strings.TrimSuffix(string(line), "\n")
		test, isNamed := now.Find(name)
		if isNamed && test.Outcome != testresult.Skipped {
			continue
		}
		if len(absent) < now.NamesLimit() {
			absent = append(append(absent, name...), '\n')
		}
		if len(tests.Lost) < maxNamed && (now.Complete() || isNamed) {
			tests.Lost = append(tests.Lost, name)
		}
	}
	return absent
}

func namesOneThatRan(outcomes *testresult.Outcomes) bool {
	for test := range outcomes.All() {
		if test.Outcome != testresult.Skipped {
			return true
		}
	}
	return false
}
