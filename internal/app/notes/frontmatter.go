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
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/spec"
)

// readFields fills the note from its front matter. It also knows the keys that
// agents use in their own memory. fields is its counterpart for writing.
func (n *Note) readFields(mapping *yaml.Node) error {
	f := newFrontMatter(mapping)
	metadata := newFrontMatter(f.values["metadata"])

	n.Title = cmp.Or(f.loose("name"), f.prose("title"))
	f.wantOneValue("summary")
	n.Summary = cmp.Or(f.prose("summary"), f.prose("description"))
	if n.Summary == "" {
		n.Summary, n.Heading, n.summaryDerived = f.prose("title"), true, true
	}
	n.Kind = Kind(shortLine(strings.ToLower(cmp.Or(f.text("kind"), f.loose("type"), metadata.loose("type"))), maxKindBytes))
	n.Author = shortLine(f.text("author"), maxAuthorBytes)
	n.Created = cmp.Or(f.time("created"), f.looseTime("date"))
	n.Updated = cmp.Or(f.time("updated"), f.looseTime("modified"), metadata.looseTime("modified"))
	n.Rewritten, n.RewrittenBy = f.looseTime("rewritten"), shortLine(f.loose("rewritten_by"), maxAuthorBytes)
	n.Expires = f.time("expires")
	n.ImportedFrom, n.ImportedDigest = f.loose("imported_from"), f.loose("imported_digest")

	n.Commit = f.text("commit")
	for _, p := range f.pins("files", "path", "digest") {
		digest := gitstate.Digest(strings.ToLower(strings.TrimSpace(p.pinned)))
		n.Files = append(n.Files, pin.File{Path: f.path("files", p.source), Digest: digest})
	}
	for _, p := range f.pins("requirements", "ref", "text") {
		n.Requirements = append(n.Requirements, pin.Requirement{Ref: f.ref("requirements", p.source), Text: p.pinned})
	}
	for _, p := range f.pins("quotes", "source", "text") {
		if oneLine(p.pinned) == "" {
			f.fail("quotes", errors.New(`each needs a "source" and a "text"`))
		}
		n.Quotes = append(n.Quotes, Quote{Source: f.path("quotes", p.source), Text: p.pinned})
	}

	n.Supersedes, n.Contradicts = f.names("supersedes"), f.names("contradicts")
	n.SupersededBy, n.SupersededAt = f.text("superseded_by"), f.looseTime("retired")
	n.Dropped = !slices.Contains([]string{"", "false", "no"}, strings.ToLower(f.text("dropped")))
	n.DroppedAt, n.Why = f.looseTime("dropped"), oneLine(f.loose("why"))
	return f.err
}

// frontMatter gives the values of a YAML mapping, and keeps the first error.
// The loose methods refuse nothing, since other programs use those keys too.
type frontMatter struct {
	values map[string]*yaml.Node
	lines  map[string]int
	err    error
}

func newFrontMatter(mapping *yaml.Node) *frontMatter {
	f := &frontMatter{values: map[string]*yaml.Node{}, lines: map[string]int{}}
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return f
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		name, value := fieldName(pair[0]), pair[1]
		_, repeated := f.lines[name]
		f.lines[name] = pair[0].Line
		switch {
		case repeated:
			f.fail(name, errors.New("is given twice"))
		case value.Tag != "!!null":
			f.values[name] = value
			f.fail(name, checkSpelling(name))
		}
	}
	return f
}

// fieldName forgives letter case and the choice of dash or underscore.
func fieldName(node *yaml.Node) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(node.Value)), "-", "_")
}

// checkSpelling refuses a key that is nearly one of ours, since the note would
// silently lose that pin. Any other unknown key belongs to another program.
func checkSpelling(name string) error {
	for _, known := range []string{"files", "requirements", "quotes", "expires", "supersedes", "superseded_by", "contradicts"} {
		typos := 1 + len(known)/7
		lengthsAlike := len(name) <= len(known)+typos && len(name) >= len(known)-typos
		if lengthsAlike && name != known && levenshtein.ComputeDistance(name, known) <= typos {
			return fmt.Errorf("unknown key; did you mean %q?", known)
		}
	}
	return nil
}

