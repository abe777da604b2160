package testresult

import "io"

// shortStrings passes JSON on with every string cut to about maxValueSize and
// its raw control bytes replaced, so that a log pasted into a message neither
// fills the memory nor spoils the report.
type shortStrings struct {
	in       io.Reader
	line     int
	inString bool
	size     int  // of the string so far
	escaped  bool // the last byte was a backslash that escapes this one
	hexLeft  int  // digits left of a \u escape
	dropping bool
}

func (s *shortStrings) Read(p []byte) (int, error) {
	for {
		n, err := s.in.Read(p)
		kept := 0
		for _, c := range p[:n] {
			if c == '\n' {
				s.line++
			}
			if s.keeps(c) {
				if s.inString && c < ' ' {
					c = ' '
				}
				p[kept] = c
				kept++
			}
		}
		if kept > 0 || n == 0 || err != nil {
			return kept, err
		}
	}
}

func (s *shortStrings) keeps(c byte) bool {
	switch {
	case !s.inString:
		s.inString, s.size = c == '"', 0
		return true
	case s.escaped:
		s.escaped = false
		if c == 'u' {
			s.hexLeft = 4
		}
	case c == '"':
		s.inString, s.dropping, s.hexLeft = false, false, 0
	case s.hexLeft > 0:
		s.hexLeft--
	default:
		s.escaped, s.dropping = c == '\\', s.size > maxValueSize
	}
	s.size++
	return !s.dropping
}
