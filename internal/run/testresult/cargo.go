package testresult

import "strings"

const cargoRunner = "cargo test"

// cargo reads the "running 3 tests" and "test result:" lines of each test
// binary, and cargo's own last words.
type cargo struct {
	log        *ledger
	names      Result
	sawFailure bool // the "failures:" heading
	binaryAt   int  // the last line on which cargo named a test binary
	compiling  bool
	listing    bool // the names under that heading
	reported   bool // a failed binary was recorded
}

func (c *cargo) read(l line) {
	text := l.text
	if c.listing = c.listing && strings.HasPrefix(text, "    "); c.listing {
		c.names.name(Failed, "", text)
		return
	}
	switch {
	case strings.HasPrefix(text, "running "):
		if _, rest, ok := cutNumber(text[len("running "):]); ok && (rest == " tests" || rest == " test") {
			c.log.begin(c, cargoRunner)
			c.names, c.sawFailure = Result{}, false
			if c.binaryAt == 0 || c.binaryAt != l.number-1 { // any script may say these words
				c.log.excuse(cargoRunner)
			}
		}
	case strings.HasPrefix(text, "     Running "), strings.HasPrefix(text, "   Doc-tests "):
		c.binaryAt = l.number
	case strings.HasPrefix(text, "error[E"), strings.HasPrefix(text, "   Compiling "), strings.HasPrefix(text, "    Checking "):
		c.compiling = true
	case text == "failures:":
		c.names.dropUncountedFailures()
		c.sawFailure, c.listing = true, true
	case strings.HasPrefix(text, "test result: "):
		c.summary(text[len("test result: "):])
	case strings.HasPrefix(text, "test "):
		if name, end, _ := strings.Cut(text[len("test "):], " ... "); end == "ok" {
			c.names.name(Passed, "", name)
		} else if strings.HasPrefix(end, "ignored") {
			c.names.name(Skipped, "", name)
		}
	case strings.HasPrefix(text, "error: "):
		c.failure(text[len("error: "):])
	}
}

func (c *cargo) failure(text string) {
	result := Result{Format: cargoRunner}
	switch {
	case strings.HasPrefix(text, "could not compile `"):
		name, _, _ := strings.Cut(text[len("could not compile `"):], "`")
		result.unbuilt("crate %s did not compile", name)
	case !c.reported && (strings.HasPrefix(text, "test failed, to rerun") || strings.HasPrefix(text, "doctest failed, to rerun")):
		result.problem("%s", text)
	default:
		return
	}
	if c.compiling || c.log.inside(cargoRunner) { // the latter is a crash, unless this binary's summary follows
		c.log.add(result)
	} else {
		c.log.fragment(result)
	}
}

func (c *cargo) summary(text string) {
	word, list, _ := strings.Cut(text, ". ")
	list, _, _ = strings.Cut(list, "; finished in ")
	n, ok := parseCounts(list, "; ")
	if !ok || word != "ok" && word != "FAILED" {
		return
	}
	result := c.names
	result.Format, result.Counted = cargoRunner, true
	result.Passed, result.Failed, result.Skipped = n["passed"]+n["measured"], n["failed"], n["ignored"]
	if word == "ok" {
		result.dropUncountedFailures()
	} else if result.Failed == 0 {
		result.problem("the test result is FAILED")
	}
	explained := word == "ok" || c.sawFailure
	switch inside := c.log.inside(cargoRunner); {
	case inside && !explained: // stands only if no summary follows
		c.log.add(result)
		c.log.excuse(cargoRunner)
		return
	case inside:
		c.log.finish(c, cargoRunner, result)
	case c.sawFailure:
		c.log.add(result)
	default:
		c.log.fragment(result)
	}
	*c = cargo{log: c.log, reported: result.Fails()}
}

func (c *cargo) flush() {}
