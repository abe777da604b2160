package testresult

import "strings"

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
	case mavenRunner:
		return `set report = "**/target/surefire-reports/TEST-*.xml"`
	}
	return ""
}
