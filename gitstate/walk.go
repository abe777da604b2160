package gitstate

import (
	"path"

	"github.com/claimpin/claimpin/internal/tree/filetree"
	"github.com/claimpin/claimpin/internal/tree/merkle"
)

// Entry is a file that a scan saw.
type Entry struct {
	Name string
	// Type is the letter that a manifest node has for the file, and SHA256 its digest.
	Type   byte
	SHA256 [32]byte
	// Input says that the manifest has the file.
	Input bool
	// Ignored says that the file was not read, so that only its name is known.
	Ignored bool
}

// Walk calls visit with the files of each directory that the scan entered,
// inputs or not. A directory comes before those in it, and the root is ".".
// The slice is valid only during the call.
func (m *Manifest) Walk(visit func(dir string, files []Entry)) {
	var files []Entry
	var walk func(dirPath string, dir *filetree.Dir, chosen filter)
	walk = func(dirPath string, dir *filetree.Dir, chosen filter) {
		files = files[:0]
		for child := range dir.Children() {
			switch {
			case child.Dir == nil:
				files = append(files, Entry{Name: child.Name, Type: byte(child.Type), SHA256: child.Sum, Input: chosen.file(child.Name)})
			case child.Type == merkle.Unreadable:
				below := chosen.enter(child.Name)
				files = append(files, Entry{Name: child.Name, Type: byte(child.Type), Input: !below.none()})
			}
		}
		for name := range dir.IgnoredFiles() {
			files = append(files, Entry{Name: name, Ignored: true})
		}
		visit(dirPath, files)
		for name, sub := range dir.Subs() {
			walk(path.Join(dirPath, name), sub, chosen.enter(name))
		}
	}
	walk(".", m.top.dir, m.top.filter)
}
