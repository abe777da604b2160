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
// Only the Ref and Text of old are used.
func (r *Reader) Locate(old Requirement, others func() []string) (Requirement, bool) {
	if old.Ref.Remote() || old.Text == "" {
		return Requirement{}, false
	}
	found := r.sameWords(old, []string{old.Ref.Path()})
	if len(found) == 0 && others != nil {
		found = r.sameWords(old, others())
	}
	if len(found) != 1 {
		return Requirement{}, false
	}
	return found[0], true
}

// sameWords returns the units of the files that have old's text or, if there
// are none, its body.
func (r *Reader) sameWords(old Requirement, files []string) []Requirement {
	var same, renamed []Requirement
	whole, body := old.Ref.Fragment() == "", withoutName(old.Text)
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
		if whole {
			if doc.text(doc.root) == old.Text {
				same = append(same, doc.requirement(doc.root, ""))
			}
			continue
		}
		for _, u := range doc.units {
			name := doc.name(u)
			if name == "" {
				continue
			}
			if text := doc.text(u); text == old.Text {
				same = append(same, doc.requirement(u, name))
			} else if body != "" && withoutName(text) == body {
				renamed = append(renamed, doc.requirement(u, name))
			}
		}
	}
	if len(same) > 0 {
		return same
	}
	return renamed
}

// withoutName returns a pin less its heading or its opening ID.
func withoutName(pin string) string {
	first, rest, _ := strings.Cut(pin, "\n")
	if strings.HasPrefix(first, "# ") {
		return rest
	}
	if id := readLabel(phrase{plain: first}).id; id != "" {
		return strings.Replace(pin, id, "", 1)
	}
	return pin
}

// sameFormat spares reading every file in search of one that was renamed.
func sameFormat(a, b string) bool {
	return isMarkdown(a) && isMarkdown(b) || strings.EqualFold(path.Ext(a), path.Ext(b))
}
