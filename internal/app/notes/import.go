package notes

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/redact"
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
func (b *Book) Import(ctx context.Context, options ImportOptions) (result Imported, err error) {
	reader := &lessonReader{book: b, redactor: redact.New(os.Environ()), skipped: []string{}}
	for _, name := range options.Paths {
		if err := reader.readPath(name); err != nil {
			return Imported{}, err
		}
	}
	result = Imported{DryRun: options.DryRun, Lessons: []ImportedLesson{}, Skipped: reader.skipped}
	run := func() error {
		plan := b.planImport(reader)
		if len(b.notes)+len(plan.fresh) > MaxNotes {
			return errTooMany(b.dir)
		}
		proposeQuotes(ctx, b.now(ctx), plan.fresh, reader.files)
		for _, step := range plan.steps {
			n := step.note
			lesson := ImportedLesson{Action: step.action, ID: n.Name, Summary: n.Summary, From: step.from}
			if step.action == ImportNew || step.action == ImportEdited {
				lesson.Quotes, lesson.Supersedes = n.Quotes, n.Supersedes
			}
			result.Lessons = append(result.Lessons, lesson)
		}
		if options.DryRun || len(plan.fresh) == 0 {
			return nil
		}
		return b.write(ctx, b.importRevisions(plan.fresh, b.author(ctx, options.Agent))...)
	}
	if options.DryRun || len(reader.notes) == 0 {
		err = run()
	} else {
		err = b.locked(run)
	}
	return result, err
}

type importStep struct {
	action ImportAction
	note   *Note
	from   string
}

type importPlan struct {
	steps []importStep
	// fresh are the notes to write.
	fresh []*Note
}

// planImport names the new lessons, and finds the notes of the others.
func (b *Book) planImport(reader *lessonReader) (plan importPlan) {
	inSource := map[string]bool{}
	for _, n := range reader.notes {
		inSource[n.ImportedDigest] = true
	}
	origins, _ := list.Convert(reader.files, func(file string) (string, error) { return reader.origin(file), nil })
	byDigest, byText, taken := map[string]*Note{}, map[string]*Note{}, map[string]bool{}
	var removed []*Note
	for _, n := range b.notes {
		// A lesson that a person retired stays so. One that only an import
		// replaced comes back when its file is changed back.
		if next := b.Find(b.supersededBy(n)); next == nil || next.ImportedFrom != n.ImportedFrom {
			byDigest[n.ImportedDigest] = n
		}
		switch {
		case !b.live(n):
		case !inSource[n.ImportedDigest] && slices.Contains(origins, n.ImportedFrom):
			removed = append(removed, n)
		default:
			byText[sameText(n)] = n
		}
	}
	for _, n := range reader.notes {
		step := importStep{ImportNew, n, n.ImportedFrom}
		switch {
		case byDigest[n.ImportedDigest] != nil:
			step.action, step.note = ImportKnown, byDigest[n.ImportedDigest]
		case byText[sameText(n)] != nil:
			step.action, step.note = ImportDuplicate, byText[sameText(n)]
		default:
			if at := slices.IndexFunc(removed, func(old *Note) bool { return isEarlierVersion(old, n) }); at >= 0 {
				step.action, n.Supersedes = ImportEdited, []string{removed[at].Name}
				removed = slices.Delete(removed, at, at+1)
			}
			n.Name = b.freeName(cmp.Or(n.Name, slug(n.Summary)), taken)
			n.FileName = n.Name + ".md"
			byText[sameText(n)], plan.fresh = n, append(plan.fresh, n)
		}
		plan.steps = append(plan.steps, step)
	}
	for _, n := range removed {
		plan.steps = append(plan.steps, importStep{ImportRemoved, n, n.ImportedFrom})
	}
	return plan
}

// sameText is equal for notes that differ only in letter case, spacing and a
// last full stop. A looser test could lose a lesson; `note check` names those that are alike.
func sameText(n *Note) string {
	return strings.ToLower(strings.TrimRight(n.Summary, ".") + "\n" + evenSpace(n.Body))
}

// isEarlierVersion reports whether a note whose lesson has left its file was edited into next.
func isEarlierVersion(old, next *Note) bool {
	sameName := next.Name != "" && strings.TrimRight(old.Name, "-0123456789") == strings.TrimRight(next.Name, "-0123456789")
	alike := wording.Compare(wording.NewSentence(old.Summary), wording.NewSentence(next.Summary)) != wording.Unrelated
	return old.ImportedFrom == next.ImportedFrom && (sameName || alike)
}

// slug makes a name of the first words of a summary that carry meaning.
func slug(summary string) string {
	words := strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(summary, "'", "")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	words = list.Filter(words, func(word string) bool { return !wording.Filler(word) })
	name := []rune(strings.Join(list.First(words, 5), "-"))
	for len(string(name)) > maxNameBytes/2 {
		name = name[:len(name)-1]
	}
	if validName(string(name)) != nil {
		return "lesson"
	}
	return strings.TrimRight(string(name), "-")
}

// freeName numbers a name until no note has it, and marks it as taken.
func (b *Book) freeName(wanted string, taken map[string]bool) string {
	name := wanted
	for number := 2; taken[key(name)] || b.Has(name); number++ {
		name = fmt.Sprint(wanted, "-", number)
	}
	taken[key(name)] = true
	return name
}

func (b *Book) importRevisions(fresh []*Note, author string) (revisions []revision) {
	now := time.Now()
	for _, n := range fresh {
		changes := []change{
			{"summary", text(n.Summary)}, {"kind", text(string(n.Kind))}, {"author", text(cmp.Or(n.Author, oneLine(author)))},
			{"created", timestamp(now)}, {"expires", timestamp(n.Expires)},
			{"imported_from", text(n.ImportedFrom)}, {"imported_digest", text(n.ImportedDigest)}, {"supersedes", texts(n.Supersedes)},
		}
		revisions = append(revisions, revision{n, n.Body, append(changes, b.pinChanges(n, len(n.Quotes) > 0)...)})
		for _, name := range n.Supersedes {
			old := b.Find(name)
			revisions = append(revisions, revision{old, old.Body, markSuperseded(n.Name)})
		}
	}
	return revisions
}
