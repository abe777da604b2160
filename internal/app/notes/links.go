package notes

import (
	"context"
	"slices"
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

// successor follows the notes that superseded n to the last one. It returns
// false where the chain breaks off or runs in a circle.
func (b *Book) successor(n *Note) (*Note, bool) {
	for range len(b.notes) + 1 {
		name := b.supersededBy(n)
		if name == "" {
			return n, true
		}
		n = b.Find(name)
		if n == nil {
			break
		}
	}
	return nil, false
}

// Latest returns the last of the notes that superseded j, or j itself.
func (b *Book) Latest(ctx context.Context, j Judged) Judged {
	if last, ok := b.successor(j.Note); ok && last != j.Note {
		return b.Judge(ctx, last)
	}
	return j
}

// supersededBy reads the mark from either note, so that a crash between the
// two writes, or an edit of one file, leaves them in agreement.
func (b *Book) supersededBy(n *Note) string {
	if n.SupersededBy != "" {
		return n.SupersededBy
	}
	if by := b.replacedBy[n]; by != nil {
		return by.Name
	}
	return ""
}

// live reports whether the note is still meant to be believed.
func (b *Book) live(n *Note) bool {
	last, ok := b.successor(n)
	return !n.Dropped && (!ok || last == n)
}

// contradictions lists the live notes that contradict n or that n contradicts.
func (b *Book) contradictions(n *Note) []*Note {
	return slices.DeleteFunc(slices.Clone(b.contested[n]), func(other *Note) bool { return !b.live(other) })
}

// linked reports whether either note mentions the other.
func (b *Book) linked(x, y *Note) bool {
	names := func(from, to *Note) bool {
		return slices.ContainsFunc(from.Links, func(name string) bool { return b.Find(name) == to })
	}
	return slices.Contains(b.contested[x], y) || names(x, y) || names(y, x)
}
