// Package merkle encodes one directory as a node, whose SHA-256 is the
// directory's identity. docs/content-identity.md specifies the format.
package merkle

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

// Header starts every node and names the version of the encoding.
const Header = "claimpin tree 1\n"

// Sum is a SHA-256 digest.
type Sum [sha256.Size]byte

func (s Sum) String() string { return hex.EncodeToString(s[:]) }

// Type is the letter that says what an item is.
type Type byte

// The types of item.
const (
	File       Type = 'f'
	Executable Type = 'x'
	Symlink    Type = 'l'
	Directory  Type = 'd'
	Unreadable Type = 'u' // its Sum is zero
)

// Item is one name in a node.
type Item struct {
	Name string
	Type Type
	Sum  Sum
}

// Append adds an item to a node. Items must come in the byte order of their names.
func Append(node []byte, item Item) []byte {
	node = append(node, byte(item.Type), ' ')
	node = hex.AppendEncode(node, item.Sum[:])
	node = append(append(node, ' '), item.Name...)
	return append(node, 0)
}

// Parse returns the items of a node. It accepts only what Append can make of a
// real directory, so names from a stranger's node never lead out of the tree.
func Parse(node []byte) ([]Item, error) {
	rest, ok := bytes.CutPrefix(node, []byte(Header))
	if !ok {
		return nil, errors.New("not a manifest node of a known version")
	}
	const nameAt = len("f ") + 2*sha256.Size + len(" ")
	var items []Item
	for len(rest) > 0 {
		var line []byte
		if line, rest, ok = bytes.Cut(rest, []byte{0}); !ok || len(line) <= nameAt {
			return nil, fmt.Errorf("manifest node: item %d is cut short", len(items)+1)
		}
		item, digest := Item{Type: Type(line[0]), Name: string(line[nameAt:])}, line[2:nameAt-1]
		_, err := hex.Decode(item.Sum[:], digest)
		if err != nil || bytes.ContainsAny(digest, "ABCDEF") || line[1] != ' ' || line[nameAt-1] != ' ' || !item.valid() {
			return nil, fmt.Errorf("manifest node: item %d is malformed", len(items)+1)
		}
		if len(items) > 0 && items[len(items)-1].Name >= item.Name {
			return nil, fmt.Errorf("manifest node: item %d is out of order", len(items)+1)
		}
		items = append(items, item)
	}
	return items, nil
}

func (i Item) valid() bool {
	switch i.Type {
	case File, Executable, Symlink, Directory, Unreadable:
		return i.Name != "." && i.Name != ".." && !strings.Contains(i.Name, "/")
	}
	return false
}
