package notes

import (
	"cmp"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/claimpin/claimpin/internal/app/notes/markdown"
	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/base/redact"
)

// This file finds the lines of a source that a lesson is about. Each name,
// number and word of the lesson is a clue.

const (
	maxLinesPerFile = 3
	maxLineBytes    = 200
	// The least score of the best line, and of each further one.
	minFirstScore, minFurtherScore = 1.5, 2
)

// clueKind says what a lesson has in common with a line. Its value is its weight.
type clueKind int

const (
	wordClue   clueKind = 1
	numberClue clueKind = 2
	nameClue   clueKind = 4 // an identifier, a flag, or code in backticks
)

type clue struct {
	kind clueKind
	text string
}

// clues are what a lesson offers to find its lines by.
type clues []clue

var (
	// codeName matches snake_case, camelCase, a.dotted.name and a --flag.
	codeName = memo.Regexp(`--[a-z][\w-]+|\b(?:\w*[A-Za-z]_\w+|[a-z]{2,}[A-Z]\w+|[A-Za-z]\w+(?:\.[A-Za-z]\w+)+)\b`)
	// plainWord matches a word that backticks do not make a name.
	plainWord = memo.Regexp(`^(?:\p{Lu}?\p{Ll}*|.{0,2})$`)
	// number matches the 30 of "30s", and not the 256 of "sha256".
	number = memo.Regexp(`\b\d+(?:\.\d+)*`)
	// noFact matches numbers that state nothing: that of a step, and the line in "retry.go:12".
	noFact = memo.Regexp(`(?m)^\s*\d+[.)] |\.[a-z]+(?::|#L)\d+(?:-L?\d+)?`)
)

// cluesOf collects a note's clues. The name of a file says where to look, not for what.
func cluesOf(p *present, n *Note) (found clues) {
	lesson := n.Summary + "\n" + n.Body
	names := codeName().FindAllString(lesson, -1)
	markdown.Spans(lesson, func(span string, style markdown.Style) {
		if style == markdown.Code || style == markdown.Block {
			names = append(names, markdown.EvenSpace(span))
		}
	})
	for _, name := range names {
		if !plainWord().MatchString(name) && p.mentions.present()[strings.TrimSuffix(name, "/")] == "" {
			found = append(found, clue{nameClue, name})
		}
	}
	for _, digits := range number().FindAllString(noFact().ReplaceAllString(lesson, " "), -1) {
		found = append(found, clue{numberClue, digits})
	}
	spelled := wording.Terms("twice two three four five six seven eight nine ten")
	for _, term := range wording.Terms(lesson) {
		if at := slices.Index(spelled, term); at >= 0 {
			found = append(found, clue{numberClue, strconv.Itoa(max(2, at+1))})
		} else if len(term) > 2 && !number().MatchString(term) {
			found = append(found, clue{wordClue, term})
		}
	}
	return list.Distinct(found)
}

func (c clues) has(kind clueKind) bool {
	return slices.ContainsFunc(c, func(x clue) bool { return x.kind == kind })
}

// sourceLine is a line of a file, with the clues that it has.
type sourceLine struct {
	Quote
	shared clues
	score  float64
}

// certain reports whether the line has enough in common with the lesson to be
// pinned unseen. Prose names many things in passing, so it must share a number.
func (l sourceLine) certain() bool {
	return l.agrees() || l.shared.has(nameClue) && !l.isProse()
}

// agrees reports whether the line has a number of the lesson, and more than that.
func (l sourceLine) agrees() bool { return l.shared.has(numberClue) && len(l.shared) > 1 }

// isProse reports whether the line is a comment, or part of a document.
func (l sourceLine) isProse() bool {
	startsWith := func(mark string) bool { return strings.HasPrefix(l.Text, mark) }
	return isDocument(l.Source) || slices.ContainsFunc([]string{"//", "# ", "/*", "* ", "-- "}, startsWith)
}

func isDocument(file string) bool {
	return slices.Contains([]string{".md", ".mdx", ".rst", ".adoc"}, path.Ext(file))
}

// linesIn returns the few lines of a file that bear most on the lesson. Each
// after the first adds a name or a number.
func (c clues) linesIn(root, file string) (chosen []sourceLine) {
	lines := c.match(root, file)
	// A line with another number than the lesson's may well be what made it wrong.
	disagrees := func(l sourceLine) bool {
		return c.has(numberClue) && !l.shared.has(numberClue) && number().MatchString(l.Text)
	}
	if slices.ContainsFunc(lines, func(l sourceLine) bool { return l.certain() && disagrees(l) }) && !slices.ContainsFunc(lines, sourceLine.agrees) {
		return nil
	}
	redactor := redact.New(os.Environ())
	var covered clues
	for _, line := range lines {
		adds := slices.ContainsFunc(line.shared, func(x clue) bool { return x.kind != wordClue && !slices.Contains(covered, x) })
		worthIt := adds && line.certain() && line.score >= minFurtherScore || len(chosen) == 0 && line.score >= minFirstScore
		if worthIt && len(chosen) < maxLinesPerFile && !disagrees(line) && redactor.Prose(line.Text) == line.Text {
			chosen, covered = append(chosen, line), append(covered, line.shared...)
		}
	}
	return chosen
}

// match returns the lines of a file that have any clue, best first. A clue
// counts for less the more lines have it, and prose for less than code.
func (c clues) match(root, file string) (lines []sourceLine) {
	text, _ := readSource(root, file) // what is not text has no line to quote
	holders := map[clue]int{}
	for line := range strings.Lines(text) {
		line = markdown.EvenSpace(line)
		if len(line) > maxLineBytes {
			continue
		}
		terms, numbers := wording.Terms(line), number().FindAllString(line, -1)
		shared := list.Filter(c, func(x clue) bool {
			switch x.kind {
			case nameClue:
				return containsWhole(line, x.text)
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
		if line.isProse() {
			lines[at].score /= 2
		}
	}
	slices.SortStableFunc(lines, bestFirst)
	return lines
}

func bestFirst(x, y sourceLine) int { return cmp.Compare(y.score, x.score) }
