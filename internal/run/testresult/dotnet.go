package testresult

import "strings"

const dotnetRunner = "dotnet test"

// dotnet reads the summary of each test project. That is one line, "Passed!  -
// Failed: 0, Passed: 2, Skipped: 0, Total: 2, …", or a block with a count a line.
type dotnet struct {
	found   *findings
	names   Result
	failing entry
	// block holds the counts of a summary of several lines.
	block       counts
	blockFailed bool
	inMessage   bool
}

func (d *dotnet) firstBytes() string   { return "PFSTN" }
func (d *dotnet) needsEveryLine() bool { return d.block != nil || d.failing.name != "" }

func (d *dotnet) read(l line) {
	if d.block != nil {
		if n, ok := parseLabelledCounts(l.body); ok {
			for label, count := range n {
				d.block[strings.ToLower(label)] = count
			}
			return
		}
		if !strings.HasSuffix(l.text, ")") || l.indent == 0 { // else a line for one assembly
			d.flush()
		}
	}
	word, rest, _ := strings.Cut(l.body, " ")
	switch word {
	case "Passed!", "Failed!", "Skipped!":
		list, _, _ := strings.Cut(strings.TrimLeft(rest, " -"), ", Duration: ")
		if n, ok := parseLabelledCounts(list); ok && n.has("Total") {
			d.summary(n["Passed"], n["Failed"], n["Skipped"], word == "Failed!")
		}
	case "Passed", "Failed", "Skipped":
		d.test(l, word, rest)
	case "Test":
		d.verdict(rest)
	case "No":
		if strings.HasPrefix(rest, "test is available in ") || strings.HasPrefix(rest, "test matches the given testcase filter ") {
			d.found.add(nothingRan(dotnetRunner))
		}
	default:
		if d.inMessage {
			d.names.explain(d.failing.prefix, d.failing.name, l.body)
		}
		d.inMessage = d.failing.name != "" && l.body == "Error Message:"
	}
}

func (d *dotnet) test(l line, word, rest string) {
	name := withoutDuration(rest)
	if l.indent != 2 || name == rest && word != "Skipped" {
		return
	}
	prefix, method := cutClass(name)
	d.names.name(map[string]Outcome{"Passed": Passed, "Failed": Failed, "Skipped": Skipped}[word], prefix, method)
	d.failing = entry{prefix: prefix, name: method}
}

// verdict reads a line that starts with "Test".
func (d *dotnet) verdict(text string) {
	switch {
	case text == "Run Successful." || text == "Run Failed.", strings.HasPrefix(text, "run summary: "):
		d.block, d.blockFailed = counts{}, strings.Contains(text, "Failed") || strings.Contains(text, "Aborted")
	case strings.HasPrefix(text, "Run Aborted"):
		d.found.add(failure(dotnetRunner, "the test run was aborted"))
	case strings.HasPrefix(text, "summary: total: "):
		list, _, _ := strings.Cut(strings.ReplaceAll(text[len("summary: "):], ";", ","), ", duration: ")
		if n, ok := parseLabelledCounts(list); ok {
			d.summary(n["succeeded"], n["failed"], n["skipped"], false)
		}
	}
}

func (d *dotnet) summary(passed, failed, skipped int, runFailed bool) {
	result := d.names
	result.Format, result.Counted, result.Passed, result.Failed, result.Skipped = dotnetRunner, true, passed, failed, skipped
	if runFailed && failed == 0 {
		result.problem("the test run failed outside any test")
	}
	*d = dotnet{found: d.found}
	d.found.add(result)
}

func (d *dotnet) flush() {
	switch n := d.block; {
	case len(n) > 0:
		d.summary(n["passed"]+n["succeeded"], n["failed"], n["skipped"], d.blockFailed)
	case d.blockFailed: // on the other stream, it may come apart from its counts
		d.found.add(failure(dotnetRunner, "the test run failed"))
	}
	d.block, d.blockFailed = nil, false
}
