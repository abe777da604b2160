package testresult

import "strings"

// TooManyAdvice is the way out for a run that had no room for all its tests' names.
const TooManyAdvice = "the run has more tests than claimpin can store; divide them among several checks"

// NamingAdvice says how to make the runners in a Result's Format name every test.
func NamingAdvice(format string) string {
	var ways []string
	for runner := range strings.SplitSeq(format, ", ") {
		if way := namingFlag(runner); way != "" {
			ways = append(ways, way)
		}
	}
	if len(ways) == 0 {
		return "give the check a report, or a flag that makes the runner name its tests (go test -v, pytest -v), and do not cut its output"
	}
	return strings.Join(ways, "; ")
}

func namingFlag(runner string) string {
	switch runner {
	case goRunner, pytestRunner, unittestRunner:
		return "run " + runner + " with -v"
	case cargoRunner:
		return "run cargo test without -q"
	case jestRunner:
		return "run jest with --verbose"
	case vitestRunner:
		return "run vitest with --reporter=verbose"
	case gotestsumRunner:
		return "run gotestsum with --format testname, or make its --junitfile the check's report"
	case ginkgoRunner:
		return "run ginkgo with -vv, or make its --junit-report the check's report"
	case nextestRunner:
		return "run nextest with --status-level skip"
	case mochaRunner:
		return "run mocha with --reporter spec"
	case bunRunner:
		return "run bun test with --reporter=junit --reporter-outfile=report.xml, and make that the check's report"
	case playwrightRunner:
		return "run playwright with --reporter=list"
	case rspecRunner:
		return "run rspec with --format documentation"
	case phpunitRunner:
		return "run phpunit with --log-junit report.xml, and make that the check's report"
	case dotnetRunner:
		return `run dotnet test with --logger "console;verbosity=normal"`
	case gradleRunner:
		return `set report = "**/build/test-results/**/TEST-*.xml"`
	case mavenRunner:
		return `set report = "**/target/surefire-reports/TEST-*.xml"`
	}
	return ""
}
