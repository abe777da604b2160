package testresult

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// maxGroupDepth bounds the groups that a test lies in.
const maxGroupDepth = 50

// outline follows the groups of a runner that prints each group's title above
// its tests, and indents those.
type outline []heading

type heading struct {
	indent int
	title  string
}

// looksPrinted reports whether a line is a piece of an object or a stack trace
// that a test printed, and so no group's title. "GET /users/{id}" is a title.
func looksPrinted(text string) bool {
	switch text[len(text)-1] {
	case ',', ';', '{', '[':
		return true
	case '}', ']':
		return len(text) <= 2 || strings.Contains(text, ": ") || text[len(text)-2] == ' '
	}
	return strings.HasPrefix(text, "at ") && strings.Contains(text, ":")
}

// enter starts a group.
func (o *outline) enter(indent int, title string) {
	o.leave(indent)
	if len(*o) < maxGroupDepth {
		*o = append(*o, heading{indent, title})
	}
}

func (o *outline) leave(indent int) {
	for len(*o) > 0 && (*o)[len(*o)-1].indent >= indent {
		*o = (*o)[:len(*o)-1]
	}
}

// name returns a test's title behind those of its groups.
func (o *outline) name(indent int, title string) string {
	o.leave(indent)
	for _, group := range slices.Backward(*o) {
		title = group.title + groupMark + title
	}
	return title
}

// subtests follows a runner that prints a parent's result after those of its
// subtests, which are indented.
type subtests struct {
	levels []subtestLevel
	// idle counts the parents that passed though nothing below them ran, and
	// idleAtTop those of them that have no parent.
	idle, idleAtTop int
}

type subtestLevel struct {
	indent int
	result Result // only its names
	ran    bool
}

// add records a result, and makes it the parent of the deeper ones before it.
func (s *subtests) add(indent int, outcome Outcome, name string) {
	var children testList
	isParent, childRan := false, false
	for len(s.levels) > 0 && s.top().indent > indent {
		children.addAll(s.top().result.tests)
		isParent, childRan = true, childRan || s.top().ran
		s.levels = s.levels[:len(s.levels)-1]
	}
	if isParent && !childRan && outcome == Passed {
		outcome = Skipped
		s.idle++
		if indent == 0 {
			s.idleAtTop++
		}
	}
	if len(s.levels) == 0 || s.top().indent < indent && len(s.levels) < maxGroupDepth {
		s.levels = append(s.levels, subtestLevel{indent: indent})
	}
	level := s.top()
	for e := range children.all() {
		e.name = printableName(name + groupMark + e.name)
		level.result.tests.add(e)
	}
	level.result.tests.leftOut = max(level.result.tests.leftOut, children.leftOut)
	level.result.name(outcome, "", name)
	level.ran = level.ran || outcome != Skipped
}

func (s *subtests) top() *subtestLevel { return &s.levels[len(s.levels)-1] }

// hasChildren reports whether a result at this indent would be a parent.
func (s *subtests) hasChildren(indent int) bool { return len(s.levels) > 0 && s.top().indent > indent }

// explain records why the last test failed.
func (s *subtests) explain(name, failure string) {
	if len(s.levels) > 0 {
		s.top().result.explain("", name, failure)
	}
}

func (s *subtests) list() testList {
	var all testList
	for _, level := range s.levels {
		all.addAll(level.result.tests)
	}
	return all
}

// attempts follows a runner that prints every attempt of a test that it retries.
// It holds the tests whose last attempt so far failed.
type attempts map[entry]bool

// note names a test that passed or was skipped, and holds back one that failed.
// It returns the outcome, which is Flaky for a pass after a failure.
func (a *attempts) note(r *Result, outcome Outcome, prefix, name string) Outcome {
	test := entry{prefix: prefix, name: name}
	if outcome == Failed {
		if *a == nil {
			*a = attempts{}
		}
		if len(*a) < maxTracked {
			(*a)[test] = true
		} else if !(*a)[test] {
			r.name(Failed, prefix, name)
		}
		return Failed
	}
	if (*a)[test] && outcome.Passes() {
		delete(*a, test)
		outcome, r.Retried = Flaky, true
	}
	r.name(outcome, prefix, name)
	return outcome
}

// nameFailures names the tests whose last attempt failed.
func (a attempts) nameFailures(r *Result) {
	byName := func(x, y entry) int { return strings.Compare(x.fullName(), y.fullName()) }
	for _, test := range slices.SortedFunc(maps.Keys(a), byName) {
		r.name(Failed, test.prefix, test.name)
	}
}

// withoutDuration drops a last " (3 ms)", " (1.2s)" or " [0.3ms]" from a test's name.
func withoutDuration(name string) string {
	at := max(strings.LastIndex(name, " ("), strings.LastIndex(name, " ["))
	if at < 0 || len(name) < at+len(" (1s)") || strings.IndexByte(")]", name[len(name)-1]) < 0 {
		return name
	}
	duration := strings.TrimPrefix(name[at+2:len(name)-1], "< ")
	if duration != "" && isDigit(duration[0]) && only(duration, "0123456789. µmsh") && strings.ContainsAny(duration, "msh") {
		return name[:at]
	}
	return name
}

// isScriptFile reports whether text is the path of a JavaScript or TypeScript file.
func isScriptFile(text string) bool {
	switch path.Ext(text) {
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx":
		return true
	}
	return false
}

// filePrefix returns the start of the full names of a script file's tests.
func filePrefix(file string) string {
	return strings.TrimPrefix(strings.ReplaceAll(file, `\`, "/"), "./") + groupMark
}

// cutClass parts "pkg.Class.method(1.5)" after the class and its dot.
func cutClass(name string) (prefix, method string) {
	head, _, _ := strings.Cut(name, "(")
	head, _, _ = strings.Cut(head, " ")
	at := strings.LastIndexByte(head, '.') + 1
	return name[:at], name[at:]
}
