// Package pin holds what a claim or a note depended on, and compares it with
// the present. The comparisons are pure; a Source does the looking.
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
	"github.com/claimpin/claimpin/internal/state/forge"
	"github.com/claimpin/claimpin/report"
)

// expiryNotice is how long before its expiry a CI artifact draws a warning.
const expiryNotice = 7 * 24 * time.Hour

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

// Present answers what pinned things are like now.
type Present interface {
	// Requirement fails with spec.ErrNotFound for one that is gone.
	Requirement(spec.Ref) (spec.Requirement, error)
	// Moved finds a requirement's text under another REF: in its own file or,
	// if anywhere is set, in any.
	Moved(old Requirement, anywhere bool) (spec.Requirement, bool)
	// Digest fails with fs.ErrNotExist for a path that is gone.
	Digest(path string) (gitstate.Digest, error)
	// Artifact fails with forge.ErrGone for one that expired or was deleted.
	Artifact(ref string) (forge.Artifact, error)
}

// Remedy names the commands that clear a reason.
type Remedy struct {
	// Confirm accepts something that changed or moved.
	Confirm report.Command
	// Drop retires the owner of a pin whose target is gone.
	Drop report.Command
}

// Of pins a requirement as it is.
func Of(r spec.Requirement) Requirement {
	return Requirement{Ref: r.Ref, Title: r.Title, Text: r.Text}
}

// Follow returns the requirement that the pin stands for now. That is the one
// at its REF unless its text has moved: a renamed section is found anywhere,
// and a numbered one among its siblings, where another has taken its number.
func (p Requirement) Follow(present Present) (now spec.Requirement, moved bool, err error) {
	now, err = present.Requirement(p.Ref)
	if err == nil && now.Text == p.Text || err != nil && !Gone(err) {
		return now, false, err
	}
	lost := Gone(err)
	found, ok := present.Moved(p, lost)
	// Finding the same place again means that its heading was reworded.
	if ok && (lost || found.Span != now.Span && p.sibling(present, found)) {
		return found, true, nil
	}
	return now, false, err
}

// sibling reports whether found is in the same series or list as the pin.
func (p Requirement) sibling(present Present, found spec.Requirement) bool {
	if unnumbered(found.Ref) == unnumbered(p.Ref) {
		return true
	}
	section, number := path.Split(p.Ref.Fragment())
	if section == "" || strings.Trim(number, "0123456789") != "" {
		return false
	}
	list, err := present.Requirement(spec.NewRef(p.Ref.Path(), section))
	return err == nil && spec.Covers(list, found)
}

// Gone reports whether an error says that a REF no longer names one requirement,
// as opposed to one that could not be read.
func Gone(err error) bool {
	return errors.Is(err, spec.ErrNotFound) || errors.Is(err, spec.ErrAmbiguous) || errors.Is(err, forge.ErrGone)
}

func unnumbered(ref spec.Ref) string { return strings.TrimRight(string(ref), "0123456789-/") }

// Judge returns no reason exactly when the requirement still has its text.
func (p Requirement) Judge(present Present, remedy Remedy) []report.Reason {
	reason := report.Reason{Kind: report.KindRequirement, Subject: string(p.Ref)}
	now, moved, err := p.Follow(present)
	switch {
	case moved:
		reason.Verdict, reason.Detail, reason.Fix = report.Missing, fmt.Sprintf("moved, with its text intact, to %s", now.Ref), remedy.Confirm
	case err == nil && now.Text == p.Text:
		return nil
	case err == nil:
		reason.Verdict, reason.Detail, reason.Line = report.Changed, spec.Change(p.Text, now.Text), now.Line
		reason.Advice, reason.Fix = "bring code and tests in line", remedy.Confirm
	case Gone(err):
		reason.Verdict, reason.Detail = report.Missing, "is gone"
		if errors.Is(err, spec.ErrAmbiguous) {
			reason.Detail = "now matches more than once"
		}
		reason.Advice, reason.Fix = "restore it, or make sure that it no longer applies", remedy.Drop
	default:
		reason.Verdict, reason.Detail = report.Unknown, "could not be read: "+err.Error()
	}
	return []report.Reason{reason}
}

// Judge returns no reason exactly when the path still has its digest. The
// reason has the given kind.
func (p File) Judge(present Present, kind report.Kind, remedy Remedy) []report.Reason {
	reason := report.Reason{Kind: kind, Subject: p.Path}
	now, err := present.Digest(p.Path)
	switch {
	case err == nil && now == p.Digest:
		return nil
	case err == nil:
		reason.Verdict, reason.Detail, reason.Fix = report.Changed, "was edited", remedy.Confirm
	case errors.Is(err, fs.ErrNotExist):
		reason.Verdict, reason.Detail, reason.Fix = report.Missing, "was deleted", remedy.Drop
	default:
		reason.Verdict, reason.Detail = report.Unknown, "could not be read: "+err.Error()
	}
	return []report.Reason{reason}
}

// Judge returns no reason exactly when the forge still has the same artifact.
// The forge decides about expiry, since it may keep an artifact past its date.
func (p Evidence) Judge(present Present, at time.Time, remedy Remedy) ([]report.Reason, []report.Warning) {
	reason := report.Reason{Kind: report.KindEvidence, Subject: p.Ref}
	now, err := present.Artifact(p.Ref)
	switch {
	case errors.Is(err, forge.ErrGone):
		reason.Verdict, reason.Detail, reason.Fix = report.Missing, "is gone: "+err.Error(), remedy.Drop
		reason.Advice = "state the claim again with other evidence, or give it up"
	case err != nil:
		reason.Verdict, reason.Detail = report.Unknown, "could not be checked: "+err.Error()
	case now.Digest != p.Digest:
		reason.Verdict, reason.Detail, reason.Fix = report.Changed, "has another digest", remedy.Confirm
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
