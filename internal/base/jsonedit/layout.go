package jsonedit

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"
)

// add appends an entry, on a line of its own where its siblings have theirs.
func (n Node) add(name hujson.ValueTrimmed, value json.RawMessage) error {
	entries, tail := n.open()
	indent, multiline := n.indent+n.doc.unit, n.multiline
	if len(entries) > 0 {
		indent, multiline = indentAfter(*lead(&entries[len(entries)-1]))
	}
	parsed, err := n.doc.format(value, indent, multiline)
	if err != nil {
		return err
	}
	added := entry{Name: hujson.Value{Value: name}, Value: parsed}
	if len(entries) > 0 && entries[len(entries)-1].Value.AfterExtra != nil {
		added.Value.AfterExtra = hujson.Extra{} // keeps the trailing comma
	}
	if multiline {
		if name != nil {
			added.Value.BeforeExtra = hujson.Extra(" ")
		}
		// A comment after the last entry stays beside that entry.
		comments, closing := splitComments(*tail)
		*lead(&added) = slices.Concat(comments, []byte(n.doc.newline+indent))
		if len(entries) == 0 {
			closing = []byte(n.doc.newline + n.indent)
		}
		*tail = closing
	}
	n.store(append(entries, added))
	return nil
}

// remove takes an entry out and keeps the comments around it.
func (n Node) remove(at int) {
	entries, tail := n.open()
	gone := entries[at]
	entries = slices.Delete(entries, at, at+1)
	following := tail
	if at < len(entries) {
		following = lead(&entries[at])
	} else if at > 0 {
		// Space after a last value, even none, is what makes a trailing comma.
		last := &entries[at-1].Value
		*lead(&gone), last.AfterExtra = slices.Concat(last.AfterExtra, *lead(&gone)), gone.Value.AfterExtra
	}
	if comments, space := splitComments(*lead(&gone)); len(comments) > 0 {
		if rest, _ := splitComments(*following); len(rest) == 0 && bytes.Contains(*following, []byte("\n")) {
			space = nil // else it is what ends a line comment
		}
		*following = slices.Concat(comments, space, *following)
	}
	if len(entries) == 0 && len(bytes.TrimSpace(*tail)) == 0 {
		*tail = nil
	}
	n.store(entries)
}

// splitComments separates the white space at the end of extra from what precedes it.
func splitComments(extra []byte) (comments, space []byte) {
	comments = bytes.TrimRight(extra, " \t\r\n")
	return comments, extra[len(comments):]
}

func (d *Document) format(value json.RawMessage, indent string, multiline bool) (hujson.Value, error) {
	var text bytes.Buffer
	var err error
	if multiline {
		err = json.Indent(&text, value, indent, d.unit)
	} else {
		err = json.Compact(&text, value)
	}
	if err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(text.Bytes()), []byte("\n"), []byte(d.newline)))
}
