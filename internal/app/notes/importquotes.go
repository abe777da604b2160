package notes

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"

	"github.com/claimpin/claimpin/internal/app/notes/mention"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/tree/git"
)

const (
	// maxImportedQuotes is low, since nobody chose the quotes and each may raise an alarm.
	maxImportedQuotes = 2
	// maxHolders is how many files may have a name that still points at one line.
	maxHolders = 3
)

// proposeQuotes pins the lines that each note clearly names: in the files that
// it mentions or, failing that, in those that have a name from it. The files
// that the lessons came from prove nothing, so they are left out.
func proposeQuotes(ctx context.Context, p *present, notes []*Note, imported []string) {
	all, _ := list.Convert(notes, func(n *Note) (clues, error) { return cluesOf(p, n), nil })
	holders := filesWithNames(ctx, p.root, slices.Concat(all...))
	for at, n := range notes {
		linesOf := func(files []string) (lines []sourceLine) {
			for _, file := range list.Distinct(files) {
				found := list.Filter(all[at].linesIn(p.root, file), sourceLine.certain)
				if len(found) > 0 && !slices.Contains(imported, filepath.Join(p.root, filepath.FromSlash(file))) && !isIgnored(ctx, p.root, file) {
					lines = append(lines, found...)
				}
			}
			slices.SortStableFunc(lines, func(x, y sourceLine) int { return cmp.Compare(y.score, x.score) })
			return lines
		}
		var mentioned, naming []string
		for _, word := range mention.Find(n.Summary + "\n" + n.Body) {
			if file, presence := p.mentions.Look(word); presence == mention.Present {
				mentioned = append(mentioned, file)
			}
		}
		for _, c := range all[at] {
			if files := holders[c.text]; len(files) <= maxHolders && len(mentioned) == 0 {
				naming = append(naming, files...)
			}
		}
		for _, line := range slices.Concat(list.First(linesOf(mentioned), maxImportedQuotes), list.First(linesOf(naming), 1)) {
			if line.holds(p) {
				n.Quotes = append(n.Quotes, line.Quote)
			}
		}
	}
}

// filesWithNames finds the tracked files, other than prose, that have each of
// the names that can hardly be an ordinary word.
func filesWithNames(ctx context.Context, root string, all clues) map[string][]string {
	var names []string
	for _, c := range all {
		if c.kind == nameClue && len(c.text) >= 6 && identifier().MatchString(c.text) {
			names = append(names, c.text)
		}
	}
	holders := map[string][]string{}
	if len(names) == 0 {
		return holders
	}
	grep := git.Command(ctx, root, "grep", "-I", "-F", "-w", "-o", "-z", "--no-color", "--no-line-number", "--no-column", "-f", "-", "--", ":!.claimpin")
	grep.Stdin = strings.NewReader(strings.Join(list.Distinct(names), "\n") + "\n")
	out, _ := git.Run(grep) // it fails where nothing is found, and outside a repository
	for line := range strings.Lines(string(out)) {
		file, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\x00")
		if !isDocument(file) && len(holders[name]) <= maxHolders {
			holders[name] = with(holders[name], file)
		}
	}
	return holders
}

// identifier matches a name with an underscore, or with a capital inside.
var identifier = memo.Regexp(`^\w*(?:[A-Za-z]_|[a-z][A-Z])\w+$`)

// isIgnored reports whether git ignores a file, whose lines must then not get into a note.
func isIgnored(ctx context.Context, root, file string) bool {
	_, err := git.Output(ctx, root, "check-ignore", "-q", "--", file)
	return err == nil
}
