package markdown

import (
	"net/url"
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"
)

// Links lists the notes that text names as [[name]], [[name#section]] or
// [[name|label]]. Brackets in code are not links.
func Links(text string) (targets []string) {
	ReplaceLinks(text, func(target string) string {
		targets = append(targets, target)
		return target
	})
	return targets
}

// ReplaceLinks returns text with each link's target passed through replace.
func ReplaceLinks(text string, replace func(target string) string) string {
	if !strings.Contains(text, "[[") {
		return text
	}
	var out strings.Builder
	Spans(text, func(span string, style Style) {
		for style == Prose {
			end := strings.Index(span, "]]")
			if end < 0 {
				break
			}
			if start := strings.LastIndex(span[:end], "[["); start >= 0 && !strings.HasPrefix(span[end:], "]](") {
				target := span[start+2 : end]
				if cut := strings.IndexAny(target, "#|"); cut >= 0 {
					target = target[:cut]
				}
				if isLinkTarget(target) {
					out.WriteString(span[:start+2] + replace(target))
					span, end = span[start+2+len(target):], end-start-2-len(target)
				}
			}
			out.WriteString(span[:end+2])
			span = span[end+2:]
		}
		out.WriteString(span)
	})
	return out.String()
}

// isLinkTarget leaves out shell tests, nested lists and character classes.
func isLinkTarget(s string) bool {
	return s != "" && s == strings.TrimSpace(s) && !strings.ContainsAny(s, `[]$"',=:`)
}

// pointerLine matches a line that only points at another file: an entry of an
// index such as "- [Title](topic.md): what it is about", or "@topic.md".
var pointerLine = memo.Regexp(`(?m)^(?:(?:[-*+] +)?\**\[[^\]\n]*\]\(([^):\n]+\.md)(?:#[^)\n]*)?\).*|@(\S+\.md)[ \t]*)$`)

// CutPointers takes out of text the lines that only point at another file, and returns their targets.
// Outside an index, a link is part of a lesson and stays.
func CutPointers(text string, isIndex bool) (rest string, targets []string) {
	rest = pointerLine().ReplaceAllStringFunc(text, func(line string) string {
		match := pointerLine().FindStringSubmatch(line)
		linked, included := match[1], match[2]
		if linked != "" && !isIndex {
			return line
		}
		target, _ := url.PathUnescape(linked + included)
		targets = append(targets, target)
		return ""
	})
	return rest, targets
}
