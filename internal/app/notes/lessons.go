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

// blockKind is what a block of Markdown is.
type blockKind int

const (
	paragraphBlock blockKind = iota
	headingBlock
	bulletBlock // a list item, with all that is indented below it
	stepBlock   // the same, numbered
	codeBlock   // a fenced block or a table, which says little without the text before it
)

type block struct {
	kind blockKind
	text string
}

var (
	headingLine = memo.Regexp(`^#{1,6}\s+(?:\d+\. +)?(.*?)[\s#]*$`)
	itemMarker  = memo.Regexp(`^ ?(?:[-*+]|(\d+)[.)])\s+`)
	ruleLine    = memo.Regexp(`^(?:-{3,}|={3,}|\*{3,}|_{3,})\s*$`)
	// notALesson matches the section that claimpin init writes, any comment,
	// and the sentence with which a generated CLAUDE.md starts.
	notALesson = memo.Regexp(`(?ms)^<!-- claimpin init keeps this section.*?<!-- end of claimpin's section -->|^<!--.*?-->|^This file provides guidance to [^\n]*`)
	// partOfLesson matches the headings that divide one lesson, not those that start another.
	partOfLesson = memo.Regexp(`(?i)^#+\s+(?:the )?(?:background|cause|consequences?|context|decision|details?|evidence|examples?|fix|how to apply|` +
		`impact|lesson|prevention|problem|rationale|references|related|resolution|root cause|rule|see also|solution|status|summary|` +
		`symptoms?|takeaway|what happened|why|why it matters|workaround):?\s*$`)
	// continuesLesson matches a paragraph that only explains the one before.
	continuesLesson = memo.Regexp(`(?i)^\W*(?:why|how to apply|reason|fix|cause|examples?)\W*:`)
	nestedBlock     = memo.Regexp("\n\\s*(?:[-*+] |\\d+[.)] |```|~~~)")
	link            = memo.Regexp(`\[([^\[\]]+)\]\([^()\s]+\)`)
	// sentenceEnd passes over the points in "e.g. This" and "retry.conf".
	sentenceEnd = memo.Regexp(`[^\s.]{2}[.!?]\**\s+[\p{Lu}\x60*]|。`)
)

// blocksOf divides Markdown into its top-level blocks.
func blocksOf(text string) (blocks []block) {
	var blank, wasFenced bool
	for line, fenced := range mention.Lines(notALesson().ReplaceAllString(text, "")) {
		var last *block
		if len(blocks) > 0 {
			last = &blocks[len(blocks)-1]
		}
		inItem := last != nil && (last.kind == bulletBlock || last.kind == stepBlock)
		inParagraph := last != nil && last.kind != headingBlock && !blank && !wasFenced
		empty, marker := strings.TrimSpace(line) == "", itemMarker().FindStringSubmatch(line)
		switch {
		case empty && last == nil:
		case empty, fenced && wasFenced, inItem && (strings.HasPrefix(line, "  ") || line[0] == '\t'):
			last.text += line
		case fenced, line[0] == '|' && (!inParagraph || last.kind != codeBlock):
			blocks = append(blocks, block{codeBlock, line})
		case ruleLine().MatchString(line):
			if inParagraph && last.kind == paragraphBlock { // it underlines a heading
				*last = block{headingBlock, "## " + evenSpace(last.text) + "\n"}
			}
			empty = true
		case headingLine().MatchString(line):
			blocks = append(blocks, block{headingBlock, line})
		case marker != nil && marker[1] != "":
			blocks = append(blocks, block{stepBlock, line})
		case marker != nil:
			blocks = append(blocks, block{bulletBlock, line})
		case inParagraph:
			last.text += line
		default:
			blocks = append(blocks, block{paragraphBlock, line})
		}
		blank, wasFenced = empty, fenced
	}
	return blocks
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
	size := 1
	for ; size < len(blocks); size++ {
		next := blocks[size]
		listed := next.kind == stepBlock || next.kind == bulletBlock && !standsAlone(blocks[1])
		introduced := listed && blocks[0].kind == paragraphBlock && introduces(blocks[0])
		shortSteps := next.kind == stepBlock && blocks[0].kind == stepBlock && !standsAlone(blocks[0])
		if next.kind != codeBlock && !introduced && !shortSteps && (next.kind != paragraphBlock || !continuesLesson().MatchString(next.text)) {
			break
		}
	}
	return size
}

func introduces(b block) bool { return strings.HasSuffix(strings.TrimRight(b.text, "* \n"), ":") }

// standsAlone reports whether a list item is long enough to be a lesson.
func standsAlone(item block) bool { return wordCount(item.text) > 5 }

func wordCount(text string) int { return len(strings.Fields(text)) }

func joinBlocks(blocks []block) string {
	var text strings.Builder
	for _, b := range blocks {
		text.WriteString(b.text)
	}
	return strings.TrimSpace(text.String())
}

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
	text, _, _ = strings.Cut(text, "\n\n")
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
	if utf8.RuneCountInString(summary) <= MaxSummaryRunes {
		return summary
	}
	summary = string([]rune(summary)[:MaxSummaryRunes-1])
	if space := strings.LastIndexByte(summary, ' '); space > len(summary)/2 {
		summary = summary[:space]
	}
	return summary + "…"
}
