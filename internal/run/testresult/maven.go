package testresult

import "strings"

const mavenRunner = "maven"

// maven reads Surefire's and Failsafe's totals for each module, and the
// verdict of the build.
type maven struct {
	log      *ledger
	names    Result
	headed   bool // the "Results:" heading was seen
	listing  bool // the names under "Failures:" or "Errors:"
	reported bool // a failure was recorded
}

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
		m.log.begin(m, mavenRunner)
		*m = maven{log: m.log, reported: m.reported}
	case text == "Results:" || text == "Results :":
		m.headed = true
	case strings.HasPrefix(text, "Tests run: "):
		m.totals(text, level != "")
	case level == "":
	case text == "Failures:" || text == "Errors:":
		m.listing = true
	case m.listing && indented && level == "ERROR" && !strings.HasPrefix(text, "Run "):
		name, _, _ := strings.Cut(text, " ")
		name, _, _ = strings.Cut(name, ":")
		m.names.name(Failed, "", name)
	case text == "No tests to run." || text == "Tests are skipped.":
		m.log.add(Result{Format: mavenRunner, Counted: true})
	case !m.reported && (text == "BUILD FAILURE" || strings.HasPrefix(text, "Failed to execute goal ") ||
		strings.HasPrefix(text, "[Help 1] http") || text == "There are test failures."):
		m.log.add(failure(mavenRunner, "the Maven build failed"))
		m.reported = true
	}
}

// totals reads "Tests run: 4, Failures: 1, Errors: 0, Skipped: 1". The same
// line for one class goes on with its time, and is passed over.
func (m *maven) totals(text string, logged bool) {
	n := counts{}
	for part := range strings.SplitSeq(text, ", ") {
		key, value, _ := strings.Cut(part, ": ")
		count, rest, ok := cutNumber(value)
		if !ok || rest != "" {
			return
		}
		n[key] = count
	}
	if _, ok := n["Skipped"]; !ok {
		return
	}
	result := m.names
	result.Format, result.Counted = mavenRunner, true
	result.Failed, result.Skipped = n["Failures"]+n["Errors"], n["Skipped"]
	result.Passed = max(0, n["Tests run"]-result.Failed-result.Skipped)
	switch {
	case m.headed:
		m.log.finish(m, mavenRunner, result)
	case logged: // with -q, which leaves out the heading
		m.log.add(result)
	default:
		m.log.fragment(result)
		return
	}
	*m = maven{log: m.log, reported: m.reported || result.Fails()}
}

func (m *maven) flush() {}
