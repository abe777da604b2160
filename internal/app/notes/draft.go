package notes

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/base/when"
	"github.com/claimpin/claimpin/internal/model/spec"
)

// Draft is a note as it is typed. The tags describe it to an MCP client.
type Draft struct {
	Name         string   `json:"name" jsonschema:"a short slug, such as retry-limit"`
	Summary      string   `json:"summary,omitempty" jsonschema:"the lesson in one line; needed unless update is set"`
	Body         string   `json:"body,omitempty" jsonschema:"the detail, as Markdown; [[name]] pins another note"`
	Kind         Kind     `json:"kind,omitempty" jsonschema:"observation, interpretation, guess or correction"`
	Quotes       []Quote  `json:"quotes,omitempty" jsonschema:"the lines that make the lesson true; the best pin, since other edits raise no alarm"`
	Files        []string `json:"files,omitempty" jsonschema:"paths that are pinned whole, so that any edit marks the note"`
	Requirements []string `json:"requirements,omitempty" jsonschema:"requirements whose text is pinned, such as SPEC.md#retries"`
	Expires      string   `json:"expires,omitempty" jsonschema:"a lifetime such as 90d, or a date"`
	Supersedes   []string `json:"supersedes,omitempty" jsonschema:"notes that this one replaces; they are kept and marked"`
	Contradicts  []string `json:"contradicts,omitempty" jsonschema:"notes that disagree; both are contested until one is superseded"`
	Update       bool     `json:"update,omitempty" jsonschema:"change the existing note of this name; its pins stay"`
	Unpin        []string `json:"unpin,omitempty" jsonschema:"with update: pinned files to let go, as when a quote takes their place"`
	Distinct     bool     `json:"distinct,omitempty" jsonschema:"add it although another note reads alike"`
	// Author defaults to git's user, together with Agent, the coding agent at work.
	Author string `json:"-"`
	Agent  string `json:"-"`
}

// Resolver makes typed paths and requirements relative to the root.
type Resolver interface {
	Path(typed string) (string, error)
	Ref(typed string) (spec.Ref, error)
}

// clean redacts and tidies the draft's text, and refuses what cannot be stored.
func (d *Draft) clean() (err error) {
	redactor := redact.New(os.Environ())
	d.Name = strings.TrimSuffix(d.Name, ".md")
	d.Summary, d.Author = oneLine(redactor.Prose(d.Summary)), oneLine(d.Author)
	d.Body = strings.Trim(strings.ReplaceAll(redactor.Prose(d.Body), "\r\n", "\n"), "\n")
	if !d.Update {
		if err := validName(d.Name); err != nil {
			return err
		}
		if d.Summary == "" {
			return hint.Wrap(errors.New("a note needs a summary"), "give the lesson in one line with --summary")
		}
	}
	if len(d.Unpin) > 0 && !d.Update {
		return hint.Wrap(errors.New("a new note has no pin to let go"), "add --update")
	}
	if length := utf8.RuneCountInString(d.Summary); length > maxSummaryRunes {
		return hint.Wrap(fmt.Errorf("the summary has %d characters, past the limit of %d", length, maxSummaryRunes), "put the detail in --body")
	}
	for _, quote := range d.Quotes {
		if redactor.Prose(quote.Text) != quote.Text {
			return hint.Wrap(fmt.Errorf("the quote from %s looks like a secret", quote.Source), "quote other words, or pin the file with --file")
		}
	}
	switch {
	case d.Kind != "":
		d.Kind, err = parseKind(string(d.Kind))
	case d.Update: // the note keeps its kind
	case len(d.Supersedes) > 0:
		d.Kind = Correction
	default:
		d.Kind = Observation
	}
	return err
}

// applyTo sets what the draft says about the note itself. What it leaves empty stays.
func (d *Draft) applyTo(n *Note, writer string) {
	now := time.Now()
	summary, body := cmp.Or(d.Summary, n.Summary), cmp.Or(d.Body, n.Body)
	switch {
	case !d.Update:
		n.Created, n.Author = now, writer
	case summary != n.Summary || body != n.Body:
		n.Updated, n.Rewritten, n.RewrittenBy = now, now, writer
	default:
		n.Updated = now
	}
	n.Body, n.Kind, n.Author = body, cmp.Or(d.Kind, n.Kind), cmp.Or(d.Author, n.Author)
	if d.Summary != "" {
		n.setSummary(d.Summary)
	}
}

// parseExpiry reads a lifetime such as 90d, counted from now, or a date.
func parseExpiry(s string) (time.Time, error) {
	if s == "" {
		return time.Time{}, nil
	}
	if lifetime, err := when.ParseDuration(s); err == nil {
		return time.Now().Add(lifetime), nil
	}
	at, err := parseTime(strings.TrimSpace(s))
	if err != nil {
		return at, hint.Wrap(fmt.Errorf("%q is no expiry", s), "give a lifetime such as 90d, or a date such as 2030-01-31")
	}
	return at, nil
}
