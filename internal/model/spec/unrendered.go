package spec

import (
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"
)

// This file reads the words of a Markdown file that its parser does not return.

var (
	definitionPattern = memo.Regexp(`(?m)^ {0,3}(?:\[\^[^\[\]\n]+\]:.*(?:\n[^\[\n#].*|\n+(?: {4}|\t).*)*|\[[^\[\]\n]+\]:.*)`)
	bracketsPattern   = memo.Regexp(`\[[^\[\]]+\]:?`)
)

// unusedDefinitions returns the link definitions and footnotes that nothing
// refers to. No renderer shows them, but an agent reads "[//]: # (a remark)".
func unusedDefinitions(source string) []string {
	if !strings.Contains(source, "]:") {
		return nil
	}
	used := map[string]bool{}
	for _, label := range bracketsPattern().FindAllString(source, -1) {
		used[strings.ToLower(collapse(label))] = true
	}
	var unused []string
	for _, definition := range definitionPattern().FindAllString(source, -1) {
		definition = collapse(definition)
		label := strings.ToLower(definition[:strings.IndexByte(definition, ']')+1])
		if !used[label] {
			unused = append(unused, definition)
		}
		used[label] = false // only the first definition of a label counts
	}
	return unused
}

// A first line like "key:" tells front matter from text between two rules.
var frontMatter = memo.Regexp(`\A\s*(?:---[ \t]*\n(?:[ \t]*(?:#.*)?\n)*[\pL\pN_"'$][\pL\pN_"'$. -]*:(?:[ \t].*)?\n(?:.*\n)*?(?:---|\.\.\.)|\+\+\+[ \t]*\n(?:.*\n)*?\+\+\+)[ \t]*(?:\n|\z)`)

// cutFrontMatter returns the lines of the front matter, and the source with
// those left blank so that line numbers hold.
func cutFrontMatter(source string) (front []string, body string) {
	if start := strings.TrimSpace(source); !strings.HasPrefix(start, "---") && !strings.HasPrefix(start, "+++") {
		return nil, source
	}
	matter := frontMatter().FindString(source)
	for l := range strings.Lines(matter) {
		l = strings.TrimRight(l, " \t\n")
		if l != "" {
			front = append(front, l)
		}
	}
	return front, strings.Repeat("\n", strings.Count(matter, "\n")) + source[len(matter):]
}
