package merkle

import (
	"bytes"
	"strings"
	"testing"
)

func encode(items ...Item) []byte {
	node := []byte(Header)
	for _, item := range items {
		node = Append(node, item)
	}
	return node
}

func TestParseRefusesWhatNoDirectoryGives(t *testing.T) {
	a, b := Item{Name: "a", Type: File, Sum: Sum{0xab}}, Item{Name: "b", Type: Directory}
	good := string(encode(a, b))
	for name, node := range map[string]string{
		"newer version": strings.Replace(good, "tree 1", "tree 2", 1),
		"cut short":     good[:len(good)-1],
		"upper case":    strings.Replace(good, "ab0", "AB0", 1),
		"out of order":  string(encode(b, a)),
		"twice":         string(encode(a, a)),
		"parent":        string(encode(Item{Name: "..", Type: Directory})),
		"slash":         string(encode(Item{Name: "a/b", Type: File})),
		"no name":       string(encode(Item{Type: File})),
		"unknown type":  string(encode(Item{Name: "a", Type: 'z'})),
	} {
		if _, err := Parse([]byte(node)); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

// A node has one spelling, or two digests could name one directory.
func FuzzParse(f *testing.F) {
	f.Add(encode())
	f.Add(encode(Item{Name: "a \n\xff", Type: Symlink, Sum: Sum{1}}, Item{Name: "b", Type: Directory}))
	f.Fuzz(func(t *testing.T, node []byte) {
		if items, err := Parse(node); err == nil && !bytes.Equal(encode(items...), node) {
			t.Errorf("%q encodes as %q", node, encode(items...))
		}
	})
}
