// Package jsonedit adds to and removes from a JSON file that a person keeps.
// Every byte that is not part of the change stays: order, spacing, comments,
// line ends and the spelling of numbers. What is added follows the file's layout.
package jsonedit

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// MaxDepth bounds the nesting of a document. Settings files use fewer than ten levels.
const MaxDepth = 200

const byteOrderMark = "\xef\xbb\xbf"

// Document is a JSON object with its layout.
type Document struct {
	root    hujson.Value
	prefix  string
	newline string
	// unit is one level of indentation.
	unit string
}

// Parse reads a JSON object, which may have comments and trailing commas. Blank
// input is an empty object.
func Parse(data []byte) (*Document, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("it is UTF-16 or binary, not UTF-8")
	}
	doc := &Document{newline: "\n", unit: "  "}
	if rest, ok := bytes.CutPrefix(data, []byte(byteOrderMark)); ok {
		doc.prefix, data = byteOrderMark, rest
	}
	if bytes.Contains(data, []byte("\r\n")) {
		doc.newline = "\r\n"
	}
	if len(bytes.TrimSpace(data)) == 0 {
		data = []byte("{}" + doc.newline)
	}
	if depth(data) > MaxDepth {
		return nil, fmt.Errorf("it nests deeper than %d levels", MaxDepth)
	}
	var err error
	if doc.root, err = hujson.Parse(bytes.Clone(data)); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	object, ok := doc.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	if len(object.Members) > 0 {
		if indent, ok := indentAfter(object.Members[0].Name.BeforeExtra); ok {
			doc.unit = indent
		}
	}
	return doc, nil
}

// Standard reports whether the document is JSON proper, with no comment or trailing comma.
func (d *Document) Standard() bool { return d.root.IsStandard() }

// Bytes returns the document as it is now.
func (d *Document) Bytes() []byte { return append([]byte(d.prefix), d.root.Pack()...) }

// Root returns the top-level object.
func (d *Document) Root() Node { return Node{doc: d, value: d.root.Value, multiline: true} }

// depth measures nesting without recursion, so that the parser's is safe.
func depth(data []byte) (deepest int) {
	level := 0
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		case bytes.HasPrefix(data[i:], []byte("//")):
			i = skipPast(data, i+2, "\n")
		case bytes.HasPrefix(data[i:], []byte("/*")):
			i = skipPast(data, i+2, "*/")
		case c == '{' || c == '[':
			level++
			deepest = max(deepest, level)
		case c == '}' || c == ']':
			level--
		}
	}
	return deepest
}

// skipPast returns the index of the last byte of the next end.
func skipPast(data []byte, from int, end string) int {
	at := bytes.Index(data[from:], []byte(end))
	if at < 0 {
		return len(data)
	}
	return from + at + len(end) - 1
}

// indentAfter returns the indentation of the value that follows space, if
// that value starts a line.
func indentAfter(space []byte) (string, bool) {
	at := bytes.LastIndexByte(space, '\n')
	if at < 0 {
		return "", false
	}
	line := space[at+1:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))]), true
}
