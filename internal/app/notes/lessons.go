package notes

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/app/notes/mention"
	"github.com/claimpin/claimpin/internal/base/memo"
)

// lesson is a part of a Markdown file that is to become one note.
type lesson struct{ summary, body string }

var (
	// partOfLesson matches the headings that divide one lesson, not those that start another.
	partOfLesson = memo.Regexp(`(?i)^#+\s+(?:the )?(?:background|cause|consequences?|context|decision|details?|evidence|examples?|fix|how to apply|` +
		`impact|lesson|prevention|problem|rationale|references|related|resolution|root cause|rule|see also|solution|status|summary|` +
		`symptoms?|takeaway|what happened|why|why it matters|workaround):?\s*$`)
	// continuesLesson matches a paragraph that only explains the one before.
	continuesLesson = memo.Regexp(`(?i)^\W*(?:why|how to apply|reason|fix|cause|examples?)\W*:`)
	quoteMark       = memo.Regexp(`(?m)^>[> ]*(?:\[!\w+\]\s*>? ?)?`)
	nestedBlock     = memo.Regexp("\n\\s*(?:[-*+] |\\d+[.)] |```|~~~)")
	link            = memo.Regexp(`\[([^\[\]]+)\]\([^()\s]+\)`)
	// sentenceEnd passes over the points in "e.g. This" and "retry.conf".
	sentenceEnd = memo.Regexp(`[^\s.]{2}[.!?]\**\s+[\p{Lu}\x60*]|。`)
)

// manyLessons matches the name or title of a file that collects lessons.
var manyLessons = memo.Regexp(`(?i)\b(?:agents|claude|conventions|gemini|gotchas|guidelines|instructions|learnings|lessons|memory|notes|readme|rules|tips)\b`)

// lessonsOf returns the file whole if it is one lesson, and else splits its text.
func lessonsOf(name string, whole *Note, text string) []lesson {
	firstText, _ := firstLine(whole.Body)
	if whole.header != "" && whole.Summary != oneLine(firstText) { // the front matter sums it up
		return []lesson{{cutWords(whole.Summary), whole.Body}}
	}
	blocks := blocksOf(text)
	if len(blocks) < 2 || manyLessons().MatchString(name) {
		return splitLessons(text)
	}
	titled := blocks[0].kind == headingBlock && !manyLessons().MatchString(blocks[0].text)
	sections := slices.ContainsFunc(blocks[1:], func(b block) bool { return b.kind == headingBlock })
	title, rest := withoutMarkup(strings.TrimLeft(blocks[0].text, "# ")), joinBlocks(blocks[1:])
	switch {
	case titled && wordCount(title) >= 4:
		return []lesson{{cutWords(title), rest}}
	case titled && !sections && blocks[1].kind == paragraphBlock && !introduces(blocks[1]):
		return []lesson{{cutWords(title + ": " + firstSentence(blocks[1].text)), rest}}
	default:
		return splitLessons(text)
	}
}

// splitLessons divides Markdown into lessons, section by section.
func splitLessons(text string) (lessons []lesson) {
	var heading string
	var section []block
	for _, b := range blocksOf(text) {
		if b.kind == headingBlock && (heading == "" || !partOfLesson().MatchString(b.text)) {
			lessons = append(lessons, sectionLessons(heading, section)...)
			heading, section = headingLine().FindStringSubmatch(b.text)[1], nil
		} else {
			section = append(section, b)
		}
	}
	return append(lessons, sectionLessons(heading, section)...)
}

