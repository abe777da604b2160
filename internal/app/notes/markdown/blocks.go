package markdown

import (
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"
)

// blockKind is what a block of Markdown is.
type blockKind int

const (
	noBlock blockKind = iota
	paragraphBlock
	headingBlock
	bulletBlock // a list item, with all that is indented below it
	stepBlock   // the same, numbered
	codeBlock   // a fenced block or a table, which says little without the text before it
)

type block struct {
	kind blockKind
	text string
}

func (k blockKind) isItem() bool { return k == bulletBlock || k == stepBlock }

var (
	headingLine = memo.Regexp(`^#{1,6}\s+(?:\d+\. +)?(.*?)[\s#]*$`)
	itemMarker  = memo.Regexp(`^ ?(?:[-*+]|(\d+)[.)])\s+`)
	ruleLine    = memo.Regexp(`^(?:-{3,}|={3,}|\*{3,}|_{3,})\s*$`)
	// notALesson matches the section that claimpin init writes, any comment,
	// and the sentence with which a generated CLAUDE.md starts.
	notALesson = memo.Regexp(`(?ms)^<!-- claimpin init keeps this section.*?<!-- end of claimpin's section -->|^<!--.*?-->|^This file provides guidance to [^\n]*`)
)

// blocksOf divides Markdown into its top-level blocks.
func blocksOf(markdown string) (blocks []block) {
	// The block that is being read.
	kind, text := noBlock, &strings.Builder{}
	start := func(next blockKind) {
		if kind != noBlock {
			blocks = append(blocks, block{kind, text.String()})
		}
		kind, text = next, &strings.Builder{}
	}
	var afterBlank, afterFenced bool
	for line, fenced := range fencedLines(notALesson().ReplaceAllString(markdown, "")) {
		inParagraph := kind != noBlock && kind != headingBlock && !afterBlank && !afterFenced
		blank, marker := strings.TrimSpace(line) == "", itemMarker().FindStringSubmatch(line)
		switch {
		case blank:
			line = "\n" // it may have spaces that the patterns do not know
		case fenced && afterFenced, kind.isItem() && (strings.HasPrefix(line, "  ") || line[0] == '\t'):
		case fenced, line[0] == '|' && (!inParagraph || kind != codeBlock):
			start(codeBlock)
		case ruleLine().MatchString(line):
			line, blank = "", true
			if inParagraph && kind == paragraphBlock { // it underlines a heading
				kind, line = headingBlock, "## "+EvenSpace(text.String())+"\n"
				text.Reset()
			}
		case headingLine().MatchString(line):
			start(headingBlock)
		case marker != nil && marker[1] != "":
			start(stepBlock)
		case marker != nil:
			start(bulletBlock)
		case !inParagraph:
			start(paragraphBlock)
		}
		text.WriteString(line)
		afterBlank, afterFenced = blank, fenced
	}
	start(noBlock)
	return blocks
}

func joinBlocks(blocks []block) string {
	var text strings.Builder
	for _, b := range blocks {
		text.WriteString(b.text)
	}
	return strings.TrimSpace(text.String())
}

// FirstLine returns the first line of Markdown, and whether it is a heading.
func FirstLine(body string) (line string, heading bool) {
	line, rest, _ := strings.Cut(strings.TrimSpace(body), "\n")
	bold := strings.HasPrefix(line, "**") && strings.HasSuffix(strings.TrimRight(line, ": "), "**")
	underlined := strings.HasPrefix(rest, "===") || strings.HasPrefix(rest, "---")
	return strings.TrimLeft(line, "# "), strings.HasPrefix(line, "#") || bold || underlined
}
