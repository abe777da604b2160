package audit

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/report"
)

var (
	lintName = memo.Regexp(`(?i)lint|fmt|format|style|^vet$|^types?$|type-?check`)
	// itemVerdict matches a verdict that does not pass, in claimpin's text or JSON.
	itemVerdict = memo.Regexp(`(?m)(?:^|"verdict": ?")(failed|changed|missing|never-run|unknown|untrusted)[ "]`)
)

// claimpinRole goes by the names of the checks, since a transcript does not show
// the config. A check counts as tests unless it is named like a build or a linter.
func claimpinRole(args []string) role {
	verb := slices.IndexFunc(args, func(arg string) bool { return arg == "run" || arg == "done" })
	// Before the verb stands at most -C DIR or --task NAME.
	if verb < 0 || verb > 0 && !strings.HasPrefix(args[0], "-") {
		return role{inert: true}
	}
	r := role{byClaimpin: true}
	names := checkNames(args[verb+1:])
	for _, name := range names {
		switch {
		case testName().MatchString(name):
			r.tests = true
		case buildName().MatchString(name):
			r.builds = true
		case !lintName().MatchString(name):
			r.tests = true
		}
	}
	r.tests = r.tests || len(names) == 0
	r.compiles = r.tests
	return r
}

// checkNames returns the arguments that are neither a flag nor a flag's value.
func checkNames(args []string) []string {
	var names []string
	for n := 0; n < len(args); n++ {
		switch arg := args[n]; {
		case !strings.HasPrefix(arg, "-"):
			names = append(names, arg)
		case !strings.Contains(arg, "=") && !oneOf(arg, "--stale --quiet -q --json --trust --fails-before"):
			n++
		}
	}
	return names
}

// claimpinVerdict returns what claimpin's output says against a statement that
// its checks passed, or "" if it names no item that does not pass.
func claimpinVerdict(output string) report.Verdict {
	var verdict report.Verdict
	for _, match := range itemVerdict().FindAllStringSubmatch(output, -1) {
		if report.Verdict(match[1]) == report.Failed {
			return report.Failed
		}
		verdict = report.Unknown // the item may be a requirement, and say nothing of the tests
	}
	return verdict
}
