package spec

import (
	"slices"
	"strings"
	"unicode"
)

// Rewording is Change for two pins of a REF, and leaves their progress out.
func Rewording(ref Ref, old, now string) string { return Change(meaning(ref, old), meaning(ref, now)) }

// meaning returns a pin without what says how far the work has come. Pins keep
// that, so that they read as the document does.
func meaning(ref Ref, pin string) string {
	file := ref.Path()
	switch {
	case ref.Remote(), isMarkdown(file):
		return withoutProgress(pin)
	case ref.Fragment() != "" || !MayHaveParts(file):
		return pin
	}
	// A whole feature or feature list is pinned as it was typed.
	doc, err := parse(file, pin)
	if err != nil || doc.format == plainText {
		return pin
	}
	return doc.render(doc.root, everyLine) + "\n" + strings.Join(doc.unpinned, "\n")
}

// withoutProgress empties, in the pin of Markdown:
//   - the Status cell of a table row that has an ID (spec-kitty);
//   - status and updated_date in front matter (Backlog.md);
//   - a story's "Status:" line, and the line under a heading "Status" (BMAD).
//
// A status counts only if isProgress knows it, so "404" and "Withdrawn" stay.
func withoutProgress(pin string) string {
	if !strings.Contains(strings.ToLower(pin), "status") {
		return pin
	}
	lines := strings.Split(pin, "\n")
	frontMatterEnd := 0
	if lines[0] == "---" {
		frontMatterEnd = slices.Index(lines[1:], "---") + 1
	}
	var kept, titles []string
	fence, heading := "", ""
	for i, l := range lines {
		words := strings.TrimLeft(l, " >-")
		key, value, _ := strings.Cut(l, ":")
		inFrontMatter := i < frontMatterEnd
		switch {
		case fence != "":
			if words == fence {
				fence = ""
			}
		case strings.Contains(l, "```"):
			_, rest, _ := strings.Cut(l, "```")
			fence = "```" + rest[:len(rest)-len(strings.TrimLeft(rest, "`"))]
		case inFrontMatter && key == "updated_date" && !strings.ContainsFunc(value, unicode.IsLetter):
			continue
		case strings.HasPrefix(words, "|"):
			l, titles = withoutStatusCell(l, titles)
		case (inFrontMatter || storyHeading(heading) != "") && strings.EqualFold(key, "status") && isProgress(value):
			l = key + ":"
		case strings.EqualFold(heading, "status") && !strings.HasPrefix(l, "#") && isProgress(l):
			l = ""
		}
		if !strings.HasPrefix(words, "|") {
			titles = nil
		}
		heading = ""
		if fence == "" && strings.HasPrefix(l, "#") {
			heading = strings.TrimLeft(l, "# ")
		}
		kept = append(kept, l)
	}
	return strings.Join(kept, "\n")
}

// withoutStatusCell takes a row of a pin and the titles of the table so far,
// and returns both. A row without an ID may be the next table's header.
func withoutStatusCell(row string, titles []string) (string, []string) {
	prefix, rest, _ := strings.Cut(row, "| ")
	cells := strings.Split(strings.TrimSuffix(rest, " |"), " | ")
	phrases := make([]phrase, len(cells))
	for i, cell := range cells {
		phrases[i].plain = strings.Trim(cell, "`")
	}
	if _, id := rowID(titles, phrases); !id.defines {
		return row, cells
	}
	status := columnOf(titles, "status")
	if status >= 0 && status == len(titles)-1 {
		status = max(status, len(cells)-1) // a bar in code has split a cell
	}
	if status < 0 || status >= len(cells) || !isProgress(cells[status]) {
		return row, titles
	}
	cells[status] = ""
	return prefix + "| " + strings.Join(cells, " | "), titles
}

// progressWords say how far a requirement has come. Words that take it back,
// such as "deferred" and "rejected", are not among them.
const progressWords = "x,new,open,draft,drafted,proposed,planned,pending,backlog,todo,to do,tbd,not started,not done,not implemented,not met," +
	"ready,ready for dev,ready for development,ready for review,approved,accepted,agreed,confirmed,required,mandatory,binding,locked,firm," +
	"active,started,doing,wip,in progress,inprogress,ongoing,partial,partially implemented,blocked,review,in review,for review,reviewed,testing," +
	"done,complete,completed,finished,implemented,delivered,shipped,merged,released,fixed,resolved,closed," +
	"tested,untested,verified,validated,covered,met,satisfied,pass,passed,passes,passing,failing"

// isProgress reports a status such as "Open", "✅" or "Done (WP03, PR #12)".
func isProgress(status string) bool {
	words := strings.FieldsFunc(strings.ToLower(status), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit) })
	if len(words) == 0 {
		return true
	}
	isReference := func(word string) bool { return word == "pr" || strings.ContainsAny(word, "0123456789") }
	for len(words) > 1 && isReference(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return slices.Contains(strings.Split(progressWords, ","), strings.Join(words, " "))
}
