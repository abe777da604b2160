package review

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/internal/app/transcript"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/redact"
)

const (
	maxPassages     = 4   // for each note
	passageBytes    = 600 // of one
	maxDamagedLines = 10  // named for each transcript
)

// passage is a piece of a transcript that bears on a note.
type passage struct {
	file  string
	line  int
	what  string // who spoke, or how a command ended
	text  string
	score int
}

// finder keeps the best passages for each doubt while transcripts stream by.
type finder struct {
	redactor *redact.Redactor
	byTerm   map[string][]*doubt
	bySource map[string][]*doubt // by the file's base name
	needs    map[*doubt]int
}

// sourceScore is what naming a note's source is worth, counted in words.
const sourceScore = 2

func newFinder(doubts []*doubt, redactor *redact.Redactor) *finder {
	f := &finder{redactor, map[string][]*doubt{}, map[string][]*doubt{}, map[*doubt]int{}}
	for _, d := range doubts {
		terms := list.SortedSet(wording.Terms(d.Summary))
		for _, term := range terms {
			f.byTerm[term] = append(f.byTerm[term], d)
		}
		for _, source := range d.Sources() {
			f.bySource[path.Base(source)] = append(f.bySource[path.Base(source)], d)
		}
		f.needs[d] = min(len(terms), 2+len(terms)/6)
	}
	return f
}

// read streams one transcript and returns what it had to skip.
func (f *finder) read(name string) (skipped []string, err error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("read transcript: %w", err)
	}
	defer file.Close()
	damaged := 0
	err = transcript.Read(file, func(e transcript.Event) {
		at := passage{file: name, line: e.Line, what: string(e.Kind)}
		switch e.Kind {
		case transcript.Damage:
			damaged++
			if damaged <= maxDamagedLines {
				skipped = append(skipped, fmt.Sprintf("%s: line %d %s", name, e.Line, e.Text))
			}
		case transcript.UserText, transcript.AgentText:
			f.offer(at, e.Text)
		case transcript.Edit:
			f.offer(at, strings.Join(e.Paths, "\n"))
		case transcript.Command:
			at.what += ", " + string(e.Ending)
			f.offer(at, "$ "+e.Text+"\n"+e.Output)
		}
	})
	if damaged > maxDamagedLines {
		skipped = append(skipped, fmt.Sprintf("%s: %d more lines were skipped", name, damaged-maxDamagedLines))
	}
	if err != nil {
		skipped = append(skipped, fmt.Sprintf("%s was skipped: %v", name, err))
	}
	return skipped, nil
}

// offer gives each doubt the piece of text that bears on it most. The whole
// text is redacted before it is cut, since half a secret is not recognised.
func (f *finder) offer(at passage, text string) {
	if len(f.needs) == 0 {
		return
	}
	found := f.best(at, text)
	if len(found) == 0 {
		return
	}
	if clean := f.redactor.String(text); clean != text {
		found = f.best(at, clean)
	}
	for d, p := range found {
		// Among equals the later one wins: it is likelier to be the correction.
		d.passages = slices.DeleteFunc(d.passages, func(old passage) bool { return old.text == p.text })
		p.text = strings.Clone(p.text)
		d.passages = slices.Insert(d.passages, 0, p)
		slices.SortStableFunc(d.passages, func(a, b passage) int { return cmp.Compare(b.score, a.score) })
		d.passages = list.First(d.passages, maxPassages)
	}
}

func (f *finder) best(at passage, text string) map[*doubt]passage {
	found, scores := map[*doubt]passage{}, map[*doubt]int{}
	for text != "" {
		at.text, text = cut(text)
		clear(scores)
		for _, term := range list.SortedSet(wording.Terms(at.text)) {
			for _, d := range f.byTerm[term] {
				scores[d]++
			}
		}
		for _, word := range list.SortedSet(strings.FieldsFunc(at.text, endsFileName)) {
			for _, d := range f.bySource[strings.TrimRight(word, ".")] {
				scores[d] += sourceScore
			}
		}
		for d, score := range scores {
			at.score = score
			if score >= f.needs[d] && score > found[d].score &&
				(len(d.passages) < maxPassages || score >= d.passages[maxPassages-1].score) {
				found[d] = at
			}
		}
	}
	return found
}

func endsFileName(r rune) bool { return r <= ' ' || strings.ContainsRune("/\\\"'`()[]<>,;:=*!?", r) }

// cut takes a passage off the front of text, at the end of a line, sentence or word.
func cut(text string) (piece, rest string) {
	if len(text) <= passageBytes {
		return strings.TrimSpace(text), ""
	}
	end := passageBytes
	for end > passageBytes-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	for _, boundary := range []string{"\n", ". ", " "} {
		if at := strings.LastIndex(text[:end], boundary); at > passageBytes/3 {
			end = at + len(boundary)
			break
		}
	}
	return strings.TrimSpace(text[:end]), text[end:]
}
