package markdown

import (
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"
)

// Lesson is a part of a file that is to become one note. Its summary is one line, of any length.
type Lesson struct{ Summary, Body string }

var (
	// partOfLesson matches the headings that divide one lesson, not those that start another.
	partOfLesson = memo.Regexp(`(?i)^#+\s+(?:the )?(?:background|cause|consequences?|context|decision|details?|evidence|examples?|fix|how to apply|` +
		`impact|lesson|prevention|problem|rationale|references|related|resolution|root cause|rule|see also|solution|status|summary|` +
		`symptoms?|takeaway|what happened|why|why it matters|workaround):?\s*$`)
	// continuesLesson matches a paragraph that only explains the one before.
	continuesLesson = memo.Regexp(`(?i)^\W*(?:why|how to apply|reason|fix|cause|examples?)\W*:`)
	// forbidding matches a heading over things that are not to be done.
	forbidding = memo.Regexp(`(?i)\b(?:not|never|don['’]?ts?|avoid|anti-?patterns?|forbidden|prohibited|banned|bad|wrong|mistakes)\b`)
	// forbids matches a sentence that says so itself.
	forbids     = memo.Regexp(`(?i)^(?:never|do not|don['’]?t|avoid|no)\b`)
	doOrDont    = memo.Regexp(`(?i)^\*\*(?:do|do not|don['’]?t|always|never|avoid)s?\*\*\s*$`)
	quoteMark   = memo.Regexp(`(?m)^>[> ]*(?:\[!\w+\]\s*>? ?)?`)
	nestedBlock = memo.Regexp("\n\\s*(?:[-*+] |\\d+[.)] |```|~~~)")
	link        = memo.Regexp(`\[([^\[\]]+)\]\([^()\s]+\)`)
	// sentenceEnd passes over the points in "e.g. This" and "retry.conf".
	sentenceEnd = memo.Regexp(`[^\s.]{2}[.!?]\**\s+[\p{Lu}\x60*]|。`)
)

// manyLessons matches the name or title of a file that collects lessons.
var manyLessons = memo.Regexp(`(?i)\b(?:agents|claude|conventions|gemini|gotchas|guidelines|instructions|learnings|lessons|memory|notes|readme|rules|tips)\b`)

// IsCollection reports whether a file's name, such as CLAUDE, promises many lessons.
func IsCollection(name string) bool { return manyLessons().MatchString(name) }

// Lessons divides the text of the file with that name. A file whose title
// states a lesson, or that is one piece of prose under a title, stays whole.
func Lessons(name, text string) []Lesson {
	blocks := blocksOf(text)
	if len(blocks) < 2 || IsCollection(name) {
		return splitLessons(blocks)
	}
	titled := blocks[0].kind == headingBlock && !IsCollection(blocks[0].text)
	sections := slices.ContainsFunc(blocks[1:], func(b block) bool { return b.kind == headingBlock })
	title, rest := withoutMarkup(strings.TrimLeft(blocks[0].text, "# ")), joinBlocks(blocks[1:])
	switch {
	case titled && wordCount(title) >= 4:
		return []Lesson{{title, rest}}
	case titled && !sections && blocks[1].kind == paragraphBlock && !introduces(blocks[1]):
		return []Lesson{{title + ": " + firstSentence(blocks[1].text), rest}}
	default:
		return splitLessons(blocks)
	}
}

// splitLessons divides blocks into lessons, section by section.
func splitLessons(blocks []block) (lessons []Lesson) {
	var heading string
	var section []block
	for _, b := range blocks {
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
func sectionLessons(heading string, blocks []block) (lessons []Lesson) {
	if len(blocks) == 0 {
		return nil
	}
	hasParts := slices.ContainsFunc(blocks, func(b block) bool { return b.kind == headingBlock })
	startsWithProse := blocks[0].kind == paragraphBlock && !introduces(blocks[0])
	hasBullets := slices.ContainsFunc(blocks, func(b block) bool { return b.kind == bulletBlock })
	if hasParts || startsWithProse && !hasBullets && wordCount(heading) >= 4 {
		return []Lesson{{heading, joinBlocks(blocks)}}
	}
	label := heading
	for len(blocks) > 0 {
		size := lessonSize(blocks)
		own := blocks[:size]
		blocks = blocks[size:]
		if size == 1 && len(blocks) > 0 && headsList(own[0]) {
			label = strings.Trim(EvenSpace(own[0].text), "*: ")
			if forbidding().MatchString(heading) {
				label = heading + ": " + label
			}
		} else {
			lessons = append(lessons, lessonOf(label, own))
		}
	}
	return lessons
}

// lessonOf sums the blocks up by their first sentence. The heading goes before
// a sentence that is too short alone, or that would say the opposite without it.
func lessonOf(heading string, blocks []block) Lesson {
	first, body := blocks[0], joinBlocks(blocks)
	var summary string
	if first.kind != codeBlock {
		summary = firstSentence(itemMarker().ReplaceAllString(first.text, ""))
	}
	if first.kind.isItem() && len(blocks) == 1 {
		body = strings.ReplaceAll(itemMarker().ReplaceAllString(body, ""), "\n  ", "\n")
	}
	if summary == EvenSpace(strings.ReplaceAll(body, "**", "")) {
		body = ""
	}
	inverted := forbidding().MatchString(heading) && !forbids().MatchString(summary)
	if heading != "" && (wordCount(summary) < 5 || inverted) {
		summary = strings.TrimSuffix(heading+": "+summary, ": ")
	}
	if summary == "" {
		summary = "Example: " + withoutMarkup(strings.Trim(body, "`~"))
	}
	return Lesson{summary, body}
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

// headsList reports whether a paragraph is only a label for what follows.
func headsList(b block) bool {
	return b.kind == paragraphBlock && (introduces(b) || doOrDont().MatchString(b.text))
}

// standsAlone reports whether a list item is long enough to be a lesson.
func standsAlone(item block) bool { return wordCount(item.text) > 5 }

func wordCount(text string) int { return len(strings.Fields(text)) }

// withoutMarkup removes bold marks and the targets of links, and joins the lines.
func withoutMarkup(text string) string {
	var out strings.Builder
	Spans(text, func(span string, style Style) {
		if style == Prose {
			span = strings.ReplaceAll(span, "**", "")
		}
		out.WriteString(span)
	})
	return EvenSpace(link().ReplaceAllString(out.String(), "$1"))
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
