package notes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/report"
)

// Added is the outcome of Add.
type Added struct {
	Judged
	// Warnings name the notes on the same subject that this one may disagree with.
	Warnings []report.Warning
	// Suggestion is set where quotes could take the place of pinned files.
	Suggestion *Suggestion
	pinsFiles  bool
}

// maxSimilar is how many similar notes Add warns of.
const maxSimilar = 3

// Add writes a note with its sources pinned as they are now, and with secrets
// redacted. It refuses a name that is taken and a summary that a live note
// already has, so it never replaces anything unasked. An update keeps the old
// pins: only Confirm accepts a source that changed.
func (b *Book) Add(ctx context.Context, d Draft, paths Resolver) (Added, error) {
	if err := d.clean(); err != nil {
		return Added{}, err
	}
	expires, err := parseExpiry(d.Expires)
	if err != nil {
		return Added{}, err
	}
	unlock, err := b.lock()
	if err != nil {
		return Added{}, err
	}
	defer unlock()

	n, err := b.noteFor(d)
	if err != nil {
		return Added{}, err
	}
	d.applyTo(n, cmp.Or(d.Author, b.author(ctx, d.Agent)))
	n.Expires = cmp.Or(expires, n.Expires)
	others, err := b.linkOthers(n, d)
	if err != nil {
		return Added{}, err
	}
	warnings, err := b.compareSummary(n, d)
	if err != nil {
		return Added{}, err
	}
	if err := b.editPins(b.now(ctx), n, d, paths); err != nil {
		return Added{}, err
	}
	if err := b.save(ctx, append([]*Note{n}, others...)...); err != nil {
		return Added{}, err
	}

	judged, err := b.JudgeNamed(ctx, n.Name)
	if err != nil {
		return Added{}, err
	}
	added := Added{Judged: judged, Warnings: warnings, pinsFiles: len(d.Files) > 0}
	if added.pinsFiles {
		added.Suggestion = suggest(b.now(ctx), judged.Note, paths)
	}
	return added, nil
}

// noteFor returns the note to fill in: a new one, or a clone of the one to update.
func (b *Book) noteFor(d Draft) (*Note, error) {
	if d.Update {
		n, err := b.getLive(d.Name)
		if err != nil {
			return nil, err
		}
		return n.clone(), nil
	}
	taken := b.find(d.Name)
	switch {
	case b.brokenAs(d.Name) != nil:
		return b.get(d.Name)
	case taken != nil && !b.live(taken):
		return nil, hint.Wrap(fmt.Errorf("the retired note %s has that name, and is kept as history", taken.Name), "choose another name")
	case taken != nil:
		return nil, hint.Wrap(fmt.Errorf("note %s exists: %q", taken.Name, taken.Summary),
			"change it with --update, or keep it as history: choose another name and add --supersedes "+taken.Name)
	case len(b.notes)+len(b.broken)+len(b.pages) >= maxNotes:
		return nil, errTooMany(b.dir)
	}
	return &Note{Name: d.Name, FileName: d.Name + ".md"}, nil
}

// linkOthers links n to the notes that it supersedes or contradicts, and returns
// those with their side of the link.
func (b *Book) linkOthers(n *Note, d Draft) ([]*Note, error) {
	var others []*Note
	for at, name := range slices.Concat(d.Supersedes, d.Contradicts) {
		stored, err := b.getLive(name)
		if err != nil {
			return nil, err
		}
		other, supersedes := stored.clone(), at < len(d.Supersedes)
		switch {
		case other.FileName == n.FileName:
			return nil, fmt.Errorf("note %s cannot supersede or contradict itself", n.Name)
		case slices.ContainsFunc(others, func(named *Note) bool { return named.FileName == other.FileName }):
			return nil, fmt.Errorf("note %s is named twice", other.Name)
		case supersedes && !n.maySupersede(other):
			return nil, hint.Wrap(fmt.Errorf("a guess cannot supersede %s", other.Name), "use --contradicts until you know, and then --kind correction")
		case supersedes:
			n.supersede(other)
		default:
			n.Contradicts, other.Contradicts = appendNew(n.Contradicts, other.Name), appendNew(other.Contradicts, n.Name)
		}
		others = append(others, other)
	}
	return others, nil
}

func (n *Note) maySupersede(old *Note) bool { return n.Kind != Guess || old.Kind == Guess }

// supersede marks both notes.
func (n *Note) supersede(old *Note) {
	n.Supersedes = appendNew(n.Supersedes, old.Name)
	old.SupersededBy, old.SupersededAt = n.Name, time.Now()
}

// compareSummary warns of the unlinked notes that the draft may disagree with,
// and refuses it if one says the same.
func (b *Book) compareSummary(n *Note, d Draft) ([]report.Warning, error) {
	warnings := []report.Warning{}
	if d.Summary == "" {
		return warnings, nil
	}
	sentence := wording.NewSentence(n.Summary)
	for _, other := range b.notes {
		linked := slices.Contains(n.Supersedes, other.Name) || slices.Contains(n.Contradicts, other.Name)
		if other.FileName == n.FileName || !b.live(other) || other.Heading || linked {
			continue
		}
		relation := wording.Compare(sentence, wording.NewSentence(other.Summary))
		if !d.Distinct && (relation == wording.Duplicate || strings.EqualFold(n.Summary, other.Summary)) {
			return nil, hint.Wrap(fmt.Errorf("note %s already says that: %q", other.Name, other.Summary), fmt.Sprintf(
				"update it with `%s`, replace it with --supersedes %s, or pass --distinct if the two are different lessons",
				report.Claimpin("note", "add", other.Name, "--update"), other.Name))
		}
		if relation == wording.MayDisagree && len(warnings) < maxSimilar {
			warnings = append(warnings, Pair{A: other, B: n}.warning())
		}
	}
	return warnings, nil
}
