package spec

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/claimpin/claimpin/internal/base/list"
)

const (
	contextWords  = 3    // shown on each side of a change
	shownChanges  = 3    // the rest are counted
	quoteLength   = 160  // characters
	excerptLength = 4000 // characters
)

// Change says in one line of bounded length how a pin's words differ, as in
// `"at most twice" is now "at most once"`. It is empty if they are equal.
func Change(old, now string) string {
	if old == now {
		return ""
	}
	before, after := splitWords(old), splitWords(now)
	// Edits whose contexts would overlap are told as one.
	edits := diffWords(before, after, contextWords)
	if len(edits) == 0 {
		return spacingChange(old, now)
	}
	var parts []string
	for _, e := range list.First(edits, shownChanges) {
		parts = append(parts, e.describe(before, after))
	}
	if more := len(edits) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, "; ")
}

// wording is a text with the place of each word. The end of a line counts as a
// word, and so does each character of a script without spaces.
type wording struct {
	text  string
	words []Span
}

func splitWords(text string) wording {
	w := wording{text: text + "\n"}
	open := false
	for i, r := range w.text {
		alone := r == '\n' || unspaced(r)
		if open {
			w.words[len(w.words)-1].To = i
		}
		switch {
		case alone:
			w.words, open = append(w.words, Span{i, i + len(string(r))}), false
		case unicode.IsSpace(r):
			open = false
		case !open:
			w.words, open = append(w.words, Span{From: i}), true
		}
	}
	return w
}

func (w wording) word(i int) string { return w.text[w.words[i].From:w.words[i].To] }

func (w wording) breakAt(i int) bool { return i < 0 || i >= len(w.words) || w.word(i) == "\n" }

// quote returns the words in s and a few around them from the same lines.
func (w wording) quote(s Span) string {
	for n := 0; n < contextWords && !w.breakAt(s.From-1); n++ {
		s.From--
	}
	for n := 0; n < contextWords && !w.breakAt(s.To) && (s.To == s.From || !w.breakAt(s.To-1)); n++ {
		s.To++
	}
	if s.From == s.To {
		return `""`
	}
	return Quote(w.text[w.words[s.From].From:w.words[s.To-1].To])
}

// Quote puts a text into one line of bounded length, in quotation marks.
func Quote(text string) string {
	text = strings.ReplaceAll(strings.Trim(text, "\n"), "\n", " / ")
	return `"` + shorten(collapse(text), quoteLength) + `"`
}

// wholeLines returns s if it consists of whole lines, allowing for a line end
// that the diff put first rather than last.
func (w wording) wholeLines(s Span) (Span, bool) {
	if w.breakAt(s.From) && w.breakAt(s.To) && s.To < len(w.words) {
		return Span{s.From + 1, s.To + 1}, true
	}
	return s, w.breakAt(s.From-1) && w.breakAt(s.To-1)
}

// edit replaces a span of the old words by a span of the new.
type edit struct{ old, now Span }

func (e edit) describe(before, after wording) string {
	if lines, ok := after.wholeLines(e.now); ok && e.old.From == e.old.To {
		return after.quote(lines) + " was added"
	}
	if lines, ok := before.wholeLines(e.old); ok && e.now.From == e.now.To {
		return before.quote(lines) + " was removed"
	}
	return before.quote(e.old) + " is now " + after.quote(e.now)
}

// diffWords returns the edits, joining those with at most gap words between them.
func diffWords(before, after wording, gap int) []edit {
	// The library compares characters, so each distinct word becomes one.
	const firstCode = 0xe000 // above the surrogates
	codes := map[string]rune{}
	encode := func(w wording) []rune {
		runes := make([]rune, len(w.words))
		for i := range runes {
			if _, ok := codes[w.word(i)]; !ok {
				codes[w.word(i)] = min(firstCode+rune(len(codes)), unicode.MaxRune)
			}
			runes[i] = codes[w.word(i)]
		}
		return runes
	}
	var edits []edit
	i, j := 0, 0
	for _, d := range diffmatchpatch.New().DiffMainRunes(encode(before), encode(after), false) {
		n := len([]rune(d.Text))
		if d.Type == diffmatchpatch.DiffEqual {
			i, j = i+n, j+n
			continue
		}
		if len(edits) == 0 || i-edits[len(edits)-1].old.To > gap {
			edits = append(edits, edit{Span{i, i}, Span{j, j}})
		}
		if d.Type == diffmatchpatch.DiffDelete {
			i += n
		} else {
			j += n
		}
		last := &edits[len(edits)-1]
		last.old.To, last.now.To = i, j
	}
	for k := range edits {
		edits[k].alignToLines(before, after)
	}
	return edits
}

// alignToLines slides a pure insertion or deletion back to the start of a line.
// A diff is free to begin a new bullet after the "-" that it shares with the next.
func (e *edit) alignToLines(before, after wording) {
	w, moved := after, e.now
	if e.now.From == e.now.To {
		w, moved = before, e.old
	} else if e.old.From != e.old.To {
		return
	}
	for n := 0; n <= min(e.old.From, e.now.From); n++ {
		if w.breakAt(moved.From-n-1) && w.breakAt(moved.To-n-1) {
			e.old, e.now = Span{e.old.From - n, e.old.To - n}, Span{e.now.From - n, e.now.To - n}
			return
		}
		if moved.From-n == 0 || w.word(moved.From-n-1) != w.word(moved.To-n-1) {
			return
		}
	}
}

// spacingChange describes texts with the same words. Spacing is left in a pin
// only where it has meaning: in code, and as the nesting of lists.
func spacingChange(old, now string) string {
	before := strings.Split(old, "\n")
	for i, l := range strings.Split(now, "\n") {
		if i >= len(before) || l != before[i] {
			return `the spacing or indentation of "` + shorten(collapse(l), quoteLength) + `" changed`
		}
	}
	return "the spacing changed"
}

// Excerpts shortens two long pins to the lines around their differences, so
// that a report can carry both. Short ones are returned as they are.
func Excerpts(old, now string) (string, string) {
	const contextLines = 3
	if max(len(old), len(now)) <= excerptLength {
		return old, now
	}
	before, after := strings.Split(old, "\n"), strings.Split(now, "\n")
	shortest := min(len(before), len(after))
	head, tail := 0, 0
	for head < shortest && before[head] == after[head] {
		head++
	}
	for head+tail < shortest && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	head, tail = max(0, head-contextLines), max(0, tail-contextLines)
	excerpt := func(lines []string) string { return Excerpt(strings.Join(lines[head:len(lines)-tail], "\n")) }
	return excerpt(before), excerpt(after)
}

// Excerpt cuts the middle out of a pin that is too long for a report.
func Excerpt(pin string) string { return shorten(pin, excerptLength) }
