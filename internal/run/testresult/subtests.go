package testresult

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
