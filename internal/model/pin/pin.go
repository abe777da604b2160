// Package pin holds what a claim or a note depended on, and compares it with
// the present. The comparisons are pure; package pinsource does the looking.
package pin

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// expiryNotice is how long before its expiry a CI artifact draws a warning.
const expiryNotice = 7 * 24 * time.Hour

var (
	// ErrOffline is the answer about a remote pin when no forge may be asked.
	ErrOffline = errors.New("the network is not used here; `claimpin verify` asks the forge")
	// ErrGone means that the forge said that an issue or artifact has expired or
	// was deleted. Every other failure leaves open whether it exists.
	ErrGone = errors.New("gone")
)

// Requirement is the text that a requirement had.
type Requirement struct {
	Ref   spec.Ref `json:"ref"`
	Title string   `json:"title,omitempty"`
	Text  string   `json:"text"`
}

// File is the digest that a file or directory had.
type File struct {
	Path   string          `json:"path"`
	Digest gitstate.Digest `json:"digest"`
}

// Evidence is the digest and expiry that a CI artifact had.
type Evidence struct {
	Ref       string    `json:"ref"`
	Digest    string    `json:"digest,omitempty"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

// Artifact is a CI artifact that exists now.
type Artifact struct {
	// Digest is "sha256:HEX" of the archive where the forge knows it. Otherwise
	// it is "listing:HEX", a digest of the names and sizes that the forge lists.
	Digest string
	// ExpiresAt is zero where no expiry lies ahead.
	ExpiresAt time.Time
	// Overdue means GitLab keeps the artifact past its expiry date, as it does
	// until the ref has a newer successful pipeline.
	Overdue bool
}

// Present answers what pinned things are like now.
type Present interface {
	// Requirement fails with spec.ErrNotFound for one that is gone.
	Requirement(spec.Ref) (spec.Requirement, error)
	// Moved finds a requirement's text under another REF: in its own file or,
	// if anywhere is set, in any.
	Moved(old Requirement, anywhere bool) (spec.Requirement, bool)
	// Digest fails with fs.ErrNotExist for a path that is gone.
	Digest(path string) (gitstate.Digest, error)
	// Artifact fails with ErrGone for one that expired or was deleted.
	Artifact(ref string) (Artifact, error)
}

// Fixes names the commands that clear a reason.
type Fixes struct {
	// Confirm accepts something that changed or moved.
	Confirm report.Command
	// Drop retires the owner of a pin whose target is gone.
	Drop report.Command
}

// Of pins a requirement as it is.
func Of(r spec.Requirement) Requirement {
	return Requirement{Ref: r.Ref, Title: r.Title, Text: r.Text}
}

// Wording returns a requirement's old and new words for a report.
func Wording(ref spec.Ref, old, now string) *report.Wording {
	old, now = spec.Excerpts(old, now)
	return &report.Wording{Ref: string(ref), Old: old, New: now}
}

// Follow returns the requirement that the pin stands for now. That is the one
// at its REF unless its text has moved: a renamed section is found anywhere,
// and a numbered one among its siblings, where another has taken its number.
func (p Requirement) Follow(present Present) (now spec.Requirement, moved bool, err error) {
	now, err = present.Requirement(p.Ref)
	if err == nil && now.Matches(p.Text) || err != nil && !IsGone(err) {
		return now, false, err
	}
	lost := IsGone(err)
	found, ok := present.Moved(p, lost)
	// Finding the same place again means that its heading was reworded.
	if ok && (lost || found.Span != now.Span && p.sibling(present, found)) {
		return found, true, nil
	}
	return now, false, err
}

// sibling reports whether found is in the same series or list as the pin.
func (p Requirement) sibling(present Present, found spec.Requirement) bool {
	if found.Ref.Series() == p.Ref.Series() {
		return true
	}
	section, number := path.Split(p.Ref.Fragment())
	if section == "" || strings.Trim(number, "0123456789") != "" {
		return false
	}
	list, err := present.Requirement(spec.NewRef(p.Ref.Path(), section))
	return err == nil && spec.Covers(list, found)
}

// IsGone reports whether an error says that a REF no longer names one requirement,
// as opposed to one that could not be read.
func IsGone(err error) bool {
	return errors.Is(err, spec.ErrNotFound) || errors.Is(err, spec.ErrAmbiguous) || errors.Is(err, ErrGone)
}

// Judge returns no reason exactly when the requirement still has its text.
func (p Requirement) Judge(present Present, fixes Fixes) []report.Reason {
	reason := report.Reason{Kind: report.KindRequirement, Subject: string(p.Ref)}
	now, moved, err := p.Follow(present)
	switch {
	case moved && spec.Renamed(now.Ref, p.Text, now.Text):
		reason.Verdict, reason.Detail, reason.Fix = report.Missing, fmt.Sprintf("moved, with its text intact, to %s", now.Ref), fixes.Confirm
	case err == nil && now.Matches(p.Text):
		return nil
	case err == nil:
		reason.Verdict, reason.Detail, reason.Line = report.Changed, spec.Rewording(now.Ref, p.Text, now.Text), now.Line
		reason.Advice, reason.Fix, reason.Wording = "bring code and tests in line", fixes.Confirm, Wording(now.Ref, p.Text, now.Text)
		if moved {
			reason.Detail, reason.Line = fmt.Sprintf("is now %s, where %s", now.Ref, reason.Detail), 0
		}
	case IsGone(err):
		reason.Verdict, reason.Detail = report.Missing, "is gone"
		if errors.Is(err, spec.ErrAmbiguous) {
			reason.Detail = "now matches more than once"
		}
		reason.Advice, reason.Fix = "restore it, or make sure that it no longer applies", fixes.Drop
	default:
		reason.Verdict, reason.Detail = report.Unknown, "could not be read: "+err.Error()
		reason.Offline = errors.Is(err, ErrOffline)
	}
	return []report.Reason{reason}
}

// Judge returns no reason exactly when the path still has its digest. The
// reason has the given kind.
func (p File) Judge(present Present, kind report.Kind, fixes Fixes) []report.Reason {
	reason := report.Reason{Kind: kind, Subject: p.Path}
	now, err := present.Digest(p.Path)
	switch {
	case err == nil && now == p.Digest:
		return nil
	case err == nil:
		reason.Verdict, reason.Detail, reason.Fix = report.Changed, "was edited", fixes.Confirm
	case errors.Is(err, fs.ErrNotExist):
		reason.Verdict, reason.Detail, reason.Fix = report.Missing, "was deleted", fixes.Drop
	default:
		reason.Verdict, reason.Detail = report.Unknown, "could not be read: "+err.Error()
	}
	return []report.Reason{reason}
}

// Judge returns no reason exactly when the forge still has the same artifact.
// The forge decides about expiry, since it may keep an artifact past its date.
func (p Evidence) Judge(present Present, at time.Time, fixes Fixes) ([]report.Reason, []report.Warning) {
	reason := report.Reason{Kind: report.KindEvidence, Subject: p.Ref}
	now, err := present.Artifact(p.Ref)
	switch {
	case errors.Is(err, ErrGone):
		reason.Verdict, reason.Detail, reason.Fix = report.Missing, "is gone: "+err.Error(), fixes.Drop
		reason.Advice = "state the claim again with other evidence, or give it up"
	case err != nil:
		reason.Verdict, reason.Detail = report.Unknown, "could not be checked: "+err.Error()
		reason.Offline = errors.Is(err, ErrOffline)
	case now.Digest != p.Digest:
		reason.Verdict, reason.Detail, reason.Fix = report.Changed, "has another digest", fixes.Confirm
	case now.Overdue:
		return nil, []report.Warning{{Kind: report.WarnExpiring, Detail: p.Ref + " is past its expiry date, and may go at any time"}}
	case !now.ExpiresAt.IsZero() && now.ExpiresAt.Sub(at) < expiryNotice:
		detail := fmt.Sprintf("%s expires on %s", p.Ref, now.ExpiresAt.UTC().Format(time.DateOnly))
		return nil, []report.Warning{{Kind: report.WarnExpiring, Detail: detail}}
	default:
		return nil, nil
	}
	return []report.Reason{reason}, nil
}
