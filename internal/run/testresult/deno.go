package testresult

import "strings"

const denoRunner = "deno test"

// deno reads the closing line, "ok | 2 passed (1 step) | 0 failed (15ms)". Its
// counts are those of tests, without their steps.
type deno struct {
	found   *findings
	names   Result
	started bool
	file    string
	inFile  subtests
	// failing is the test whose error is being shown.
	failing entry
}

func (d *deno) firstBytes() string   { return "roFUe." }
func (d *deno) needsEveryLine() bool { return d.started || d.names.tests.count > 0 }

func (d *deno) read(l line) {
	text := l.text
	switch {
	case strings.HasPrefix(text, "running "):
		_, rest, ok := cutNumber(text[len("running "):])
		if noun, file, _ := strings.Cut(rest, " from "); ok && strings.HasPrefix(file, ".") && (noun == " test" || noun == " tests") {
			d.startFile(file)
		}
	case strings.HasPrefix(text, "ok | "), strings.HasPrefix(text, "FAILED | "):
		d.summary(text)
	case strings.HasPrefix(text, "Uncaught error from ") && strings.HasSuffix(text, " FAILED"):
		file := strings.TrimSuffix(text[len("Uncaught error from "):], " FAILED")
		d.names.problem("%s failed outside any test", strings.TrimPrefix(file, "./"))
	case text == "error: Test failed" && l.number == 1: // all else was cut
		d.found.fragment(failure(denoRunner, "deno test failed"))
	case strings.HasPrefix(text, "test result: "): // before Deno 1.23, which reads as cargo's
		d.found.allowNoSummary(denoRunner)
	case d.failing.name != "" && strings.HasPrefix(text, "error: "):
		d.names.explain(d.failing.prefix, d.failing.name, text[len("error: "):])
		d.failing = entry{}
	case d.started || strings.HasPrefix(text, "./"):
		d.test(l)
	}
}

func (d *deno) startFile(file string) {
	if !d.started {
		d.found.begin(d, denoRunner)
		*d = deno{found: d.found, started: true}
	}
	d.endFile()
	d.file = file
}

func (d *deno) endFile() {
	d.names.tests.addAll(new(d.inFile.list()).under(filePrefix(d.file)))
	d.names.idle += d.inFile.idleAtTop
	d.inFile = subtests{}
}

// test reads "name ... ok (1ms)", which with --parallel starts with "file => ",
// and the title of an error, "name ... step => file:1:2".
func (d *deno) test(l line) {
	at := strings.LastIndex(l.body, " ... ")
	status, _, _ := strings.Cut(l.body[at+1:], " (")
	var outcome Outcome
	switch status {
	case "... ok":
		outcome = Passed
	case "... ignored":
		outcome = Skipped
	case "... FAILED", "... cancelled":
		outcome = Failed
	}
	left, right, hasArrow := strings.Cut(l.body, " => ")
	switch {
	case outcome == 0 || at < 0:
		if file, _, _ := strings.Cut(right, ":"); hasArrow && isScriptFile(file) {
			d.failing = entry{prefix: filePrefix(file), name: strings.ReplaceAll(left, " ... ", groupMark)}
		}
	case hasArrow && isScriptFile(left) && len(left)+len(" => ") < at:
		d.names.name(outcome, filePrefix(left), strings.ReplaceAll(l.body[len(left)+len(" => "):at], " ... ", groupMark))
	default:
		d.inFile.add(l.indent, outcome, l.body[:at])
	}
}

func (d *deno) summary(text string) {
	word, list, _ := strings.Cut(text, " | ")
	n, ok := parseCounts(list, " | ")
	if !ok || !n.has("passed") {
		d.found.allowNoSummary(denoRunner) // it has ended, in words that are not known
		return
	}
	d.endFile()
	result := d.names
	result.Format, result.Counted = denoRunner, true
	result.Passed, result.Failed, result.Skipped = n["passed"], n["failed"], n["ignored"]
	result.dropUncountedFailures()
	if word == "FAILED" && !result.Fails() {
		result.problem("deno test failed")
	}
	*d = deno{found: d.found}
	d.found.finish(d, denoRunner, result)
}