func (f *frontMatter) fail(name string, err error) {
	if err != nil && f.err == nil {
		f.err = fmt.Errorf("line %d: %s: %w", f.lines[name], name, err)
	}
}

func (f *frontMatter) loose(name string) string {
	if value := f.values[name]; value != nil {
		return strings.TrimSpace(value.Value)
	}
	return ""
}

func (f *frontMatter) wantOneValue(name string) {
	if value := f.values[name]; value != nil && value.Kind != yaml.ScalarNode {
		f.fail(name, errors.New("want one value; put it in quotes"))
	}
}

func (f *frontMatter) text(name string) string {
	f.wantOneValue(name)
	return f.loose(name)
}

// prose keeps the end of "see #12", which YAML takes for a comment.
func (f *frontMatter) prose(name string) string {
	if value := f.values[name]; value != nil && len(value.LineComment) > 1 && value.LineComment[1] != ' ' {
		return f.loose(name) + " " + value.LineComment
	}
	return f.loose(name)
}

func (f *frontMatter) time(name string) time.Time {
	if f.values[name] == nil {
		return time.Time{}
	}
	at, err := parseTime(f.text(name))
	f.fail(name, err)
	return at
}

func (f *frontMatter) looseTime(name string) time.Time {
	if f.values[name] == nil {
		return time.Time{}
	}
	at, _ := parseTime(f.loose(name))
	return at
}

// list reads a single value as a list of one.
func (f *frontMatter) list(name string) []*yaml.Node {
	switch value := f.values[name]; {
	case value == nil:
		return nil
	case value.Kind == yaml.SequenceNode:
		return value.Content
	default:
		return []*yaml.Node{value}
	}
}

func (f *frontMatter) names(name string) (names []string) {
	for _, entry := range f.list(name) {
		if entry.Kind == yaml.SequenceNode && len(entry.Content) == 1 {
			entry = entry.Content[0] // [[name]]
		}
		if entry.Kind != yaml.ScalarNode {
			f.fail(name, errors.New("want names of notes"))
		}
		names = append(names, strings.Trim(entry.Value, "[] "))
	}
	return names
}

// pinEntry is one entry of a list of pins. A person may write the source
// alone, which confirm then pins.
type pinEntry struct{ source, pinned string }

func (f *frontMatter) pins(name, sourceKey, pinnedKey string) (pins []pinEntry) {
	for _, entry := range f.list(name) {
		values := map[string]string{sourceKey: entry.Value}
		if entry.Kind == yaml.MappingNode {
			for pair := range slices.Chunk(entry.Content, 2) {
				values[fieldName(pair[0])] = pair[1].Value
			}
		}
		source := strings.TrimSpace(values[sourceKey])
		if source == "" || entry.Kind == yaml.AliasNode {
			f.fail(name, fmt.Errorf("each needs a %q", sourceKey))
		}
		pins = append(pins, pinEntry{source, values[pinnedKey]})
	}
	return pins
}

// path accepts a path as people type it, if it stays inside the work tree.
func (f *frontMatter) path(name, typed string) string {
	clean := path.Clean(strings.ReplaceAll(typed, `\`, "/"))
	hasDrive := len(clean) > 2 && clean[1:3] == ":/"
	if !fs.ValidPath(clean) || hasDrive {
		f.fail(name, fmt.Errorf("%q is outside the work tree", typed))
	}
	return clean
}

func (f *frontMatter) ref(name, typed string) spec.Ref {
	if spec.Ref(typed).Remote() {
		return spec.Ref(typed)
	}
	file, _, _ := strings.Cut(typed, "#")
	return spec.Ref(f.path(name, file) + typed[len(file):])
}

// parseTime reads a date, which means the start of that day in UTC, or a time.
func parseTime(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 -0700"} {
		at, err := time.Parse(layout, text)
		if err == nil && at.UTC().Year() >= 0 && at.UTC().Year() <= 9999 {
			return at.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a date like 2030-01-31 or a time like 2030-01-31T12:00:00Z", text)
}
