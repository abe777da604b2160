package spec

import (
	"slices"
	"strings"
)

// outsideEdits compares, file by file, the text that is in no requirement. A
// file that was only renamed has no edit.
func (m *matching) outsideEdits(before, after *Edition) []OutsideEdit {
	oldTexts, newTexts := map[string]string{}, map[string]string{}
	var paths []string
	for _, file := range after.files {
		newTexts[file.doc.path] = file.outsideText(func(p *part) *part { return m.kept(m.oldOf[p], p) })
		paths = append(paths, file.doc.path)
	}
	gone := map[string][]string{} // the paths of deleted files, by their text
	for _, file := range before.files {
		path := file.doc.path
		oldTexts[path] = file.outsideText(func(p *part) *part { return m.kept(p, m.newOf[p]) })
		if _, still := newTexts[path]; !still {
			text := withoutProgress(oldTexts[path])
			gone[text], paths = append(gone[text], path), append(paths, path)
		}
	}
	var edits []OutsideEdit
	for _, path := range paths {
		old, existed := oldTexts[path]
		text := withoutProgress(newTexts[path])
		if from := gone[text]; !existed && len(from) > 0 {
			gone[text], oldTexts[from[0]] = from[1:], ""
		} else if withoutProgress(old) != text {
			edits = append(edits, OutsideEdit{path, old, newTexts[path]})
		}
	}
	return edits
}

// kept returns the later of two parts if both editions have it, else nil.
func (*matching) kept(old, now *part) *part {
	if old == nil {
		return nil
	}
	return now
}

// outsideText returns the lines that are in no requirement, and a marker for
// each requirement that both editions have. It leaves out a heading under which
// there are only requirements that one edition lacks, since those are reported.
func (f *requiredFile) outsideText(kept func(*part) *part) string {
	doc, outside := f.doc, f.outside()
	markers := map[int]string{}
	for _, p := range f.parts {
		if now := kept(p); now != nil && p.unit != doc.root {
			markers[p.Span.From] = "(requirement " + now.Ref.Fragment() + ")"
		}
	}
	for _, u := range slices.Backward(doc.units) {
		if u.kind != section || !outside[u.span.From] {
			continue
		}
		hasPart, hasMore := false, false
		for i := u.span.From + 1; i < u.span.To && !hasMore; i++ {
			hasPart = hasPart || f.cover.owner(i) != nil
			hasMore = outside[i] || markers[i] != ""
		}
		outside[u.span.From] = hasMore || !hasPart
	}
	// The markers are rendered as lines of a copy of the document.
	marked := *doc
	marked.lines = slices.Clone(doc.lines)
	for i, marker := range markers {
		marked.lines[i], outside[i] = line{text: marker}, true
	}
	text := marked.render(doc.root, func(line int) bool { return outside[line] })
	if slices.Contains(f.scopes, doc.root) {
		text = strings.Join(append([]string{text}, doc.unpinned...), "\n")
	}
	return strings.TrimPrefix(text, "\n")
}
