package ciformat

import (
	"fmt"
	"strings"

	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

// MaxCommentBytes keeps Markdown within what GitHub takes as a comment.
const MaxCommentBytes = 65000

// Markdown renders the report in at most limit bytes: the outcome, what blocks,
// what the reviewer should know, then the rest. It returns nothing where not
// even the outcome fits.
func Markdown(r *report.Report, limit int) []byte {
	var blocking, notes, rest []string
	for _, f := range findings(r) {
		if f.item.Blocks() {
			blocking = append(blocking, f.markdown())
		} else {
			rest = append(rest, f.markdown())
		}
	}
	for _, w := range r.Warnings {
		notes = append(notes, "- "+escape(oneLine(w.String(), maxLineBytes))+"\n")
	}

	const roomForOmission = 100
	out := []byte("## claimpin: " + strings.Replace(Conclusion(r), "The", "the", 1) + "\n")
	if len(out)+roomForOmission > limit {
		return nil
	}
	left := len(blocking) + len(notes) + len(rest)
	for _, section := range []struct {
		title   string
		entries []string
	}{{"Blocking", blocking}, {"For the reviewer", notes}, {"Not blocking", rest}} {
		heading := "\n### " + section.title + "\n\n"
		for _, entry := range section.entries {
			if len(out)+len(heading)+len(entry)+roomForOmission > limit {
				return fmt.Appendf(out, "\n%d more left out for size; `claimpin gate --json` lists all.\n", left)
			}
			out, heading = append(out, heading+entry...), ""
			left--
		}
	}
	return out
}

func (f *finding) markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "- **%s** %s %s", f.item.Verdict, f.item.Type, code(f.id))
	if f.text != "" {
		b.WriteString(": " + escape(f.text))
	}
	if run := f.item.Run; run != nil && f.item.Verdict.Passes() {
		fmt.Fprintf(&b, " (%s run", run.Trust)
		if run.Tests != nil {
			fmt.Fprintf(&b, ", %d passed", run.Tests.Passed)
		}
		b.WriteString(")")
	}
	b.WriteString("\n")
	if f.tests != "" {
		b.WriteString("  - " + escape(f.tests) + "\n")
	}
	for _, reason := range f.reasons {
		b.WriteString("  - " + escapeLine(reason) + "\n")
	}
	for _, w := range f.warnings {
		b.WriteString("  - warning, " + escape(w) + "\n")
	}
	if way := render.WayOut(escape(f.advice), code(f.fix)); way != "" {
		b.WriteString("  - fix: " + way + "\n")
	}
	return b.String()
}

// wordJoiner is invisible. It breaks up what the hosts turn into links after
// parsing, where a backslash no longer helps.
const wordJoiner = "&#8288;"

// escape makes one plain line literal, anywhere but at the start of a line.
func escape(s string) string {
	var b strings.Builder
	for i, r := range s {
		next := s[min(i+1, len(s)):]
		startsWord := next != "" && next[0] != ' '
		switch {
		case r == '@' && startsWord, r == ':' && startsWord, r == '.' && strings.EqualFold(s[max(i-3, 0):i], "www"):
			b.WriteString(string(r) + wordJoiner)
		case r == '#' && startsWord && next[0] >= '0' && next[0] <= '9':
			b.WriteString(`\#` + wordJoiner)
		default:
			b.WriteString(literal(r))
		}
	}
	return b.String()
}

// escapeLine is escape for the start of a line, where a heading, a list or a
// code block could open.
func escapeLine(s string) string {
	if s == "" || s[0] >= 'a' && s[0] <= 'z' {
		return escape(s)
	}
	return wordJoiner + escape(s)
}

func literal(r rune) string {
	switch r {
	case '<':
		return "&lt;"
	case '>':
		return "&gt;"
	case '&':
		return "&amp;"
	case '\\', '`', '*', '_', '[', ']', '(', ')', '{', '}', '|', '~', '$', '!':
		return `\` + string(r)
	}
	return string(r)
}

// code sets a name or a command as code, in a span that it cannot close.
func code(s string) string {
	if s == "" {
		return ""
	}
	if strings.TrimSpace(s) != "" && !strings.ContainsAny(s, "`<[") {
		return "`" + s + "`"
	}
	return "<code>" + escape(s) + "</code>"
}
