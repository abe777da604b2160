package spec

import (
	"cmp"
	"slices"
	"strings"
)

// Edition is what some REFs require in one tree: the requirements, and the text
// under those REFs that belongs to none.
type Edition struct {
	reader   *Reader
	files    []*requiredFile
	byPath   map[string]*requiredFile
	failures map[Ref]error
}

// requiredFile is one document's share of an edition.
type requiredFile struct {
	doc    *document
	scopes []*unit
	parts  []*part // in the document's order
	cover  cover
}

// part is a requirement with its place.
type part struct {
	Requirement
	file *requiredFile
	unit *unit
}

// Edition reads the requirements under the REFs. See Err for those that fail.
func (r *Reader) Edition(refs ...Ref) *Edition {
	return r.EditionOf(func(string) bool { return true }, refs...)
}

// EditionOf is Edition, but does not parse a file that is not wanted, unless a
// REF names a part of it.
func (r *Reader) EditionOf(wanted func(file string) bool, refs ...Ref) *Edition {
	e := &Edition{reader: r, byPath: map[string]*requiredFile{}, failures: map[Ref]error{}}
	listed := map[*unit]bool{}
	for _, ref := range refs {
		scopes, err := r.scopes(ref, wanted)
		e.failures[ref] = err
		for _, s := range scopes {
			file := e.byPath[s.doc.path]
			if file == nil {
				file = &requiredFile{doc: s.doc}
				e.byPath[s.doc.path], e.files = file, append(e.files, file)
			}
			file.scopes = append(file.scopes, s.unit)
			for _, u := range s.doc.checklist(s.unit) {
				if listed[u] {
					continue
				}
				listed[u] = true
				name := s.fragment
				if u != s.unit {
					name = s.doc.name(u)
				}
				file.parts = append(file.parts, &part{s.doc.requirement(u, name), file, u})
			}
		}
	}
	for _, file := range e.files {
		file.finish()
	}
	return e
}

func (f *requiredFile) finish() {
	slices.SortStableFunc(f.parts, func(a, b *part) int { return cmp.Or(a.Span.From-b.Span.From, b.Span.To-a.Span.To) })
	units := make([]*unit, len(f.parts))
	for i, p := range f.parts {
		units[i] = p.unit
	}
	f.cover = f.doc.coverOf(units)
	for _, p := range f.parts {
		p.OnlyParts = f.doc.onlyParts(p.unit, f.cover)
	}
}

// Err says why one of the edition's REFs could not be listed, or is nil.
func (e *Edition) Err(ref Ref) error { return e.failures[ref] }

// Requirements returns each requirement once, file by file.
func (e *Edition) Requirements() []Requirement {
	var all []Requirement
	for _, p := range e.parts() {
		all = append(all, p.Requirement)
	}
	return all
}

func (e *Edition) parts() []*part {
	var all []*part
	for _, file := range e.files {
		all = append(all, file.parts...)
	}
	return all
}

// ownText is the part's pin without the requirements that are nested in it.
func (p *part) ownText() string {
	doc := p.file.doc
	if p.unit == doc.root && doc.format != markdown {
		return p.Text
	}
	return doc.render(p.unit, func(line int) bool { return p.file.cover.own(p.unit, line) })
}

// outside returns, for each line of the file, whether it is under one of the
// edition's REFs and in no requirement.
func (f *requiredFile) outside() []bool {
	outside := make([]bool, len(f.doc.lines))
	for _, scope := range f.scopes {
		for i := scope.span.From; i < scope.span.To; i++ {
			outside[i] = f.cover.owner(i) == nil && !f.cover.shared[i]
		}
	}
	return outside
}

// Passage is a run of text that belongs to no requirement.
type Passage struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Heading is that of the section in which it stands, or empty.
	Heading string `json:"heading,omitempty"`
	// Opening is its first line, shortened.
	Opening string `json:"opening"`
}

// Outside lists the text under the edition's REFs that belongs to no
// requirement, at most once for each section. Headings alone are not listed.
func (e *Edition) Outside() []Passage {
	const openingLength = 60
	var passages []Passage
	for _, file := range e.files {
		heading, listed := "", false
		for i, outside := range file.outside() {
			l := file.doc.lines[i]
			switch {
			case l.depth > 0:
				heading, listed = l.text, false
			case outside && !listed && !l.comment() && strings.Trim(l.text, "-+") != "":
				listed = true
				passages = append(passages, Passage{file.doc.path, l.number, shorten(heading, openingLength), shorten(collapse(l.text), openingLength)})
			}
		}
	}
	return passages
}
