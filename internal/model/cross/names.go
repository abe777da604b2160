package cross

import (
	"strings"
	"unicode"

	"github.com/claimpin/claimpin/internal/run/testresult"
)

// function returns the name of a test without its subtest or parameters.
func function(test testresult.Test) string {
	suite := min(len(test.Suite), len(test.Name))
	end := strings.IndexAny(test.Name[suite:], "/[ ")
	if end <= 0 {
		return test.Name
	}
	rest := test.Name[suite+end:]
	if rest[0] == ' ' && !strings.HasPrefix(rest, " (") && !strings.HasPrefix(rest, " [") {
		return test.Name // in a sentence, a bracket or a slash is just text
	}
	return test.Name[:suite+end]
}

// isCase reports whether a name has a subtest or parameters.
func isCase(test testresult.Test) bool { return function(test) != test.Name }

// caseInput returns the start of a case's name that stays when only its expected
// value changes. That is its first parameter, as in "test_abs[-1" for
// "test_abs[-1-1]". A case with a single word keeps all but the digits.
func caseInput(test testresult.Test) string {
	whole := function(test)
	own := strings.TrimSuffix(test.Name[len(whole):], "]")
	start := min(len("[-"), len(own)) // a minus here is a sign
	if at := strings.IndexAny(own[start:], "-="); at >= 0 {
		return whole + own[:start+at]
	}
	return whole + strings.Join(strings.FieldsFunc(own, unicode.IsDigit), "")
}

// parents returns the names of the tests that a subtest is nested in.
func parents(test testresult.Test) []string {
	var names []string
	for end := len(function(test)); end < len(test.Name); end++ {
		if test.Name[end] == '/' {
			names = append(names, test.Name[:end])
		}
	}
	return names
}

// inSuite returns the name of a test without its suite.
func inSuite(test testresult.Test) string {
	return strings.TrimLeft(strings.TrimPrefix(test.Name, test.Suite), ".:/> ")
}
