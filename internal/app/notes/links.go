package notes

import (
	"strings"

	"github.com/claimpin/claimpin/internal/app/notes/mention"
)

// findLinks lists the notes that text names as [[name]], [[name#section]] or
// [[name|label]]. Brackets in code are not links.
func findLinks(text string) (targets []string) {
	seen := map[string]bool{}
	replaceLinks(text, func(target string) string {
		if !seen[key(target)] {
			targets, seen[key(target)] = append(targets, target), true
		}
		return target
	})
	return targets
}

// replaceLinks returns text with each link's target passed through replace.
func replaceLinks(text string, replace func(target string) string) string {
	if !strings.Contains(text, "[[") {
		return text
	}
	var out strings.Builder
	mention.Spans(text, func(span string, style mention.Style) {
		for style == mention.Prose {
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
