package notes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/claimpin/claimpin/internal/app/notes/markdown"
	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/internal/base/list"
)

// ImportOptions says what to import.
type ImportOptions struct {
	// Paths are absolute. Each is a Markdown file or a folder of them.
	Paths  []string
	DryRun bool
	// Agent is the coding agent at work, if any.
	Agent string
}

// ImportAction is what an import does about one lesson.
type ImportAction string

// The actions of an import.
const (
	ImportNew       ImportAction = "new"       // it becomes a note
	ImportEdited    ImportAction = "edited"    // it becomes a note that supersedes its earlier version
	ImportKnown     ImportAction = "known"     // it was imported before
	ImportDuplicate ImportAction = "duplicate" // a note says the same
	ImportRemoved   ImportAction = "removed"   // it has left its file; its note stays
)

// ImportedLesson is one lesson, and the note that has it.
type ImportedLesson struct {
	Action     ImportAction `json:"action"`
	ID         string       `json:"id"`
	Summary    string       `json:"summary"`
	From       string       `json:"from"`
	Quotes     []Quote      `json:"quotes,omitempty"`
	Supersedes []string     `json:"supersedes,omitempty"`
}

// Imported is the outcome of Import.
type Imported struct {
	DryRun  bool             `json:"dry_run"`
	Lessons []ImportedLesson `json:"lessons"`
	// Skipped says which files could not be read, and why.
	Skipped []string `json:"skipped"`
}

// Import makes a note of each lesson in files that are kept by other means, and
// pins the lines of the work tree that a lesson clearly names. It only reads
// those files. Repeating it adds what is new and replaces what was edited.
func (b *Book) Import(ctx context.Context, options ImportOptions) (Imported, error) {
	source, err := b.readLessons(options.Paths)
	if err != nil {
		return Imported{}, err
	}
	if !options.DryRun && len(source.lessons) > 0 {
		unlock, err := b.lock()
		if err != nil {
			return Imported{}, err
		}
		defer unlock()
	}
	plan := b.newImportPlan(ctx, source, b.author(ctx, options.Agent))
	result := Imported{DryRun: options.DryRun, Lessons: []ImportedLesson{}, Skipped: source.skipped}
	for _, lesson := range source.lessons {
		result.Lessons = append(result.Lessons, plan.place(lesson))
	}
	for _, n := range plan.removed {
		result.Lessons = append(result.Lessons, ImportedLesson{Action: ImportRemoved, ID: n.Name, Summary: n.Summary, From: n.ImportedFrom})
	}
	if len(b.notes)+len(plan.taken) > maxNotes {
		return result, errTooMany(b.dir)
	}
	if options.DryRun || len(plan.toSave) == 0 {
		return result, nil
	}
	return result, b.save(ctx, plan.toSave...)
}

// importPlan holds the lessons against the book's notes, one by one.
type importPlan struct {
	book   *Book
	author string
	quoter *quoter
	// byDigest has the notes that were imported before, and byText the live ones.
	byDigest, byText map[string]*Note
	// removed are the live notes whose lessons have left their files.
	removed []*Note
	// taken has the names of the new notes.
	taken  map[string]bool
	toSave []*Note
}

func (b *Book) newImportPlan(ctx context.Context, source *lessonReader, author string) *importPlan {
	plan := &importPlan{
		book: b, author: author, quoter: newQuoter(b.now(ctx), source.lessons, source.origins),
		byDigest: map[string]*Note{}, byText: map[string]*Note{}, taken: map[string]bool{},
	}
	inSource := map[string]bool{}
	for _, lesson := range source.lessons {
		inSource[lesson.ImportedDigest] = true
	}
	for _, n := range b.notes {
		// A lesson that a person retired stays so. One that only an import
		// replaced comes back when its file is changed back.
		next := b.find(b.successorName(n))
		if next == nil || next.ImportedFrom != n.ImportedFrom {
			plan.byDigest[n.ImportedDigest] = n
		}
		switch {
		case !b.live(n):
		case !inSource[n.ImportedDigest] && slices.Contains(source.origins, n.ImportedFrom):
			plan.removed = append(plan.removed, n)
		default:
			plan.byText[comparableText(n)] = n
		}
	}
	return plan
}

// place finds the note that has the lesson, or completes the lesson as a new note.
func (p *importPlan) place(n *Note) ImportedLesson {
	if known := p.byDigest[n.ImportedDigest]; known != nil {
		return ImportedLesson{Action: ImportKnown, ID: known.Name, Summary: known.Summary, From: n.ImportedFrom}
	}
	if same := p.byText[comparableText(n)]; same != nil {
		return ImportedLesson{Action: ImportDuplicate, ID: same.Name, Summary: same.Summary, From: n.ImportedFrom}
	}
	earlier := slices.IndexFunc(p.removed, func(old *Note) bool { return isEarlierVersion(old, n) })
	n.Name = p.freeName(cmp.Or(n.Name, slug(n.Summary)))
	n.FileName, n.Author, n.Created = n.Name+".md", cmp.Or(n.Author, p.author), time.Now()
	n.Quotes = p.quoter.quotesFor(n)
	if len(n.Quotes) > 0 {
		n.Commit = p.book.headCommit()
	}
	p.byText[comparableText(n)] = n
	p.toSave = append(p.toSave, n)
	action := ImportNew
	if earlier >= 0 {
		old := p.removed[earlier].clone()
		n.supersede(old)
		action = ImportEdited
		p.toSave, p.removed = append(p.toSave, old), slices.Delete(p.removed, earlier, earlier+1)
	}
	return ImportedLesson{Action: action, ID: n.Name, Summary: n.Summary, From: n.ImportedFrom, Quotes: n.Quotes, Supersedes: n.Supersedes}
}

// freeName numbers a name until no note has it, and marks it as taken.
func (p *importPlan) freeName(wanted string) string {
	name := wanted
	for number := 2; p.taken[key(name)] || p.book.Has(name); number++ {
		name = fmt.Sprint(wanted, "-", number)
	}
	p.taken[key(name)] = true
	return name
}

// comparableText is equal for notes that differ only in letter case, spacing and a
// last full stop. A looser test could lose a lesson; `note check` names those that are alike.
func comparableText(n *Note) string {
	return strings.ToLower(strings.TrimRight(n.Summary, ".") + "\n" + markdown.EvenSpace(n.Body))
}

// isEarlierVersion reports whether a note whose lesson has left its file was edited into next.
func isEarlierVersion(old, next *Note) bool {
	if old.ImportedFrom != next.ImportedFrom {
		return false
	}
	const numbering = "-0123456789"
	sameName := next.Name != "" && strings.TrimRight(old.Name, numbering) == strings.TrimRight(next.Name, numbering)
	return sameName || wording.Compare(wording.NewSentence(old.Summary), wording.NewSentence(next.Summary)) != wording.Unrelated
}

// slug makes a name of the first words of a summary that carry meaning.
func slug(summary string) string {
	words := strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(summary, "'", "")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	words = list.Filter(words, func(word string) bool { return !wording.Filler(word) })
	name := strings.Join(list.First(words, 5), "-")
	name = strings.TrimRight(strings.ToValidUTF8(name[:min(len(name), maxNameBytes/2)], ""), "-")
	if validName(name) != nil {
		return "lesson"
	}
	return name
}
