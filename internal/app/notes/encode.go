package notes

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/claimpin/claimpin/internal/model/pin"
)

// field is one key of the front matter. Its value is nil where the note has none.
type field struct {
	key   string
	value *yaml.Node
}

// fields lists all that claimpin writes into a front matter.
func (n *Note) fields() []field {
	summary := n.Summary
	if n.summaryDerived {
		summary = ""
	}
	return []field{
		{"summary", textNode(summary)},
		{"kind", textNode(string(n.Kind))},
		{"author", textNode(n.Author)},
		{"created", timeNode(n.Created)},
		{"updated", timeNode(n.Updated)},
		{"rewritten", timeNode(n.Rewritten)},
		{"rewritten_by", textNode(n.RewrittenBy)},
		{"expires", timeNode(n.Expires)},
		{"imported_from", textNode(n.ImportedFrom)},
		{"imported_digest", textNode(n.ImportedDigest)},
		{"commit", textNode(n.Commit)},
		{"files", listNode(n.Files, func(f pin.File) *yaml.Node { return pinNode("path", f.Path, "digest", string(f.Digest)) })},
		{"requirements", listNode(n.Requirements, func(r pin.Requirement) *yaml.Node { return pinNode("ref", string(r.Ref), "text", r.Text) })},
		{"quotes", listNode(n.Quotes, func(q Quote) *yaml.Node { return pinNode("source", q.Source, "text", q.Text) })},
		{"supersedes", listNode(n.Supersedes, textNode)},
		{"contradicts", listNode(n.Contradicts, textNode)},
		{"superseded_by", textNode(n.SupersededBy)},
		// The first release would refuse "superseded_at" as a misspelling.
		{"retired", timeNode(n.SupersededAt)},
		{"dropped", timeNode(n.DroppedAt)},
		{"why", textNode(n.Why)},
	}
}

// encode returns the note's file. It sets the fields that were edited since the
// note was read, and the extra ones. All other keys and comments stay as their
// author wrote them.
func (n *Note) encode(extra ...field) ([]byte, error) {
	mapping, err := parseHeader(n.header)
	if err != nil {
		return nil, err
	}
	var stored Note
	if err := stored.readFields(mapping); err != nil {
		return nil, err
	}
	before := stored.fields()
	for at, f := range n.fields() {
		if !reflect.DeepEqual(f, before[at]) {
			f.setIn(mapping)
		}
	}
	for _, f := range extra {
		f.setIn(mapping)
	}
	out := bytes.NewBufferString("---\n")
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	if err := encoder.Encode(mapping); err != nil {
		return nil, err
	}
	if err := encoder.Close(); err != nil {
		return nil, err
	}
	out.WriteString("---\n")
	if n.Body != "" {
		out.WriteString("\n" + n.Body + "\n")
	}
	return out.Bytes(), nil
}

// setIn replaces, adds or removes the field's key.
func (f field) setIn(mapping *yaml.Node) {
	at := 0
	for at < len(mapping.Content) && fieldName(mapping.Content[at]) != f.key {
		at += 2
	}
	switch present := at < len(mapping.Content); {
	case present && f.value == nil:
		mapping.Content = slices.Delete(mapping.Content, at, at+2)
	case present:
		mapping.Content[at+1] = f.value
	case f.value != nil:
		mapping.Content = append(mapping.Content, textNode(f.key), f.value)
	}
}

func textNode(s string) *yaml.Node {
	if s == "" {
		return nil
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(s, "\uFFFD")}
	// The encoder's block style does not bring such text back unchanged.
	if strings.TrimLeft(s, " \t\n") != s || strings.TrimRight(s, "\t\n") != s || strings.Contains(s, "\t\n") ||
		strings.ContainsAny(s, "\u0085\u2028\u2029") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func timeNode(at time.Time) *yaml.Node {
	if at.IsZero() {
		return nil
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: at.UTC().Format(time.RFC3339)}
}

func listNode[T any](values []T, nodeOf func(T) *yaml.Node) *yaml.Node {
	node := &yaml.Node{Kind: yaml.SequenceNode}
	for _, value := range values {
		if entry := nodeOf(value); entry != nil {
			node.Content = append(node.Content, entry)
		}
	}
	if len(node.Content) == 0 {
		return nil
	}
	return node
}

// pinNode is one entry of a list of pins. A source that is not pinned yet stays bare.
func pinNode(sourceKey, source, pinnedKey, pinned string) *yaml.Node {
	if pinned == "" {
		return textNode(source)
	}
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{textNode(sourceKey), textNode(source), textNode(pinnedKey), textNode(pinned)}}
}
