package notes

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/app/notes/markdown"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/report"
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
	clues := cluesOf(p, n)
	for _, file := range n.Files {
		typed, err := filepath.Rel(here, file.Path)
		if err != nil || strings.Contains(typed, "=") { // --quote could not name it
			continue
		}
		lines := clues.linesIn(p.root, file.Path)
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

const (
	// maxImportedQuotes is low, since nobody chose the quotes and each may raise an alarm.
	maxImportedQuotes = 2
	// maxHolders is how many files may have an identifier that still points at one line.
	maxHolders = 3
)

// quoter chooses the quotes of imported lessons.
type quoter struct {
	*present
	// origins are the files that the lessons came from, which prove nothing.
	origins []string
	// holders lists the tracked files, other than prose, that have each identifier of the lessons.
	holders map[string][]string
}

// identifier matches a name with an underscore, or with a capital inside.
var identifier = memo.Regexp(`^\w*(?:[A-Za-z]_|[a-z][A-Z])\w+$`)

func newQuoter(p *present, lessons []*Note, origins []string) *quoter {
	q := &quoter{p, origins, map[string][]string{}}
	var names []string
	for _, n := range lessons {
		for _, c := range cluesOf(p, n) {
			if c.kind == nameClue && len(c.text) >= 6 && identifier().MatchString(c.text) {
				names = append(names, c.text)
			}
		}
	}
	if len(names) == 0 {
		return q
	}
	grep := git.Command(p.ctx, p.root, "grep", "-I", "-F", "-w", "-o", "-z", "--no-color", "--no-line-number", "--no-column", "-f", "-", "--", ":!.claimpin")
	grep.Stdin = strings.NewReader(strings.Join(list.Distinct(names), "\n") + "\n")
	out, _ := git.Run(grep) // it fails where nothing is found, and outside a repository
	for line := range strings.Lines(string(out)) {
		file, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\x00")
		if !isDocument(file) && len(q.holders[name]) <= maxHolders {
			q.holders[name] = appendNew(q.holders[name], file)
		}
	}
	return q
}

// quotesFor returns the lines that a lesson clearly names: in the files that it
// mentions or, if it mentions none, in those that have one of its identifiers.
func (q *quoter) quotesFor(n *Note) []Quote {
	clues := cluesOf(q.present, n)
	var files []string
	for _, word := range markdown.Paths(n.Summary + "\n" + n.Body) {
		if file, presence := q.mentions.look(word); presence == exists {
			files = append(files, file)
		}
	}
	if len(files) > 0 {
		return q.bestLines(clues, files, maxImportedQuotes)
	}
	for _, c := range clues {
		if holders := q.holders[c.text]; len(holders) <= maxHolders {
			files = append(files, holders...)
		}
	}
	return q.bestLines(clues, files, 1)
}

// bestLines takes none from a file that git ignores, since notes are committed.
func (q *quoter) bestLines(c clues, files []string, most int) (quotes []Quote) {
	var lines []sourceLine
	for _, file := range list.Distinct(files) {
		found := list.Filter(c.linesIn(q.root, file), sourceLine.certain)
		if len(found) > 0 && !slices.Contains(q.origins, file) && !q.ignores(file) {
			lines = append(lines, found...)
		}
	}
	slices.SortStableFunc(lines, bestFirst)
	for _, line := range list.First(lines, most) {
		quotes = append(quotes, line.Quote)
	}
	return quotes
}
