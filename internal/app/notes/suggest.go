package notes

import (
	"cmp"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/claimpin/claimpin/internal/app/notes/mention"
	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/report"
)

const (
	maxSuggestedQuotes = 3 // for each file
	maxSuggestedBytes  = 200
)

// Suggestion is the lines that a note could quote instead of pinning whole files.
type Suggestion struct {
	Quotes []Quote `json:"quotes"`
	// Command makes the exchange, in the directory where the note was typed.
	Command report.Command `json:"command"`
}

// suggest returns nil where no line stands out.
func suggest(p *present, n *Note, paths Resolver) *Suggestion {
	s := &Suggestion{Command: report.Claimpin("note", "add", n.Name, "--update")}
	here, _ := paths.Path(".")
	for _, file := range n.Files {
		typed, err := filepath.Rel(here, file.Path)
		if err != nil || strings.Contains(typed, "=") { // --quote could not name it
			continue
		}
		lines := cluesOf(n.Summary+"\n"+n.Body).linesIn(p.root, file.Path)
		if len(lines) > 0 {
			s.Command = append(s.Command, "--unpin", filepath.ToSlash(typed))
		}
		for _, line := range lines {
			s.Quotes = append(s.Quotes, line.Quote)
			s.Command = append(s.Command, "--quote", filepath.ToSlash(typed)+"="+line.Text)
		}
	}
	if len(s.Quotes) == 0 {
		return nil
	}
	return s
}

// clueKind says what a lesson has in common with a line. Its value is its weight.
type clueKind int

const (
	wordClue   clueKind = 1
	numberClue clueKind = 2
	nameClue   clueKind = 4 // an identifier, a flag, or anything in backticks
)

type clue struct {
	kind clueKind
	text string
}

// clues are what a lesson offers to find its lines by.
type clues []clue

var (
	// codeName matches snake_case, camelCase, a.dotted.name, a --flag and an ACRONYM.
	codeName = memo.Regexp(`--[a-z][\w-]+|\b(?:\w*[A-Za-z]_\w+|[A-Za-z]*[a-z][A-Z]\w+|[A-Za-z]\w+(?:\.[A-Za-z]\w+)+|[A-Z]{3,})\b`)
	// number matches the 30 of "30s", and not the 256 of "sha256".
	number = memo.Regexp(`\b\d+(?:\.\d+)*`)
)

func cluesOf(lesson string) (found clues) {
	add := func(kind clueKind, texts ...string) {
		for _, text := range texts {
			found = append(found, clue{kind, text})
		}
	}
	mention.Spans(lesson, func(span string, style mention.Style) {
		if (style == mention.Code || style == mention.Block) && len(evenSpace(span)) > 2 {
			add(nameClue, evenSpace(span))
		}
	})
	add(nameClue, codeName().FindAllString(lesson, -1)...)
	add(numberClue, number().FindAllString(lineNumber().ReplaceAllString(lesson, "$1"), -1)...)
	spelled := wording.Terms("twice two three four five six seven eight nine ten")
	for _, term := range wording.Terms(lesson) {
		if at := slices.Index(spelled, term); at >= 0 {
			add(numberClue, strconv.Itoa(max(2, at+1)))
		} else if len(term) > 2 && !number().MatchString(term) {
			add(wordClue, term)
		}
	}
	return list.Distinct(found)
}

// lineNumber matches the end of "retry.go:12", whose number is no fact.
var lineNumber = memo.Regexp(`(\.[a-z]+)(?::|#L)\d+(?:-L?\d+)?`)

func (c clues) has(kind clueKind) bool {
	return slices.ContainsFunc(c, func(x clue) bool { return x.kind == kind })
}

// sourceLine is a line of a file, with the clues that it has.
type sourceLine struct {
	Quote
	shared clues
	score  float64
}

// certain reports whether the line has enough in common with the lesson to be pinned unseen.
func (l sourceLine) certain() bool {
	return l.shared.has(nameClue) || l.shared.has(numberClue) && l.shared.has(wordClue)
}

// linesIn returns the few lines of a file that bear most on the lesson. Each
// after the first adds a name or a number.
func (c clues) linesIn(root, file string) (chosen []sourceLine) {
	lines := c.match(root, file)
	// A line with another number than the lesson's may well be what made it wrong.
	disagrees := func(l sourceLine) bool {
		return c.has(numberClue) && !l.shared.has(numberClue) && number().MatchString(l.Text)
	}
	agrees := func(l sourceLine) bool { return l.shared.has(numberClue) && len(l.shared) > 1 }
	if slices.ContainsFunc(lines, func(l sourceLine) bool { return l.certain() && disagrees(l) }) && !slices.ContainsFunc(lines, agrees) {
		return nil
	}
	redactor := redact.New(os.Environ())
	var covered clues
	for _, line := range lines {
		adds := slices.ContainsFunc(line.shared, func(x clue) bool { return x.kind != wordClue && !slices.Contains(covered, x) })
		worthIt := adds && line.certain() && line.score >= 2 || len(chosen) == 0 && line.score >= 1.5
		if worthIt && len(chosen) < maxSuggestedQuotes && !disagrees(line) && redactor.Prose(line.Text) == line.Text {
			chosen, covered = append(chosen, line), append(covered, line.shared...)
		}
	}
	return chosen
}

// match returns the lines of a file that have any clue, best first. A clue
// counts for less the more lines have it, and a comment for less than code.
func (c clues) match(root, file string) (lines []sourceLine) {
	text, _ := readSource(root, file) // what is not text has no line to quote
	holders := map[clue]int{}
	for line := range strings.Lines(text) {
		line = evenSpace(line)
		if len(line) > maxSuggestedBytes {
			continue
		}
		terms, numbers := wording.Terms(line), number().FindAllString(line, -1)
		shared := list.Filter(c, func(x clue) bool {
			switch x.kind {
			case nameClue:
				return x.text != file && x.text != path.Base(file) && containsWhole(line, x.text)
			case numberClue:
				return slices.Contains(numbers, x.text)
			default:
				return slices.Contains(terms, x.text)
			}
		})
		for _, x := range shared {
			holders[x]++
		}
		if len(shared) > 0 {
			lines = append(lines, sourceLine{Quote: Quote{file, line}, shared: shared})
		}
	}
	for at, line := range lines {
		for _, x := range line.shared {
			lines[at].score += float64(x.kind) / math.Sqrt(float64(holders[x]))
		}
		if slices.ContainsFunc([]string{"//", "# ", "/*", "* ", "-- "}, func(mark string) bool { return strings.HasPrefix(line.Text, mark) }) {
			lines[at].score /= 2
		}
	}
	slices.SortStableFunc(lines, func(x, y sourceLine) int { return cmp.Compare(y.score, x.score) })
	return lines
}
