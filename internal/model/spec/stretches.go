package spec

import "strings"

// Stretch is some text that two wordings share, and the edit that follows it.
type Stretch struct{ Kept, Removed, Added string }

// Stretches compares two wordings word by word. Kept and Added, joined in
// order, give the new one. Where only the spacing differs, all of it is replaced.
func Stretches(old, now string) []Stretch {
	if old == now {
		return []Stretch{{Kept: now}}
	}
	before, after := splitWords(old), splitWords(now)
	edits := diffWords(before, after, 1)
	if len(edits) == 0 || old == "" || now == "" {
		return []Stretch{{Removed: old, Added: now}}
	}
	var stretches []Stretch
	done := 0
	for _, e := range edits {
		removed, added := before.bytes(e.old), after.bytes(e.now)
		added.From = max(added.From, done) // an edit may have been moved back to the start of its line
		added.To = max(added.To, added.From)
		s := Stretch{Kept: now[done:added.From], Removed: old[removed.From:removed.To], Added: now[added.From:added.To]}
		if s.Added == "" && !strings.HasSuffix(s.Removed, "\n") {
			s.Removed += " "
		}
		stretches, done = append(stretches, s), added.To
	}
	return append(stretches, Stretch{Kept: now[done:]})
}

// bytes returns where some words lie in the text, without the line end that
// splitWords adds. An empty span lies at the start of the next word.
func (w wording) bytes(words Span) Span {
	end := len(w.text) - 1
	if words.From == len(w.words) {
		return Span{end, end}
	}
	from := w.words[words.From].From
	if words.From == words.To {
		return Span{from, from}
	}
	return Span{from, min(end, w.words[words.To-1].To)}
}
