package selection

import (
	"path"

	"github.com/claimpin/claimpin/internal/tree/filetree"
	"github.com/claimpin/claimpin/internal/tree/merkle"
)

// Entry is a file that a scan saw.
type Entry struct {
	merkle.Item
	// Input says that the selection has the file.
	Input bool
	// Ignored says that git ignores the file, so that only its name is known.
	Ignored bool
}

// Walk calls visit with the files of each directory that the scan entered,
// inputs or not. A directory comes before those in it, and the root is ".".
// The slice is valid only during the call.
func (s *Selection) Walk(visit func(dir string, files []Entry)) {
	var files []Entry
	var walk func(dirPath string, dir *filetree.Dir, chosen Filter)
	walk = func(dirPath string, dir *filetree.Dir, chosen Filter) {
		files = files[:0]
		for child := range dir.Children() {
			switch {
			case child.Dir == nil:
				files = append(files, Entry{Item: child.Item, Input: chosen.file(child.Name)})
			case child.Type == merkle.Unreadable:
				below := chosen.enter(child.Name)
				files = append(files, Entry{Item: child.Item, Input: !below.none()})
			}
		}
		for name := range dir.IgnoredFiles() {
			files = append(files, Entry{Item: merkle.Item{Name: name}, Ignored: true})
		}
		visit(dirPath, files)
		for name, sub := range dir.Subs() {
			walk(path.Join(dirPath, name), sub, chosen.enter(name))
		}
	}
	walk(".", s.top.dir, s.top.filter)
}
