package testresult

import (
	"path"
	"strings"
)

const cargoRunner = "cargo test"

// cargo reads the "running 3 tests" and "test result:" lines of each test
// binary, and cargo's own last words.
type cargo struct {
	found      *findings
	names      Result
	sawFailure bool // the "failures:" heading
	binaryAt   int  // the last line on which cargo named a test binary
	// named is the test binary that cargo has named last, until its tests start;
	// binary is the one whose tests are running.
	named, binary cargoBinary
	failing       string // the test whose output is being shown
	panicked      bool   // its message is next
	compiling     bool
	listing       bool // the names under that heading
	reported      bool // a failed binary was recorded
}

// cargoBinary is where a test binary's tests are: in a file, and for a library or
// program in a crate. Doc tests name their own file.
type cargoBinary struct{ file, crate string }

// parseCargoBinary reads "unittests src/lib.rs (target/debug/deps/m-0123)".
func parseCargoBinary(text string) cargoBinary {
	text, isUnit := strings.CutPrefix(strings.ReplaceAll(text, `\`, "/"), "unittests ")
	file, program, ok := strings.Cut(text, " (")
	if !ok {
		return cargoBinary{}
	}
	binary := cargoBinary{file: file + "::"}
	if crate, _, _ := strings.Cut(path.Base(program), "-"); isUnit {
		binary.crate = crate + "::"
	}
	return binary
}

// cargoName drops what is no part of a test's name. A doc test's line moves with
// every edit above it.
func cargoName(text string) string {
	text, _, _ = strings.Cut(strings.TrimSuffix(text, " - should panic"), " (line ")
	return strings.TrimSuffix(text, " -")
}

func isRustPanic(text string) bool {
	return strings.HasPrefix(text, "thread '") && strings.Contains(text, " panicked at ")
}

func (c *cargo) firstBytes() string   { return "rRDeC-ft" }
func (c *cargo) needsEveryLine() bool { return c.listing || c.panicked }

func (c *cargo) read(l line) {
	text := l.text
	c.listing = c.listing && l.indent == 4
	switch {
	case c.listing:
		c.names.name(Failed, "", cargoName(l.body))
		return
	case c.panicked:
		c.names.explain("", c.failing, text)
		c.failing, c.panicked = "", false
	}
	switch {
	case strings.HasPrefix(text, "running "):
		if _, rest, ok := cutNumber(text[len("running "):]); ok && (rest == " tests" || rest == " test") {
			c.found.begin(c, cargoRunner)
			c.names, c.sawFailure, c.binary, c.named = Result{}, false, c.named, cargoBinary{}
			if c.binaryAt == 0 || c.binaryAt != l.number-1 { // any script may say these words
				c.found.allowNoSummary(cargoRunner)
			}
		}
	case strings.HasPrefix(text, "     Running "), strings.HasPrefix(text, "   Doc-tests "):
		c.binaryAt, c.named = l.number, parseCargoBinary(strings.TrimPrefix(l.body, "Running "))
	case strings.HasPrefix(text, "---- ") && strings.HasSuffix(text, " stdout ----"):
		c.failing = cargoName(strings.TrimSuffix(text[len("---- "):], " stdout ----"))
	case c.failing != "" && isRustPanic(text):
		c.panicked = true
	case strings.HasPrefix(text, "error[E"), strings.HasPrefix(text, "   Compiling "), strings.HasPrefix(text, "    Checking "):
		c.compiling = true
	case text == "failures:":
		c.names.dropUncountedFailures()
		c.sawFailure, c.listing = true, true
	case strings.HasPrefix(text, "test result: "):
		c.summary(text[len("test result: "):])
	case strings.HasPrefix(text, "test "):
		c.test(text[len("test "):])
	case strings.HasPrefix(text, "error: "):
		c.failure(text[len("error: "):])
	}
}

// test reads "name ... ok". With --nocapture, what the test prints comes before
// its status. It then passed unless it is listed among the failures, which outranks this.
func (c *cargo) test(text string) {
	name, status, ok := strings.Cut(text, " ...")
	switch {
	case !ok || status == " FAILED":
	case strings.HasPrefix(status, " ignored"):
		c.names.name(Skipped, "", cargoName(name))
	default:
		c.names.name(Passed, "", cargoName(name))
	}
}

func (c *cargo) failure(text string) {
	result := Result{Format: cargoRunner}
	switch {
	case strings.HasPrefix(text, "could not compile `"):
		name, _, _ := strings.Cut(text[len("could not compile `"):], "`")
		result.problem("crate %s did not compile", name)
	case !c.reported && (strings.HasPrefix(text, "test failed, to rerun") || strings.HasPrefix(text, "doctest failed, to rerun")):
		result.addProblem(text)
	default:
		return
	}
	if c.compiling || c.found.inside(cargoRunner) { // the latter is a crash, unless this binary's summary follows
		c.found.add(result)
	} else {
		c.found.fragment(result)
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
	result.tests = result.tests.edited(func(e *entry) bool {
		e.prefix, e.name = printablePrefix(c.binary.file), oneLine(c.binary.crate)+e.name
		return true
	})
	result.Format, result.Counted = cargoRunner, true
	result.Passed, result.Failed, result.Skipped = n["passed"]+n["measured"], n["failed"], n["ignored"]
	if word == "ok" {
		result.dropUncountedFailures()
	} else if result.Failed == 0 {
		result.problem("the test result is FAILED")
	}
	explained := word == "ok" || c.sawFailure
	switch inside := c.found.inside(cargoRunner); {
	case inside && !explained: // stands only if no summary follows
		c.found.add(result)
		c.found.allowNoSummary(cargoRunner)
		return
	case inside:
		c.found.finish(c, cargoRunner, result)
	case c.sawFailure:
		c.found.add(result)
	default:
		c.found.fragment(result)
	}
	*c = cargo{found: c.found, reported: result.Fails(), named: c.named, binaryAt: c.binaryAt}
}
