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
		newTexts[file.doc.path] = file.outsideText(before.byPath[file.doc.path], m.markerAfter)
		paths = append(paths, file.doc.path)
	}
	gone := map[string][]string{} // the paths of deleted files, by their text
	for _, file := range before.files {
		path := file.doc.path
		oldTexts[path] = file.outsideText(after.byPath[path], m.markerBefore)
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

// markerAfter returns the line that stands for a part of the later edition, or ""
// if the earlier one lacks it.
func (m *matching) markerAfter(p *part) string {
	if m.oldOf[p] == nil {
		return ""
	}
	return "(requirement " + p.Ref.Fragment() + ")"
}

// markerBefore is markerAfter for a part of the earlier edition.
func (m *matching) markerBefore(p *part) string { return m.markerAfter(m.newOf[p]) }

// outsideText returns the lines that are in no requirement, and a marker for
// each requirement that both editions have. Other is the same file in the other
// edition, or nil.
func (f *requiredFile) outsideText(other *requiredFile, markerOf func(*part) string) string {
	doc, outside := f.doc, f.outside()
	markers := map[int]string{}
	for _, p := range f.parts {
		if marker := markerOf(p); marker != "" && p.unit != doc.root {
			markers[p.Span.From] = marker
		}
	}
	// A heading that comes or goes with its requirements is reported with them.
	// One that the other edition has too is text that stayed.
	surplus := f.countHeadings()
	for heading, count := range other.countHeadings() {
		surplus[heading] -= count
	}
	for _, u := range slices.Backward(doc.units) {
		if u.kind == section && f.holdsOnlyUnmatched(u, outside, markers) {
			heading := doc.lines[u.span.From].text
			outside[u.span.From] = surplus[heading] <= 0
			surplus[heading]--
		}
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

func (f *requiredFile) countHeadings() map[string]int {
	counts := map[string]int{}
	if f == nil {
		return counts
	}
	for _, l := range f.doc.lines {
		if l.depth > 0 {
			counts[l.text]++
		}
	}
	return counts
}

// holdsOnlyUnmatched reports a section that is a requirement which the other
// edition lacks, or that has nothing but such requirements under its heading.
func (f *requiredFile) holdsOnlyUnmatched(u *unit, outside []bool, markers map[int]string) bool {
	if !outside[u.span.From] {
		return f.cover.owner(u.span.From) == u && markers[u.span.From] == ""
	}
	hasPart := false
	for i := u.span.From + 1; i < u.span.To; i++ {
		if outside[i] || markers[i] != "" {
			return false
		}
		hasPart = hasPart || f.cover.owner(i) != nil
	}
	return hasPart
}
