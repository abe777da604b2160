package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// Draft is a note to be written. Its paths are relative to the root.
type Draft struct {
	Name, Summary, Body string
	// Kind defaults to Correction for a draft that supersedes, else Observation.
	Kind Kind
	// Author defaults to git's user, with Agent, the coding agent at work, if any.
	Author, Agent string
	Expires       time.Time
	Files         []string
	Requirements  []spec.Ref
	Quotes        []Quote
	Supersedes    []string
	Contradicts   []string
	// Update adds to the note of that name. What the draft leaves empty stays,
	// and so do the pins: only Confirm accepts a source that changed.
	Update bool
	// Distinct overrules the finding that another note says the same.
	Distinct bool
}

// Added is the outcome of Add.
type Added struct {
	Judged
	// Warnings name the notes on the same subject that this one may disagree with.
	Warnings []report.Warning
}

// maxRivals is how many rivals Add names.
const maxRivals = 3

// Add writes a note with its sources pinned as they are now, and with secrets
// redacted. It refuses a name that is taken and a summary that a live note
// already has, so it never replaces anything unasked.
func (b *Book) Add(ctx context.Context, d Draft) (added Added, err error) {
	redactor := redact.New(os.Environ())
	d.Name, d.Summary = strings.TrimSuffix(d.Name, ".md"), oneLine(redactor.String(d.Summary))
	d.Body = strings.Trim(strings.ReplaceAll(redactor.String(d.Body), "\r\n", "\n"), "\n")
	if err := d.validate(redactor); err != nil {
		return added, err
	}
	if d.Author == "" && !d.Update {
		if d.Author = b.user(ctx); d.Agent != "" {
			d.Author = strings.TrimSuffix(d.Agent+" for "+d.Author, " for ")
		}
	}
	err = b.locked(func() error {
		n, err := b.target(d)
		if err != nil {
			return err
		}
		marks, err := b.marks(n, d)
		if err != nil {
			return err
		}
		rivals, err := b.rivals(n, d)
		if err != nil {
			return err
		}
		if err := b.addPins(b.now(ctx), n, d); err != nil {
			return err
		}
		changes := slices.Concat(d.changes(), b.pinChanges(n, len(d.Files)+len(d.Requirements)+len(d.Quotes) > 0 && n.Commit == ""),
			[]change{{"supersedes", texts(n.Supersedes)}, {"contradicts", texts(n.Contradicts)}})
		if err := b.commit(ctx, append([]revision{{n, cmp.Or(d.Body, n.Body), changes}}, marks...)...); err != nil {
			return err
		}
		if n, err = b.Get(n.Name); err != nil {
			return err
		}
		added = Added{b.Judge(ctx, n), []report.Warning{}}
		for _, rival := range rivals {
			added.Warnings = append(added.Warnings, Pair{A: rival, B: n}.warning())
		}
		return nil
	})
	return added, err
}

func (d Draft) validate(redactor *redact.Redactor) error {
	if !d.Update {
		if err := validName(d.Name); err != nil {
			return err
		}
		if d.Summary == "" {
			return hint.Wrap(errors.New("a note needs a summary"), "give the lesson in one line with --summary")
		}
	}
	if length := utf8.RuneCountInString(d.Summary); length > MaxSummaryRunes {
		return hint.Wrap(fmt.Errorf("the summary has %d characters, past the limit of %d", length, MaxSummaryRunes), "put the detail in --body")
	}
	for _, quote := range d.Quotes {
		if redactor.String(quote.Text) != quote.Text {
			return hint.Wrap(fmt.Errorf("the quote from %s looks like a secret", quote.Source), "quote other words, or pin the file with --file")
		}
	}
	if d.Kind != "" {
		_, err := ParseKind(string(d.Kind))
		return err
	}
	return nil
}

// changes sets what the draft says about the note itself.
func (d Draft) changes() []change {
	stamp := change{"updated", moment(time.Now())}
	if !d.Update {
		stamp.key = "created"
		if d.Kind == "" && len(d.Supersedes) > 0 {
			d.Kind = Correction
		}
		d.Kind = cmp.Or(d.Kind, Observation)
	}
	return slices.DeleteFunc([]change{
		{"summary", text(d.Summary)}, {"kind", text(string(d.Kind))}, {"author", text(oneLine(d.Author))}, stamp, {"expires", moment(d.Expires)},
	}, func(c change) bool { return c.value == nil })
}

