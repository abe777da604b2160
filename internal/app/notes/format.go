package notes

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// change sets one key of the front matter. A nil value removes the key.
type change struct {
	key   string
	value *yaml.Node
}

// rewrite returns the note's file with the changes and the body. Other keys
// and comments stay as their author wrote them.
func (n *Note) rewrite(body string, changes ...change) ([]byte, error) {
	fields, err := parseHeader(n.header)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		at := 0
		for at < len(fields.Content) && fieldName(fields.Content[at]) != c.key {
			at += 2
		}
		switch present := at < len(fields.Content); {
		case present && c.value == nil:
			fields.Content = slices.Delete(fields.Content, at, at+2)
		case present:
			fields.Content[at+1] = c.value
		case c.value != nil:
			fields.Content = append(fields.Content, text(c.key), c.value)
		}
	}
	out := bytes.NewBufferString("---\n")
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	if err := encoder.Encode(fields); err != nil {
		return nil, err
	}
	if err := encoder.Close(); err != nil {
		return nil, err
	}
	out.WriteString("---\n")
	if body != "" {
		out.WriteString("\n" + body + "\n")
	}
	return out.Bytes(), nil
}

// MarkedCopy returns the files of a folder that can be read without claimpin:
// the judged notes, each with its state and its duplicates written into it, and
// their index.
func (b *Book) MarkedCopy(notes []Judged, duplicates map[string][]string) ([]Page, error) {
	notes = slices.Clone(notes)
	var files []Page
	for at, j := range notes {
		if isIndexPage(j.FileName) { // another program's own index
			aside := *j.Note
			aside.FileName = "_" + j.FileName
			notes[at].Note = &aside
		}
		var why []string
		for _, reason := range j.Item.Reasons {
			why = append(why, reason.String())
		}
		content, err := j.rewrite(j.Body, change{"state", text(j.Label())}, change{"state_reasons", texts(why)}, change{"duplicates", texts(duplicates[j.Name])})
		if err != nil {
			return nil, fmt.Errorf("copy note %s: %w", j.Name, err)
		}
		files = append(files, Page{notes[at].FileName, content})
	}
	return append(files, b.index(notes)...), nil
}

func text(s string) *yaml.Node {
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

func timestamp(at time.Time) *yaml.Node {
	if at.IsZero() {
		return nil
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: at.UTC().Format(time.RFC3339)}
}

func texts(values []string) *yaml.Node { return sequence(values, text) }

func sequence[T any](values []T, entry func(T) *yaml.Node) *yaml.Node {
	node := &yaml.Node{Kind: yaml.SequenceNode}
	for _, value := range values {
		if e := entry(value); e != nil {
			node.Content = append(node.Content, e)
		}
	}
	if len(node.Content) == 0 {
		return nil
	}
	return node
}

// pinned is one entry of a list of pins. One that is not pinned yet stays bare.
func pinned(subjectKey, subject, pinKey, pin string) *yaml.Node {
	if pin == "" {
		return text(subject)
	}
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{text(subjectKey), text(subject), text(pinKey), text(pin)}}
}
