// Package notes keeps lessons that outlive a task: one Markdown file each,
// whose front matter pins the sources that the lesson rests on. It judges them
// with the pins, verdicts and report that claims have.
//
// A Note is one file, and a Book is the notes of one folder. The book compares
// a note with the present work tree, which gives a Judged. To edit a note, it
// changes the fields of a clone and saves that.
package notes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/claimpin/claimpin/internal/app/notes/markdown"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/pin"
)

// Dir is where a project keeps its notes, relative to its root.
const Dir = ".claimpin/notes"

// Limits on what is read. Each is far above real use.
const (
	MaxNoteBytes    = 256 << 10
	maxNotes        = 20_000
	maxSummaryRunes = 300
	maxSourceBytes  = 32 << 20 // of a file that is quoted
	maxNameBytes    = 100
	maxKindBytes    = 30
	maxAuthorBytes  = 100
	maxDepth        = 8 // of folders
)

// Kind says how far a note's author could know it.
type Kind string

// The kinds of note. A folder that another program keeps may use others.
const (
	Observation    Kind = "observation"
	Interpretation Kind = "interpretation"
	Guess          Kind = "guess"
	Correction     Kind = "correction"
)

// Kinds lists the kinds that a new note may have.
func Kinds() []Kind { return []Kind{Observation, Interpretation, Guess, Correction} }

// parseKind reads one of Kinds, in any letter case.
func parseKind(s string) (Kind, error) {
	kind := Kind(strings.ToLower(strings.TrimSpace(s)))
	if !slices.Contains(Kinds(), kind) {
		return "", hint.Wrap(fmt.Errorf("%q is not a kind of note", s), "use observation, interpretation, guess or correction")
	}
	return kind, nil
}

// Note is one lesson.
type Note struct {
	// Name is FileName without ".md".
	Name string
	// FileName is the path in the folder, as spelled there.
	FileName string
	// Title is another name by which links may reach the note.
	Title   string
	Summary string
	// Heading says that the summary is only a title, which may state nothing.
	Heading bool
	Body    string
	// TextDigest changes when the summary or the body does.
	TextDigest string
	Kind       Kind

	Author, RewrittenBy string
	// These times are zero where the file does not say. Updated is the last
	// rewrite, new pin or confirmation.
	Created, Updated, Rewritten, SupersededAt, DroppedAt, Expires time.Time
	// Modified is the file's own time.
	Modified time.Time

	// Commit was HEAD when the pins were taken.
	Commit       string
	Files        []pin.File
	Requirements []pin.Requirement
	Quotes       []Quote
	// Links are the notes that the summary and body name as [[name]].
	Links []string

	Supersedes   []string
	SupersededBy string
	Contradicts  []string
	Dropped      bool
	// Why is the reason for which the note was dropped.
	Why string
	// ImportedFrom names the file that the lesson was taken from, and
	// ImportedDigest identifies its text there.
	ImportedFrom, ImportedDigest string

	header string // the front matter as written
	// summaryDerived says that the summary is only the title or the first line, and has no key of its own.
	summaryDerived bool
}

// Quote is text that a source file must still contain.
type Quote struct {
	Source string `json:"source" jsonschema:"the file's path"`
	Text   string `json:"text"`
}

// At is when the note was last written or confirmed, as far as is known.
func (n *Note) At() time.Time {
	return cmp.Or(n.Updated, n.Created, n.Modified.UTC().Truncate(time.Second))
}

// Sources lists the files that the note pins in any way.
func (n *Note) Sources() []string {
	var paths []string
	for _, file := range n.Files {
		paths = append(paths, file.Path)
	}
	for _, requirement := range n.Requirements {
		if !requirement.Ref.Remote() {
			paths = append(paths, requirement.Ref.Path())
		}
	}
	for _, quote := range n.Quotes {
		paths = append(paths, quote.Source)
	}
	return list.SortedSet(paths)
}

func (n *Note) hasPins() bool { return len(n.Files)+len(n.Requirements)+len(n.Quotes)+len(n.Links) > 0 }

func (n *Note) expired() bool { return !n.Expires.IsZero() && !time.Now().Before(n.Expires) }

// clone returns a copy that can be edited.
func (n *Note) clone() *Note {
	c := *n
	c.Files, c.Requirements, c.Quotes = slices.Clone(n.Files), slices.Clone(n.Requirements), slices.Clone(n.Quotes)
	c.Supersedes, c.Contradicts = slices.Clone(n.Supersedes), slices.Clone(n.Contradicts)
	return &c
}

func (n *Note) setSummary(summary string) {
	n.Summary, n.Heading, n.summaryDerived = summary, false, false
}

// validName accepts the names that are one portable file name.
func validName(name string) error {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	device := slices.Contains([]string{"con", "prn", "aux", "nul"}, stem) ||
		len(stem) == 4 && (stem[:3] == "com" || stem[:3] == "lpt") && unicode.IsDigit(rune(stem[3]))
	odd := strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("._-", r)
	})
	var err error
	switch {
	case name == "":
		err = errors.New("a note needs a name")
	case len(name) > maxNameBytes:
		err = fmt.Errorf("a note's name has at most %d bytes", maxNameBytes)
	case odd || name[0] == '.' || name[0] == '-':
		err = fmt.Errorf("%q cannot name a note", name)
	case device || isIndexPage(name+".md"):
		err = fmt.Errorf("the name %q is reserved", name)
	default:
		return nil
	}
	return hint.Wrap(err, "use letters, digits, dots, dashes and underscores, as in retry-limit")
}

// key is the form in which names are compared. Letter case is left out, as
// some file systems leave it out.
func key(name string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), ".md")
}

// oneLine joins the lines of s and makes them harmless to a terminal.
func oneLine(s string) string { return plain.Line(markdown.EvenSpace(s)) }

func shortLine(s string, limit int) string { return plain.Cut(oneLine(s), limit) }

// appendNew appends a value unless the list has it.
func appendNew[T comparable](values []T, value T) []T {
	if slices.Contains(values, value) {
		return values
	}
	return append(values, value)
}