// target returns a note to fill in: a new one, or a copy of the one to update.
func (b *Book) target(d Draft) (*Note, error) {
	if d.Update {
		n, err := b.getLive(d.Name)
		if err != nil {
			return nil, err
		}
		own := *n
		return &own, nil
	}
	taken := b.Find(d.Name)
	switch {
	case b.brokenAs(d.Name) != nil:
		return b.Get(d.Name)
	case taken != nil && !b.live(taken):
		return nil, hint.Wrap(fmt.Errorf("the retired note %s has that name, and is kept as history", taken.Name), "choose another name")
	case taken != nil:
		return nil, hint.Wrap(fmt.Errorf("note %s exists: %q", taken.Name, taken.Summary),
			"change it with --update, or keep it as history: choose another name and add --supersedes "+taken.Name)
	case len(b.notes)+len(b.broken)+len(b.pages) >= MaxNotes:
		return nil, errTooMany(b.dir)
	}
	return &Note{Name: d.Name, file: d.Name + ".md"}, nil
}

func (b *Book) getLive(name string) (*Note, error) {
	n, err := b.Get(name)
	switch {
	case err != nil || b.live(n):
		return n, err
	case n.Dropped:
		return nil, hint.Wrap(fmt.Errorf("note %s was dropped", n.Name), `to bring it back, delete the "dropped" line in `+b.path(n.file))
	default:
		last, _ := b.successor(n)
		return nil, hint.Wrap(fmt.Errorf("note %s was superseded by %s", n.Name, last.Name), "name "+last.Name+" instead")
	}
}

// marks links n to the notes that it supersedes or contradicts, and returns
// their side of the link.
func (b *Book) marks(n *Note, d Draft) ([]revision, error) {
	var marks []revision
	for at, name := range slices.Concat(d.Supersedes, d.Contradicts) {
		other, err := b.getLive(name)
		if err != nil {
			return nil, err
		}
		supersedes := at < len(d.Supersedes)
		switch {
		case other.file == n.file:
			return nil, fmt.Errorf("note %s cannot supersede or contradict itself", n.Name)
		case slices.ContainsFunc(marks, func(r revision) bool { return r.note == other }):
			return nil, fmt.Errorf("note %s is named twice", other.Name)
		case supersedes && cmp.Or(d.Kind, n.Kind) == Guess && other.Kind != Guess:
			return nil, hint.Wrap(fmt.Errorf("a guess cannot supersede %s", other.Name), "use --contradicts until you know")
		case supersedes:
			n.Supersedes = with(n.Supersedes, other.Name)
			marks = append(marks, revision{other, other.Body, []change{{"superseded_by", text(n.Name)}}})
		default:
			n.Contradicts = with(n.Contradicts, other.Name)
			marks = append(marks, revision{other, other.Body, []change{{"contradicts", texts(with(other.Contradicts, n.Name))}}})
		}
	}
	return marks, nil
}

func with[T comparable](values []T, value T) []T {
	if slices.Contains(values, value) {
		return values
	}
	return append(slices.Clone(values), value)
}

// rivals returns the unlinked notes that the draft may disagree with, and
// refuses it if one says the same.
func (b *Book) rivals(n *Note, d Draft) ([]*Note, error) {
	if d.Summary == "" {
		return nil, nil
	}
	sentence := wording.NewSentence(d.Summary)
	var rivals []*Note
	for _, other := range b.notes {
		if other.file == n.file || !b.live(other) || slices.Contains(n.Supersedes, other.Name) || slices.Contains(n.Contradicts, other.Name) {
			continue
		}
		relation := wording.Compare(sentence, wording.NewSentence(other.Summary))
		if !d.Distinct && (relation == wording.Duplicate || strings.EqualFold(d.Summary, other.Summary)) {
			return nil, hint.Wrap(fmt.Errorf("note %s already says that: %q", other.Name, other.Summary), fmt.Sprintf(
				"update it with `%s`, replace it with --supersedes %s, or pass --distinct if the two are different lessons",
				report.Claimpin("note", "add", other.Name, "--update"), other.Name))
		}
		if relation == wording.Rival && len(rivals) < maxRivals {
			rivals = append(rivals, other)
		}
	}
	return rivals, nil
}
