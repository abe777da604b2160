// Package spec finds requirements in a project's documents and reduces each to
// a pin: a readable text that stays the same when the document is reformatted
// and differs when a word of the requirement does.
package spec

import (
	"errors"
	"path"
	"strings"
)

// Errors that callers tell apart with errors.Is. Any other error means that
// the requirement could not be read, not that it is gone.
var (
	ErrNotFound  = errors.New("matches nothing")
	ErrAmbiguous = errors.New("matches more than once")
)

// Ref names a requirement: PATH, PATH#fragment or github:OWNER/REPO#N. PATH is
// slash-separated and relative to the root.
type Ref string

// NewRef names a fragment of a file, or the whole file if fragment is empty.
func NewRef(file, fragment string) Ref {
	if fragment == "" {
		return Ref(file)
	}
	return Ref(file + "#" + fragment)
}

// Remote reports whether the requirement is an issue on a forge.
func (r Ref) Remote() bool { return strings.HasPrefix(string(r), "github:") }

// Path returns the part before the fragment.
func (r Ref) Path() string {
	file, _ := r.split()
	return file
}

// Fragment returns the part after the path's "#", or "".
func (r Ref) Fragment() string {
	_, fragment := r.split()
	return fragment
}

// split allows for a "#" in the path, as in "C#/spec.md#retries".
func (r Ref) split() (file, fragment string) {
	s := string(r)
	for i := range len(s) {
		if s[i] == '#' && MayHaveParts(s[:i]) {
			return s[:i], s[i+1:]
		}
	}
	i := strings.LastIndexByte(s, '#')
	if i < 0 || strings.Contains(s[i:], ".") && path.Ext(s[:i]) == "" {
		return s, ""
	}
	return s[:i], s[i+1:]
}

// MayHaveParts reports a file name of Markdown, Gherkin or JSON.
func MayHaveParts(file string) bool { return isMarkdown(file) || isGherkin(file) || isJSON(file) }

func isGherkin(file string) bool { return strings.EqualFold(path.Ext(file), ".feature") }

func isJSON(file string) bool { return strings.EqualFold(path.Ext(file), ".json") }

func isMarkdown(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".markdown", ".mdown", ".mkd", ".mdx", ".mdc":
		return true
	}
	return false
}

// Requirement is a part of a document as it reads now.
type Requirement struct {
	Ref   Ref
	Title string // its first line, shortened
	Text  string // the pin; compare an earlier one with Matches
	Line  int    // where it starts in the file
	Span  Span
	// OnlyParts is set in a checklist on a requirement that has no words but
	// those of the requirements in it, so that claims on all of them answer it.
	OnlyParts bool

	file        string // Ref.Path, which Covers needs often
	textAsTyped string // see mendSpaces
}

// Matches reports whether the requirement still says what it said when it was
// pinned. Progress, such as a Status cell, may differ.
func (r Requirement) Matches(pin string) bool {
	switch {
	case pin == r.Text, r.textAsTyped != "" && pin == r.textAsTyped:
		return true
	default:
		return meaning(r.Ref, pin) == meaning(r.Ref, r.Text)
	}
}

// Span is a half-open range of a document's blocks. It can be compared only
// within one reading of one file.
type Span struct{ From, To int }

func (s Span) contains(inner Span) bool { return s.From <= inner.From && inner.To <= s.To }

// Covers reports whether a claim on outer answers inner: they are the same, or
// outer is a section or file that contains inner, or outer is what OpenSpec
// merged inner into. Both must come from the same Reader.
func Covers(outer, inner Requirement) bool {
	switch {
	case outer.Ref == inner.Ref:
		return true
	case outer.file == "": // an issue
		return false
	case outer.file != inner.file:
		return outer.file == mainSpec(inner.file) && outer.Matches(inner.Text)
	case outer.Ref == Ref(outer.file):
		return true
	}
	return inner.Span != Span{} && outer.Span.contains(inner.Span)
}
