package jsonedit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"
)

// Node is a value in a document. The zero Node stands for one that is absent,
// and reads as empty, so lookups can be chained.
type Node struct {
	doc   *Document
	value hujson.ValueTrimmed
	path  string
	// indent is that of the line on which the value starts.
	indent string
	// multiline says whether the value's siblings each start a line.
	multiline bool
}

// entry is an object's member or an array's element; only a member has a name.
type entry = hujson.ObjectMember

// Exists reports whether the value is present.
func (n Node) Exists() bool { return n.value != nil }

// Empty reports whether the value is an object or array with nothing in it, not even a comment.
func (n Node) Empty() bool {
	entries, tail := n.open()
	return tail != nil && len(entries) == 0 && len(bytes.TrimSpace(*tail)) == 0
}

// Text returns a string's content, or how a number or boolean is spelled.
func (n Node) Text() string {
	literal, _ := n.value.(hujson.Literal)
	return literal.String()
}

// Keys returns an object's keys in order.
func (n Node) Keys() []string {
	var keys []string
	if object, ok := n.value.(*hujson.Object); ok {
		for _, member := range object.Members {
			keys = append(keys, member.Name.Value.(hujson.Literal).String())
		}
	}
	return keys
}

// Get returns an object's member. Of two with one key it is the last, as in JavaScript.
func (n Node) Get(key string) Node {
	at := n.index(key)
	if at < 0 {
		return Node{}
	}
	entries, _ := n.open()
	return n.child(entries[at], n.path+"."+key)
}

// Elements returns an array's elements.
func (n Node) Elements() []Node {
	var elements []Node
	if array, ok := n.value.(*hujson.Array); ok {
		for _, element := range array.Elements {
			elements = append(elements, n.child(entry{Value: element}, n.path+"[]"))
		}
	}
	return elements
}

// Texts returns the Text of each of an array's elements.
func (n Node) Texts() []string {
	var texts []string
	for _, element := range n.Elements() {
		texts = append(texts, element.Text())
	}
	return texts
}

// Object returns the object under key, which it adds if it is absent.
func (n Node) Object(key string) (Node, error) { return n.ensure(key, "{}", "an object") }

// Array returns the array under key, which it adds if it is absent.
func (n Node) Array(key string) (Node, error) { return n.ensure(key, "[]", "an array") }

func (n Node) ensure(key, empty, want string) (Node, error) {
	if err := n.Default(key, json.RawMessage(empty)); err != nil {
		return Node{}, err
	}
	child := n.Get(key)
	if child.value.Kind() != hujson.Kind(empty[0]) {
		return Node{}, fmt.Errorf("%q is not %s", child.path[1:], want)
	}
	return child, nil
}

// Default adds a member at the end of an object that has none with that key.
func (n Node) Default(key string, value json.RawMessage) error {
	if _, ok := n.value.(*hujson.Object); !ok {
		return fmt.Errorf("cannot add %q to what is not an object", key)
	}
	if n.index(key) >= 0 {
		return nil
	}
	return n.add(hujson.String(key), value)
}

// Append adds an element at the end of an array.
func (n Node) Append(value json.RawMessage) error {
	if _, ok := n.value.(*hujson.Array); !ok {
		return fmt.Errorf("cannot append to %q, which is not an array", n.path)
	}
	return n.add(nil, value)
}

// Delete removes an object's member, if it has one with that key.
func (n Node) Delete(key string) {
	if at := n.index(key); at >= 0 {
		n.remove(at)
	}
}

// DeleteFunc removes the elements for which drop is true, and returns how many.
func (n Node) DeleteFunc(drop func(Node) bool) (removed int) {
	for at, element := range slices.Backward(n.Elements()) {
		if drop(element) {
			n.remove(at)
			removed++
		}
	}
	return removed
}

func (n Node) index(key string) int {
	for at, have := range slices.Backward(n.Keys()) {
		if have == key {
			return at
		}
	}
	return -1
}

func (n Node) child(e entry, path string) Node {
	indent, multiline := indentAfter(*lead(&e))
	if !multiline {
		indent = n.indent
	}
	return Node{doc: n.doc, value: e.Value.Value, path: path, indent: indent, multiline: multiline}
}

// open returns a copy of the entries, and the space before the closing
// bracket, which is nil for a value that has no brackets.
func (n Node) open() ([]entry, *hujson.Extra) {
	switch value := n.value.(type) {
	case *hujson.Object:
		return slices.Clone(value.Members), &value.AfterExtra
	case *hujson.Array:
		entries := make([]entry, len(value.Elements))
		for at, element := range value.Elements {
			entries[at].Value = element
		}
		return entries, &value.AfterExtra
	}
	return nil, nil
}

func (n Node) store(entries []entry) {
	switch value := n.value.(type) {
	case *hujson.Object:
		value.Members = entries
	case *hujson.Array:
		value.Elements = nil
		for _, e := range entries {
			value.Elements = append(value.Elements, e.Value)
		}
	}
}

// lead returns the space and comments before an entry.
func lead(e *entry) *hujson.Extra {
	if e.Name.Value != nil {
		return &e.Name.BeforeExtra
	}
	return &e.Value.BeforeExtra
}