// sectionLessons gives one lesson for a section whose heading states it, or
// that has parts such as "Problem" and "Fix". Any other section gives one for
// each paragraph and list item.
func sectionLessons(heading string, blocks []block) (lessons []lesson) {
	if len(blocks) == 0 {
		return nil
	}
	hasParts := slices.ContainsFunc(blocks, func(b block) bool { return b.kind == headingBlock })
	startsWithProse := blocks[0].kind == paragraphBlock && !introduces(blocks[0])
	hasBullets := slices.ContainsFunc(blocks, func(b block) bool { return b.kind == bulletBlock })
	if hasParts || startsWithProse && !hasBullets && wordCount(heading) >= 4 {
		return []lesson{{cutWords(heading), joinBlocks(blocks)}}
	}
	for len(blocks) > 0 {
		size := lessonSize(blocks)
		first, text := blocks[0], joinBlocks(blocks[:size])
		blocks = blocks[size:]
		switch {
		case first.kind == codeBlock:
			first.text = ""
		case first.kind == paragraphBlock && size == 1 && introduces(first) && len(blocks) > 0:
			heading = strings.Trim(evenSpace(first.text), "*: ") // it heads the list that follows
			continue
		case first.kind != paragraphBlock && size == 1:
			text = strings.ReplaceAll(itemMarker().ReplaceAllString(text, ""), "\n  ", "\n")
		}
		summary := firstSentence(itemMarker().ReplaceAllString(first.text, ""))
		if summary == evenSpace(strings.ReplaceAll(text, "**", "")) {
			text = ""
		}
		if heading != "" && wordCount(summary) < 5 {
			summary = strings.TrimSuffix(heading+": "+summary, ": ")
		}
		if summary == "" {
			summary = "Example: " + withoutMarkup(strings.Trim(text, "`~"))
		}
		lessons = append(lessons, lesson{cutWords(summary), text})
	}
	return lessons
}

// lessonSize counts the blocks that belong with the first: its examples, its
// explanations, and the steps or short items that it introduces.
func lessonSize(blocks []block) int {
	if len(blocks) == 1 {
		return 1
	}
	first := blocks[0]
	leadsList := first.kind == paragraphBlock && introduces(first)
	takesSteps := leadsList || first.kind == stepBlock && !standsAlone(first)
	takesBullets := leadsList && !standsAlone(blocks[1])
	belongs := func(b block) bool {
		return b.kind == codeBlock || b.kind == stepBlock && takesSteps || b.kind == bulletBlock && takesBullets ||
			b.kind == paragraphBlock && continuesLesson().MatchString(b.text)
	}
	size := 1
	for size < len(blocks) && belongs(blocks[size]) {
		size++
	}
	return size
}

func introduces(b block) bool { return strings.HasSuffix(strings.TrimRight(b.text, "* \n"), ":") }

// standsAlone reports whether a list item is long enough to be a lesson.
func standsAlone(item block) bool { return wordCount(item.text) > 5 }

func wordCount(text string) int { return len(strings.Fields(text)) }

// withoutMarkup removes bold marks and the targets of links, and joins the lines.
func withoutMarkup(text string) string {
	var out strings.Builder
	mention.Spans(text, func(span string, style mention.Style) {
		if style == mention.Prose {
			span = strings.ReplaceAll(span, "**", "")
		}
		out.WriteString(span)
	})
	return evenSpace(link().ReplaceAllString(out.String(), "$1"))
}

// firstSentence returns the start of text, up to the end of the first sentence
// after four words.
func firstSentence(text string) string {
	text, _, _ = strings.Cut(quoteMark().ReplaceAllString(text, ""), "\n\n")
	if nested := nestedBlock().FindStringIndex(text); nested != nil {
		text = text[:nested[0]]
	}
	text = withoutMarkup(text)
	for _, end := range sentenceEnd().FindAllStringIndex(text, -1) {
		sentence := text[:end[1]]
		if space := strings.LastIndexByte(sentence, ' '); space > end[0] {
			sentence = sentence[:space]
		}
		if wordCount(sentence) >= 4 || strings.HasSuffix(sentence, "。") {
			return sentence
		}
	}
	return text
}

// cutWords shortens a summary to its limit.
func cutWords(summary string) string {
	if utf8.RuneCountInString(summary) <= maxSummaryRunes {
		return summary
	}
	summary = string([]rune(summary)[:maxSummaryRunes-1])
	if space := strings.LastIndexByte(summary, ' '); space > len(summary)/2 {
		summary = summary[:space]
	}
	return summary + "…"
}
