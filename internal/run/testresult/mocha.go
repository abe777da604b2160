package testresult

import "strings"

const mochaRunner = "mocha"

// mocha reads "2 passing (8ms)" and the "1 pending" and "1 failing" below it.
// The failures are listed after those, each with its groups on lines of their own.
type mocha struct {
	found  *findings
	names  Result
	groups outline
	// block is the summary with all that follows it, and blockAt its last count.
	block   Result
	blockAt int

	unlisted int      // failures that are still to come
	title    []string // of the failure that is being read
	failing  string   // the test whose message is next
}

func (m *mocha) read(l line) {
	if l.indent < 2 {
		if m.unlisted == 0 {
			m.flush()
		}
		return
	}
	n, rest, numbered := cutNumber(l.body)
	switch {
	case numbered && l.indent == 2 && m.count(l, n, rest):
	case m.failing != "":
		m.block.explain("", m.failing, l.body)
		m.failing = ""
	case m.unlisted > 0 && numbered && l.indent == 2 && strings.HasPrefix(rest, ") "):
		m.title = nil
		m.listed(rest[len(") "):])
	case m.title != nil:
		m.listed(l.body)
	case m.unlisted == 0:
		m.flush()
		m.test(l, numbered && strings.HasPrefix(rest, ") "))
	}
}

func (m *mocha) test(l line, failed bool) {
	mark, title, _ := strings.Cut(l.body, " ")
	switch {
	case l.indent%2 != 0 || m.found.jest.prefix != "": // Jest's list looks the same
	case mark == "✔" || mark == "✓" || mark == "√":
		m.names.count(Passed, "", m.groups.name(l.indent, withoutDuration(title)))
	case mark == "-":
		m.names.name(Skipped, "", m.groups.name(l.indent, title))
	case failed:
		m.groups.leave(l.indent)
	case !looksPrinted(l.body):
		m.groups.enter(l.indent, l.body)
	}
}

// count reports whether the line is one of the summary.
func (m *mocha) count(l line, n int, word string) bool {
	continues := m.blockAt > 0 && m.blockAt == l.number-1
	switch {
	case withoutDuration(word) == " passing" && word != " passing":
		m.flush()
		m.block = Result{Format: mochaRunner, Counted: true, Passed: n}
		// More names than tests are those of another runner.
		if m.names.Passed <= n {
			m.block.tests = m.names.tests
		}
		if m.names.Passed > 0 {
			m.found.dropFragments(m, false)
		}
		m.names, m.groups = Result{}, nil
	case word == " pending" && continues:
		m.block.Skipped = n
	case word == " failing" && continues:
		m.block.Failed, m.unlisted = n, n
	case word == " failing" && l.number <= 2: // the lines above were cut
		m.block, m.unlisted = Result{Format: mochaRunner, Failed: n}, n
	default:
		return false
	}
	m.blockAt = l.number
	return true
}

// listed reads one line of a failure's title. The last ends with a colon.
func (m *mocha) listed(text string) {
	last, ends := strings.CutSuffix(text, ":")
	m.title = append(m.title, last)
	if !ends && len(m.title) < maxGroupDepth {
		return
	}
	name := strings.Join(m.title, groupMark)
	if strings.HasPrefix(last, `"before `) || strings.HasPrefix(last, `"after `) || last == "Uncaught error outside test suite" {
		m.block.problem("%s failed", name)
	} else {
		m.block.name(Failed, "", name)
		m.failing = name
	}
	m.title = nil
	m.unlisted--
}

func (m *mocha) flush() {
	if m.blockAt == 0 {
		return
	}
	if m.block.Skipped == 0 { // so these lines were the items of a list
		m.block.tests = m.block.tests.edited(func(e *entry) bool { return e.outcome != Skipped })
	}
	m.found.add(m.block)
	*m = mocha{found: m.found}
}

func (m *mocha) forget() { m.names, m.groups = Result{}, nil }
