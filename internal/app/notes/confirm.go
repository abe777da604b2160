package notes

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/claimpin/claimpin/internal/app/notes/markdown"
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
func (b *Book) Confirm(ctx context.Context, name string) (Confirmed, error) {
	unlock, err := b.lockFor(name)
	if err != nil {
		return Confirmed{}, err
	}
	defer unlock()
	n, err := b.getLive(name)
	if err != nil {
		return Confirmed{}, err
	}
	j, fixes := b.judge(ctx, n), n.fixes()
	accepted := append([]report.Reason{}, j.harmlessMoves...)
	for _, reason := range j.Item.Reasons {
		switch {
		case reason.Kind == report.KindEvidence: // a contest
		case slices.Equal(reason.Fix, fixes.Confirm):
			accepted = append(accepted, reason)
		default:
			return Confirmed{}, hint.Wrap(fmt.Errorf("cannot confirm note %s: %s", n.Name, reason.String()),
				fmt.Sprintf("correct %s, supersede the note, or run `%s`", b.path(n.FileName), fixes.Drop))
		}
	}
	if len(accepted) > 0 {
		renewed := j.clone()
		if err := b.renew(b.now(ctx), renewed); err != nil {
			return Confirmed{}, err
		}
		if err := b.save(ctx, renewed); err != nil {
			return Confirmed{}, err
		}
	}
	j, err = b.JudgeNamed(ctx, n.Name)
	return Confirmed{j, accepted}, err
}

// lockFor is lock for an edit of a note that must exist, so that a mistyped name makes no folder.
func (b *Book) lockFor(name string) (unlock func(), err error) {
	if _, err := b.get(name); err != nil {
		return nil, err
	}
	return b.lock()
}

// renew pins the note's sources anew, and brings its links and its expiry up to date.
func (b *Book) renew(p *present, n *Note) (err error) {
	for at, file := range n.Files {
		n.Files[at], err = n.pinOf(p, file.Path)
		if err != nil {
			return err
		}
	}
	for at, requirement := range n.Requirements {
		now, _, err := requirement.Follow(p)
		if err != nil {
			return err
		}
		n.Requirements[at] = pin.Of(now)
	}
	stored := b.find(n.Name)
	follow := func(link string) string {
		if next := b.newTarget(stored, b.find(link)); next != nil {
			return next.Name
		}
		return link
	}
	n.Body = markdown.ReplaceLinks(n.Body, follow)
	if summary := markdown.ReplaceLinks(n.Summary, follow); summary != n.Summary {
		n.setSummary(summary)
	}
	now := time.Now()
	if n.expired() {
		n.Expires = now.Add(n.lifetime())
	}
	n.Updated, n.Commit = now, b.headCommit()
	return nil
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
	unlock, err := b.lockFor(name)
	if err != nil {
		return err
	}
	defer unlock()
	n, err := b.get(name)
	if err != nil || n.Dropped {
		return err
	}
	n = n.clone()
	n.DroppedAt, n.Why = time.Now(), oneLine(redact.New(os.Environ()).Prose(why))
	return b.save(ctx, n)
}
