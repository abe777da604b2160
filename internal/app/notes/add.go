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

// Advice says how the note could be pinned better, if it could.
func (a Added) Advice() []string {
	switch {
	case a.State == Unchecked:
		return []string{"nothing will show when it goes stale; pin the line that makes it true with --update --quote PATH=TEXT"}
	case a.Suggestion != nil:
		return []string{"any edit to a pinned file will mark this note; to pin only the lines that it rests on:", "  " + a.Suggestion.Command.String()}
	case a.pinsFiles:
		return []string{"any edit to a pinned file will mark this note; if one line makes it true, --quote PATH=TEXT raises fewer alarms"}
	default:
		return nil
	}
}

// maxSimilar is how many similar notes Add warns of.
const maxSimilar = 3

// Add writes a note with its sources pinned as they are now, and with secrets
// redacted. It refuses a name that is taken and a summary that a live note
// already has, so it never replaces anything unasked. An update keeps the old
// pins: only Confirm accepts a source that changed.
func (b *Book) Add(ctx context.Context, d Draft, paths Resolver) (added Added, err error) {
	if err := d.clean(); err != nil {
		return added, err
	}
	now, writer := time.Now(), cmp.Or(d.Author, b.author(ctx, d.Agent))
	if !d.Update {
		d.Author = writer
	}
	changes, err := d.changes(now)
	if err != nil {
		return added, err
	}
	err = b.locked(func() error {
		n, err := b.target(d)
		if err != nil {
			return err
		}
		others, err := b.linkOthers(n, d)
		if err != nil {
			return err
		}
		if added.Warnings, err = b.compareSummary(n, d); err != nil {
			return err
		}
		if err := cmp.Or(unpin(b.now(ctx), n, d.Unpin, paths), addPins(b.now(ctx), n, d, paths)); err != nil {
			return err
		}
		if d.Update && (cmp.Or(d.Summary, n.Summary) != n.Summary || cmp.Or(d.Body, n.Body) != n.Body) {
			changes = append(changes, change{"rewritten", timestamp(now)}, change{"rewritten_by", text(oneLine(writer))})
		}
		firstPins := n.Commit == "" && len(d.Files)+len(d.Requirements)+len(d.Quotes) > 0
		changes = append(changes, b.pinChanges(n, firstPins)...)
		changes = append(changes, change{"supersedes", texts(n.Supersedes)}, change{"contradicts", texts(n.Contradicts)})
		if err := b.write(ctx, append([]revision{{n, cmp.Or(d.Body, n.Body), changes}}, others...)...); err != nil {
			return err
		}
		added.Judged, err = b.JudgeNamed(ctx, n.Name)
		return err
	})
	if err == nil && len(d.Files) > 0 {
		added.pinsFiles, added.Suggestion = true, suggest(b.now(ctx), added.Note, paths)
	}
	return added, err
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
	return &Note{Name: d.Name, FileName: d.Name + ".md"}, nil
}

func (b *Book) getLive(name string) (*Note, error) {
	n, err := b.Get(name)
	switch {
	case err != nil || b.live(n):
		return n, err
	case n.Dropped:
		return nil, hint.Wrap(fmt.Errorf("note %s was dropped", n.Name), `to bring it back, delete the "dropped" line in `+b.path(n.FileName))
	default:
		last, _ := b.successor(n)
		return nil, hint.Wrap(fmt.Errorf("note %s was superseded by %s", n.Name, last.Name), "name "+last.Name+" instead")
	}
}

// linkOthers links n to the notes that it supersedes or contradicts, and returns
// their side of the link.
func (b *Book) linkOthers(n *Note, d Draft) ([]revision, error) {
	var others []revision
	for at, name := range slices.Concat(d.Supersedes, d.Contradicts) {
		other, err := b.getLive(name)
		if err != nil {
			return nil, err
		}
		supersedes := at < len(d.Supersedes)
		switch {
		case other.FileName == n.FileName:
			return nil, fmt.Errorf("note %s cannot supersede or contradict itself", n.Name)
		case slices.ContainsFunc(others, func(r revision) bool { return r.note == other }):
			return nil, fmt.Errorf("note %s is named twice", other.Name)
		case supersedes && cmp.Or(d.Kind, n.Kind) == Guess && other.Kind != Guess:
			return nil, hint.Wrap(fmt.Errorf("a guess cannot supersede %s", other.Name), "use --contradicts until you know")
		case supersedes:
			n.Supersedes = with(n.Supersedes, other.Name)
			others = append(others, revision{other, other.Body, markSuperseded(n.Name)})
		default:
			n.Contradicts = with(n.Contradicts, other.Name)
			others = append(others, revision{other, other.Body, []change{{"contradicts", texts(with(other.Contradicts, n.Name))}}})
		}
	}
	return others, nil
}

// markSuperseded marks a note as replaced now. The time's key is not named
// superseded_at, which the first release would refuse as a misspelling.
func markSuperseded(name string) []change {
	return []change{{"superseded_by", text(name)}, {"retired", timestamp(time.Now())}}
}

func with[T comparable](values []T, value T) []T {
	if slices.Contains(values, value) {
		return values
	}
	return append(slices.Clone(values), value)
}

// compareSummary warns of the unlinked notes that the draft may disagree with,
// and refuses it if one says the same.
func (b *Book) compareSummary(n *Note, d Draft) ([]report.Warning, error) {
	warnings := []report.Warning{}
	if d.Summary == "" {
		return warnings, nil
	}
	sentence := wording.NewSentence(d.Summary)
	for _, other := range b.notes {
		if other.FileName == n.FileName || !b.live(other) || other.Heading || slices.Contains(n.Supersedes, other.Name) || slices.Contains(n.Contradicts, other.Name) {
			continue
		}
		relation := wording.Compare(sentence, wording.NewSentence(other.Summary))
		if !d.Distinct && (relation == wording.Duplicate || strings.EqualFold(d.Summary, other.Summary)) {
			return nil, hint.Wrap(fmt.Errorf("note %s already says that: %q", other.Name, other.Summary), fmt.Sprintf(
				"update it with `%s`, replace it with --supersedes %s, or pass --distinct if the two are different lessons",
				report.Claimpin("note", "add", other.Name, "--update"), other.Name))
		}
		if relation == wording.MayDisagree && len(warnings) < maxSimilar {
			warnings = append(warnings, Pair{A: other, B: &Note{Name: n.Name, Summary: d.Summary}}.warning())
		}
	}
	return warnings, nil
}
