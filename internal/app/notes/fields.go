package notes

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/spec"
)

// fieldName forgives letter case and the choice of dash or underscore.
func fieldName(node *yaml.Node) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(node.Value)), "-", "_")
}

// read fills the note from a mapping. Unknown keys belong to other programs
// and are kept, but a misspelt key of ours would silently unpin the note.
func (n *Note) read(mapping *yaml.Node, nested bool) error {
	seen := map[string]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		name, value := fieldName(pair[0]), pair[1]
		var err error
		switch {
		case seen[name]:
			err = errors.New("is given twice")
		case value.Tag == "!!null", nested && name != "type" && name != "modified":
		case name == "metadata" && value.Kind == yaml.MappingNode:
			err = n.read(value, true)
		default:
			err = n.readField(name, value)
		}
		if err != nil {
			return fmt.Errorf("line %d: %s: %w", pair[0].Line, name, err)
		}
		seen[name] = true
	}
	return nil
}

func (n *Note) readField(name string, value *yaml.Node) (err error) {
	text := strings.TrimSpace(value.Value)
	switch name {
	case "summary", "kind", "author", "created", "updated", "expires", "commit", "superseded_by", "dropped":
		if value.Kind != yaml.ScalarNode {
			return errors.New("want one value; put it in quotes")
		}
	}
	if comment := value.LineComment; slices.Contains([]string{"summary", "description", "title"}, name) && len(comment) > 1 && comment[1] != ' ' {
		text += " " + comment // "see #12" is prose
	}
	// Other programs use some of these keys too, so a value that is no time is not refused.
	at, _ := parseTime(text)
	switch name {
	case "name":
		n.Title = text
	case "summary":
		n.Summary, n.Heading = text, false
	case "description":
		if text != "" && (n.Summary == "" || n.Heading) {
			n.Summary, n.Heading = text, false
		}
	case "title":
		n.Title = cmp.Or(n.Title, text)
		if n.Summary == "" {
			n.Summary, n.Heading = text, true
		}
	case "kind":
		n.Kind = Kind(plain.Cut(oneLine(strings.ToLower(text)), 30))
	case "type":
		n.Kind = cmp.Or(n.Kind, Kind(plain.Cut(oneLine(strings.ToLower(text)), 30)))
	case "author":
		n.Author = plain.Cut(oneLine(text), 100)
	case "created":
		n.Created, err = parseTime(text)
	case "updated":
		n.Updated, err = parseTime(text)
	case "date":
		n.Created = cmp.Or(n.Created, at)
	case "modified":
		n.Updated = cmp.Or(n.Updated, at)
	case "rewritten":
		n.Rewritten = at
	case "rewritten_by":
		n.RewrittenBy = plain.Cut(oneLine(text), 100)
	case "retired":
		n.SupersededAt = at
	case "why":
		n.Why = oneLine(text)
	case "imported_from":
		n.ImportedFrom = text
	case "imported_digest":
		n.ImportedDigest = text
	case "expires":
		n.Expires, err = parseTime(text)
	case "commit":
		n.Commit = text
	case "superseded_by":
		n.SupersededBy = text
	case "dropped":
		n.DroppedAt = at
		n.Dropped = !slices.Contains([]string{"false", "no", ""}, strings.ToLower(text))
	case "supersedes":
		n.Supersedes, err = names(value)
	case "contradicts":
		n.Contradicts, err = names(value)
	case "files":
		err = each(value, "path", "digest", func(file, digest string) error {
			file, err := cleanPath(file)
			n.Files = append(n.Files, pin.File{Path: file, Digest: gitstate.Digest(strings.ToLower(strings.TrimSpace(digest)))})
			return err
		})
	case "requirements":
		err = each(value, "ref", "text", func(ref, text string) (err error) {
			if file, fragment, has := strings.Cut(ref, "#"); !spec.Ref(ref).Remote() {
				if ref, err = cleanPath(file); has {
					ref += "#" + fragment
				}
			}
			n.Requirements = append(n.Requirements, pin.Requirement{Ref: spec.Ref(ref), Text: text})
			return err
		})
	case "quotes":
		err = each(value, "source", "text", func(source, text string) error {
			if oneLine(text) == "" {
				return errors.New(`each needs a "source" and a "text"`)
			}
			source, err := cleanPath(source)
			n.Quotes = append(n.Quotes, Quote{Source: source, Text: text})
			return err
		})
	default:
		for _, known := range []string{"files", "requirements", "quotes", "expires", "supersedes", "superseded_by", "contradicts"} {
			if len(name) < 20 && levenshtein.ComputeDistance(name, known) <= 1+len(known)/7 {
				return fmt.Errorf("unknown key; did you mean %q?", known)
			}
		}
	}
	return err
}

// entries reads one value as a list of one.
func entries(value *yaml.Node) []*yaml.Node {
	if value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return []*yaml.Node{value}
}

func names(value *yaml.Node) ([]string, error) {
	var found []string
	for _, entry := range entries(value) {
		if entry.Kind == yaml.SequenceNode && len(entry.Content) == 1 {
			entry = entry.Content[0] // [[name]]
		}
		if entry.Kind != yaml.ScalarNode {
			return nil, errors.New("want names of notes")
		}
		found = append(found, strings.Trim(entry.Value, "[] "))
	}
	return found, nil
}

// each visits a list whose entries are either {subject: …, pinned: …} or a
// bare subject, which a person has added and confirm will pin.
func each(value *yaml.Node, subject, pinned string, visit func(subject, pinned string) error) error {
	for _, entry := range entries(value) {
		got := map[string]string{subject: entry.Value}
		if entry.Kind == yaml.MappingNode {
			for pair := range slices.Chunk(entry.Content, 2) {
				got[fieldName(pair[0])] = pair[1].Value
			}
		}
		if strings.TrimSpace(got[subject]) == "" || entry.Kind == yaml.AliasNode {
			return fmt.Errorf("each needs a %q", subject)
		}
		if err := visit(strings.TrimSpace(got[subject]), got[pinned]); err != nil {
			return err
		}
	}
	return nil
}

// cleanPath accepts a path as people type it, if it stays inside the work tree.
func cleanPath(typed string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(typed, `\`, "/"))
	if !fs.ValidPath(clean) || len(clean) > 2 && clean[1:3] == ":/" {
		return "", fmt.Errorf("%q is outside the work tree", typed)
	}
	return clean, nil
}

// parseTime reads a date, which means the start of that day in UTC, or a time.
func parseTime(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 -0700"} {
		if at, err := time.Parse(layout, text); err == nil && at.UTC().Year() >= 0 && at.UTC().Year() <= 9999 {
			return at.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a date like 2030-01-31 or a time like 2030-01-31T12:00:00Z", text)
}
