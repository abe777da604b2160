package testresult

import "strings"

const phpunitRunner = "phpunit"

// maxPHPUnitHeading is how many lines may stand between the banner and the first mark.
const maxPHPUnitHeading = 6

// phpunit reads "OK (2 tests, 3 assertions)" and "Tests: 3, Assertions: 2, Failures: 1."
type phpunit struct {
	found *findings
	names Result
	// The banner alone is no run, since --version prints it too. One starts with
	// the first mark of progress.
	sawBanner, started bool
	bannerAt           int
	listing            bool // the failures or errors, not the skipped or risky tests
	failing            entry
}

func (p *phpunit) firstBytes() string   { return "POTN" }
func (p *phpunit) needsEveryLine() bool { return p.sawBanner }

func (p *phpunit) read(l line) {
	text := l.text
	switch {
	case strings.HasPrefix(text, "PHPUnit ") && strings.Contains(text, " by Sebastian Bergmann"):
		*p = phpunit{found: p.found, sawBanner: true, bannerAt: l.number}
	case strings.HasPrefix(text, "OK (") && strings.Contains(text, " assertion"):
		if n, ok := parseCounts(strings.TrimSuffix(text[len("OK ("):], ")"), ", "); ok {
			p.summary(counts{"Tests": n["test"] + n["tests"]})
		}
	case strings.HasPrefix(text, "Tests: ") && strings.Contains(text, ", Assertions: "):
		if n, ok := parseLabelledCounts(strings.TrimSuffix(text, ".")); ok {
			p.summary(n)
		}
	case text == "No tests executed!":
		p.summary(nil)
	case !p.sawBanner:
	case strings.HasPrefix(text, "Available "): // a list of tests, suites or groups
		p.sawBanner = false
	case strings.HasPrefix(text, "There w") && strings.HasSuffix(text, ":"):
		noun := strings.TrimRight(text[strings.LastIndexByte(text, ' ')+1:], "s:")
		p.listing = noun == "failure" || noun == "error"
	case p.failing.name != "":
		p.names.explain(p.failing.prefix, p.failing.name, text)
		p.failing = entry{}
	case p.listing && isDigit(text[0]):
		_, rest, _ := cutNumber(text)
		if class, method, ok := strings.Cut(rest, "::"); ok && strings.HasPrefix(class, ") ") {
			p.failing = entry{prefix: strings.ReplaceAll(class[len(") "):], `\`, ".") + "::", name: method}
			p.names.name(Failed, p.failing.prefix, p.failing.name)
		}
	default:
		p.progress(text)
	}
}

func (p *phpunit) progress(text string) {
	if marks, _, _ := strings.Cut(text, " "); !p.started && p.found.lines <= p.bannerAt+maxPHPUnitHeading && only(marks, ".SFEIRWDN") {
		p.found.begin(p, phpunitRunner)
		p.started = true
	}
	if strings.HasSuffix(text, "(100%)") && strings.Contains(text, " / ") { // another printer may sum up in its own words
		p.found.allowNoSummary(phpunitRunner)
	}
}

func (p *phpunit) summary(n counts) {
	result := p.names
	result.Format, result.Counted = phpunitRunner, true
	result.Failed, result.Skipped = n["Failures"]+n["Errors"], n["Skipped"]+n["Incomplete"]
	result.Passed = max(0, n["Tests"]-result.Failed-result.Skipped)
	result.dropUncountedFailures()
	switch {
	case p.started:
		p.found.finish(p, phpunitRunner, result)
	case p.sawBanner:
		p.found.add(result)
	default:
		p.found.fragment(result)
	}
	*p = phpunit{found: p.found}
}
