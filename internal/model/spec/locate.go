package spec

import (
	"path"
	"strings"
)

// Locate finds a requirement whose name changed while its words did not: a
// renamed heading, a renumbered item, or a part that moved to another file. It
// looks in old's own file first, and calls others, which may be nil, only if
// that fails. Where two places fit equally it finds neither.
//
// A requirement of an OpenSpec change that is no longer there is the one of
// that name in the main spec, whatever its words are by now.
//
// Only the Ref and Text of old are used.
func (r *Reader) Locate(old Requirement, others func() []string) (Requirement, bool) {
	if old.Ref.Remote() || old.Text == "" {
		return Requirement{}, false
	}
	found := r.sameWords(old, []string{old.Ref.Path()})
	if len(found) == 0 && others != nil {
		if merged, ok := r.merged(old); ok {
			return merged, true
		}
		found = r.sameWords(old, others())
	}
	if len(found) != 1 {
		return Requirement{}, false
	}
	return found[0], true
}

// merged finds, in the main spec, a requirement of an archived OpenSpec change.
func (r *Reader) merged(old Requirement) (Requirement, bool) {
	main := mainSpec(old.Ref.Path())
	if main == "" || old.Ref.Fragment() == "" || strings.HasSuffix(old.Text, removedMark) {
		return Requirement{}, false
	}
	if _, err := r.document(old.Ref.Path()); err == nil {
		return Requirement{}, false // the change is still open
	}
	if same := r.sameWords(old, []string{main}); len(same) == 1 {
		return same[0], true
	}
	named, err := r.Resolve(NewRef(main, old.Ref.Fragment()))
	return named, err == nil
}

// sameWords returns the units of the files that have old's text or, if there
// are none, its body.
func (r *Reader) sameWords(old Requirement, files []string) []Requirement {
	var same, renamed []Requirement
	text := meaning(old.Ref, old.Text)
	body := withoutName(text)
	seen := map[string]bool{}
	for _, file := range files {
		if seen[file] || !sameFormat(file, old.Ref.Path()) {
			continue
		}
		seen[file] = true
		doc, err := r.document(file)
		if err != nil {
			continue // an unreadable file cannot hold it
		}
		words := doc.byWords()
		if old.Ref.Fragment() == "" {
			if words.whole == text {
				same = append(same, doc.requirement(doc.root, ""))
			}
			continue
		}
		for _, u := range words.texts[text] {
			same = append(same, doc.requirement(u, doc.name(u)))
		}
		for _, u := range words.bodies[body] {
			renamed = append(renamed, doc.requirement(u, doc.name(u)))
		}
	}
	if len(same) > 0 {
		return same
	}
	return renamed
}

// wordIndex finds the units that have a name by the meaning of their pins.
type wordIndex struct {
	whole  string
	texts  map[string][]*unit
	bodies map[string][]*unit // by withoutName, unless that is empty
}

func (d *document) indexWords() wordIndex {
	words := wordIndex{whole: meaning(Ref(d.path), d.text(d.root)), texts: map[string][]*unit{}, bodies: map[string][]*unit{}}
	for _, u := range d.units {
		name := d.name(u)
		if name == "" {
			continue
		}
		text := meaning(NewRef(d.path, name), d.text(u))
		words.texts[text] = append(words.texts[text], u)
		if body := withoutName(text); body != "" {
			words.bodies[body] = append(words.bodies[body], u)
		}
	}
	return words
}

// Renamed reports whether two pins differ at most in their heading, ID or number.
func Renamed(ref Ref, a, b string) bool {
	return withoutName(meaning(ref, a)) == withoutName(meaning(ref, b))
}

// withoutName returns a pin less its heading, or the ID or number that it opens with.
func withoutName(pin string) string {
	first, rest, _ := strings.Cut(pin, "\n")
	if strings.HasPrefix(first, "# ") {
		return rest
	}
	if strings.HasPrefix(first, "| ") { // a row comes under its table's header
		first, _, _ = strings.Cut(rest, "\n")
	}
	if id := readLabel(phrase{plain: first}).id; id != "" {
		return strings.Replace(pin, id, "", 1)
	}
	_, unnumbered := cutBoxNumber(pin)
	return unnumbered
}

// sameFormat spares reading every file in search of one that was renamed.
func sameFormat(a, b string) bool {
	return isMarkdown(a) && isMarkdown(b) || strings.EqualFold(path.Ext(a), path.Ext(b))
}

// Series returns a REF without its last number. The items of one list share it,
// and so do headings that differ only in their count.
func (r Ref) Series() string { return strings.TrimRight(string(r), "0123456789-/.") }
