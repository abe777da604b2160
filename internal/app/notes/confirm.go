package notes

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/report"
)

// Confirmed is the outcome of Confirm.
type Confirmed struct {
	// Judged is how the note stands afterwards. A contest is not ended.
	Judged
	// Accepted lists the differences that were pinned anew.
	Accepted []report.Reason
}

// Confirm records that a note still holds for its sources as they are now. It
// follows a file or section that moved and a link to a superseded note, and
// gives an expired note its lifetime again. It refuses, and changes nothing, while a
// source, a quote or a linked note is gone or unreadable.
func (b *Book) Confirm(ctx context.Context, name string) (confirmed Confirmed, err error) {
	if _, err := b.getLive(name); err != nil {
		return confirmed, err
	}
	err = b.locked(func() error {
		n, err := b.getLive(name)
		if err != nil {
			return err
		}
		j := b.Judge(ctx, n)
		confirmed.Accepted = append([]report.Reason{}, j.moved...)
		for _, reason := range j.Item.Reasons {
			switch {
			case reason.Kind == report.KindEvidence: // a contest
			case slices.ContainsFunc(j.moved, func(move report.Reason) bool { return move.String() == reason.String() }):
			case slices.Equal(reason.Fix, report.Claimpin("note", "confirm", n.Name)):
				confirmed.Accepted = append(confirmed.Accepted, reason)
			default:
				return hint.Wrap(fmt.Errorf("cannot confirm note %s: %s", n.Name, reason.String()),
					fmt.Sprintf("correct %s, supersede the note, or run `%s`", b.path(n.FileName), report.Claimpin("note", "drop", n.Name)))
			}
		}
		if len(confirmed.Accepted) > 0 {
			renewed, err := b.renew(b.now(ctx), n, *j.Note)
			if err != nil {
				return err
			}
			if err := b.write(ctx, renewed); err != nil {
				return err
			}
		}
		confirmed.Judged, err = b.JudgeNamed(ctx, n.Name)
		return err
	})
	return confirmed, err
}

// renew pins anew the sources of n, which is a copy of old that has followed their moves.
func (b *Book) renew(p *present, old *Note, n Note) (revision, error) {
	n.Files, n.Requirements = slices.Clone(n.Files), slices.Clone(n.Requirements)
	for at, file := range n.Files {
		now, err := pinFile(p, file.Path)
		if err != nil {
			return revision{}, err
		}
		n.Files[at] = now
	}
	for at, requirement := range n.Requirements {
		now, _, err := requirement.Follow(p)
		if err != nil {
			return revision{}, err
		}
		n.Requirements[at] = pin.Of(now)
	}
	follow := func(name string) string {
		if target := b.Find(name); target != nil && !slices.Contains(b.contested[old], target) {
			if last, ok := b.successor(target); ok && last != target && last != old {
				return last.Name
			}
		}
		return name
	}
	now := time.Now()
	changes := append(b.pinChanges(&n, true), change{"updated", timestamp(now)})
	if summary := replaceLinks(n.Summary, follow); summary != n.Summary {
		changes = append(changes, change{"summary", text(summary)})
	}
	if !n.Expires.IsZero() && !now.Before(n.Expires) {
		changes = append(changes, change{"expires", timestamp(now.Add(n.lifetime()))})
	}
	return revision{&n, replaceLinks(n.Body, follow), changes}, nil
}

// lifetime is how long the note was given when it was last written: at least
// a day, and a month where its dates don't tell.
func (n *Note) lifetime() time.Duration {
	const day = 24 * time.Hour
	if given := n.Expires.Sub(n.At()); given > 0 {
		return max(given, day)
	}
	return 30 * day
}

// Drop retires a note. Its file stays, marked with the time and the reason.
func (b *Book) Drop(ctx context.Context, name, why string) error {
	if _, err := b.Get(name); err != nil {
		return err
	}
	return b.locked(func() error {
		n, err := b.Get(name)
		if err != nil || n.Dropped {
			return err
		}
		why = oneLine(redact.New(os.Environ()).Prose(why))
		return b.write(ctx, revision{n, n.Body, []change{{"dropped", timestamp(time.Now())}, {"why", text(why)}}})
	})
}
