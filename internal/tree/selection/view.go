package selection

import (
	"crypto/sha256"
	"iter"
	"sync"

	"github.com/claimpin/claimpin/internal/tree/filetree"
	"github.com/claimpin/claimpin/internal/tree/merkle"
)

// View is a directory as a filter sees it.
type View struct {
	// Prefix is the directory's path. It is "" or ends in a slash.
	Prefix string

	dir    *filetree.Dir
	filter Filter
	known  *Summaries
}

// Item is a child that the filter chooses, with its digest under that filter.
type Item struct {
	filetree.Child
	// Below and View are set for a directory.
	Below filetree.Summary
	View  View
}

// Items yields what is chosen in the directory, sorted by name. An Item is valid
// until the next one.
func (v View) Items() iter.Seq[*Item] {
	return func(yield func(*Item) bool) {
		var it Item
		for child := range v.dir.Children() {
			if child.Dir == nil {
				if !v.filter.file(child.Name) {
					continue
				}
			} else if !v.enter(&child, &it) {
				continue
			}
			it.Child = child
			if !yield(&it) {
				return
			}
		}
	}
}

// enter reports whether a directory counts. One that cannot be read does if the
// filter could choose anything in it.
func (v View) enter(child *filetree.Child, it *Item) bool {
	below := v.filter.enter(child.Name)
	if below.none() || child.Type == merkle.Unreadable {
		return !below.none()
	}
	it.View = View{v.Prefix + child.Name + "/", child.Dir, below, v.known}
	it.Below = it.View.summary()
	child.Sum = it.Below.Sum
	return it.Below.Files > 0
}

// node appends the directory's encoding to buf.
func (v View) node(buf []byte) ([]byte, filetree.Summary) {
	var summary filetree.Summary
	buf = append(buf, merkle.Header...)
	for it := range v.Items() {
		summary.Add(it.Type, it.Below)
		buf = merkle.Append(buf, it.Item)
	}
	summary.Sum = sha256.Sum256(buf)
	return buf, summary
}

var scratch = sync.Pool{New: func() any { return new([]byte) }}

func (v View) summary() filetree.Summary {
	if v.filter.All() {
		return v.dir.Summary
	}
	key := v.key()
	summary, ok := v.known.find(key)
	if !ok {
		buf := scratch.Get().(*[]byte)
		*buf, summary = v.node((*buf)[:0])
		scratch.Put(buf)
		v.known.add(key, summary, v.dir.Len())
	}
	return summary
}
