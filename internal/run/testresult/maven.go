package testresult

import "strings"

const mavenRunner = "maven"

// maven reads Surefire's and Failsafe's totals for each module, and the
// verdict of the build.
type maven struct {
	found    *findings
	names    Result
	headed   bool    // the "Results:" heading was seen
	listing  Outcome // that of the names under "Failures:", "Errors:" or "Flakes:"
	reported bool    // a failure was recorded
}

func (m *maven) firstBytes() string   { return "[TR" }
func (m *maven) needsEveryLine() bool { return false }

func (m *maven) read(l line) {
	text, level := l.text, ""
	if text[0] == '[' {
		level, text, _ = strings.Cut(text[1:], "]")
		if level != "INFO" && level != "WARNING" && level != "WARN" && level != "ERROR" {
			return
		}
	} else if text[0] != 'T' && text[0] != 'R' && text != " T E S T S" {
		return
	}
	indented := strings.HasPrefix(text, "   ")
	switch text = strings.TrimSpace(text); {
	case text == "":
	case text == "T E S T S":
		m.found.begin(m, mavenRunner)
		*m = maven{found: m.found, reported: m.reported}
	case text == "Results:" || text == "Results :":
		m.headed = true
	case strings.HasPrefix(text, "Tests run: "):
		m.totals(text, level != "")
	case level == "":
	case text == "Failures:" || text == "Errors:":
		m.listing = Failed
	case text == "Flakes:":
		m.listing = Flaky
	case m.listing != 0 && level != "INFO" && (indented || m.listing == Flaky) && !strings.HasPrefix(text, "Run "):
		place, message, _ := strings.Cut(text, " ")
		place, _, _ = strings.Cut(place, ":")
		class, method := cutClass(place)
		m.names.name(m.listing, class, method)
		m.names.explain(class, method, message)
	case text == "No tests to run." || text == "Tests are skipped.":
		m.found.add(nothingRan(mavenRunner))
	case !m.reported && (text == "BUILD FAILURE" || strings.HasPrefix(text, "Failed to execute goal ") ||
		strings.HasPrefix(text, "[Help 1] http") || text == "There are test failures."):
		m.found.add(failure(mavenRunner, "the Maven build failed"))
		m.reported = true
	}
}

// totals reads "Tests run: 4, Failures: 1, Errors: 0, Skipped: 1". The same
// line for one class goes on with its time, and is passed over.
func (m *maven) totals(text string, logged bool) {
	n, _ := parseLabelledCounts(text)
	if !n.has("Skipped") {
		return
	}
	result := m.names
	result.Format, result.Counted, result.Retried = mavenRunner, true, n["Flakes"] > 0
	result.Failed, result.Skipped = n["Failures"]+n["Errors"], n["Skipped"]
	result.Passed = max(0, n["Tests run"]-result.Failed-result.Skipped)
	switch {
	case m.headed:
		m.found.finish(m, mavenRunner, result)
	case logged: // with -q, which leaves out the heading
		m.found.add(result)
	default:
		m.found.fragment(result)
		return
	}
	*m = maven{found: m.found, reported: m.reported || result.Fails()}
}
