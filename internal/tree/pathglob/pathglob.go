// Package pathglob matches doublestar patterns while a tree is walked, one
// name at a time, so that a walk knows when a directory holds all or none of
// what the patterns match.
package pathglob

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// maxAlternatives bounds what the braces of one pattern may expand to.
const maxAlternatives = 1024

const special = `*?[{\`

// segment is one name of a pattern.
type segment struct {
	text    string
	suffix  string // set if text is a star and then plain characters
	plain   bool
	dirOnly bool
	anyCase bool // text is in lower case, and matches names in any case
	next    *segment
}

// State is what a set of patterns can still match in one directory. A pattern
// that matches a directory matches all below it. The zero State matches nothing.
type State struct {
	// All says that a pattern matched this directory or one above it.
	All  bool
	live []*segment
}

// Compile returns the state of patterns at the root.
func Compile(patterns []string) (State, error) {
	var s State
	for _, pattern := range patterns {
		alternatives, err := expand(pattern)
		if err != nil {
			return State{}, hint.Wrap(fmt.Errorf("pattern %q %w", pattern, err), `write a path or glob below the root, such as "src/**/*.go"`)
		}
		for _, alternative := range alternatives {
			s.add(split(alternative))
		}
	}
	return s, nil
}

// CompileAnyCase is Compile for patterns in which letter case does not count.
func CompileAnyCase(patterns []string) (State, error) {
	s, err := Compile(patterns)
	for _, first := range s.live {
		for seg := first; seg != nil; seg = seg.next {
			seg.text, seg.suffix = strings.ToLower(seg.text), strings.ToLower(seg.suffix)
			seg.anyCase, seg.plain = true, false
		}
	}
	return s, err
}

// Literal returns the clean path that a pattern without wildcards names. The
// root itself is not one.
func Literal(pattern string) (string, bool) {
	clean := path.Clean(pattern)
	return clean, clean != "." && !strings.ContainsAny(pattern, special)
}

// Escape returns the pattern that matches just path, and all below it.
func Escape(path string) string {
	if path == "." {
		return "**"
	}
	var pattern strings.Builder
	for _, c := range []byte(path) {
		if strings.IndexByte(special+"]}", c) >= 0 {
			pattern.WriteByte('\\')
		}
		pattern.WriteByte(c)
	}
	return pattern.String()
}

// EscapeAll returns Escape of each path.
func EscapeAll(paths []string) []string {
	patterns := make([]string, len(paths))
	for i, path := range paths {
		patterns[i] = Escape(path)
	}
	return patterns
}

// Within reports whether a slash-separated path is one of roots, or lies below one.
func Within(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		rest, ok := strings.CutPrefix(path, root)
		return ok && (rest == "" || rest[0] == '/')
	})
}

// None reports whether nothing in the directory can match.
func (s State) None() bool { return !s.All && len(s.live) == 0 }

// Enter returns the state in the subdirectory name.
func (s State) Enter(name string) State {
	next := State{All: s.All}
	for _, seg := range s.live {
		if seg.text == "**" {
			next.add(seg)
		} else if seg.matches(name) {
			next.add(seg.next)
		}
	}
	return next
}

// File reports whether the file name in the directory matches.
func (s State) File(name string) bool {
	if s.All {
		return true
	}
	for _, seg := range s.live {
		if seg.next == nil && !seg.dirOnly && seg.matches(name) {
			return true
		}
	}
	return false
}

// Descend returns the state in the directory at a path below this one.
func (s State) Descend(dir string) State {
	for name := range strings.SplitSeq(dir, "/") {
		if name != "" && name != "." {
			s = s.Enter(name)
		}
	}
	return s
}

// Matches reports whether the patterns match the file at a path below their
// directory, or a directory on the way to it.
func Matches(s State, file string) bool {
	dir, name := path.Split(file)
	return s.Descend(dir).File(name)
}

// MatchesFile is Matches, except that matching a directory does not count.
func MatchesFile(s State, file string) bool {
	dir, name := path.Split(file)
	s = s.Descend(dir)
	s.All = false
	return s.File(name)
}

// Plain reports whether the patterns spell out every name that they can match
// in the directory. Names lists those.
func (s State) Plain() bool {
	return !s.All && !slices.ContainsFunc(s.live, func(seg *segment) bool { return !seg.plain })
}

// Names returns, sorted, the names that a Plain state can match.
func (s State) Names() []string {
	names := make([]string, len(s.live))
	for i, seg := range s.live {
		names[i] = seg.text
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *State) add(seg *segment) {
	switch {
	case seg == nil:
		s.All = true
	case !slices.Contains(s.live, seg):
		s.live = append(s.live, seg)
		if seg.text == "**" {
			s.add(seg.next)
		}
	}
}

// matches also takes the segment as it is written, for names like "[id]".
func (seg *segment) matches(name string) bool {
	if seg.anyCase {
		name = strings.ToLower(name)
	}
	if seg.suffix != "" {
		return strings.HasSuffix(name, seg.suffix)
	}
	return name == seg.text || !seg.plain && doublestar.MatchUnvalidated(seg.text, name)
}

// split returns the first segment of a pattern, or nil if it matches the root.
func split(pattern string) *segment {
	var first *segment
	dirOnly := false
	for _, text := range slices.Backward(strings.Split(pattern, "/")) {
		if text == "" || text == "." || text == "**" && first == nil {
			dirOnly = first == nil
			continue
		}
		first = &segment{text: text, plain: !strings.ContainsAny(text, special), dirOnly: dirOnly, next: first}
		if text[0] == '*' && !strings.ContainsAny(text[1:], special) {
			first.suffix = text[1:]
		}
	}
	return first
}

// expand checks a pattern and multiplies out its braces, which may hold slashes.
func expand(pattern string) ([]string, error) {
	if pattern == "" || !doublestar.ValidatePattern(pattern) {
		return nil, errors.New("is not a valid glob")
	}
	var done []string
	for todo := []string{pattern}; len(todo) > 0; {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		marks := firstBraces(next)
		for i := 1; i < len(marks); i++ {
			todo = append(todo, next[:marks[0]]+next[marks[i-1]+1:marks[i]]+next[marks[len(marks)-1]+1:])
		}
		if len(done)+len(todo) > maxAlternatives {
			return nil, fmt.Errorf("has more than %d alternatives", maxAlternatives)
		}
		if marks != nil {
			continue
		}
		if strings.HasPrefix(next, "/") || slices.Contains(strings.Split(next, "/"), "..") {
			return nil, errors.New("leads out of the work tree")
		}
		if next != "" {
			done = append(done, next)
		}
	}
	if strings.Contains(pattern, "{") {
		done = append(done, pattern) // for names like "{{project}}"
	}
	return done, nil
}

// firstBraces returns the offsets of the first opening brace, its commas and
// its closing brace, or nil.
func firstBraces(pattern string) []int {
	var marks []int
	depth, inClass := 0, false
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == '{':
			depth++
			if depth == 1 {
				marks = append(marks, i)
			}
		case c == ',' && depth == 1:
			marks = append(marks, i)
		case c == '}' && depth > 0:
			depth--
			if depth == 0 {
				return append(marks, i)
			}
		}
	}
	return nil
}
