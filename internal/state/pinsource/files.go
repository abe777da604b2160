package pinsource

import (
	"io/fs"
	"os"
)

// treeFiles is the files below a directory. No link leads out of it.
//
// It opens the directory anew for each call. A Source is never closed, and on
// Windows nobody can move or delete a directory that is held open.
type treeFiles string

func (dir treeFiles) Open(name string) (fs.File, error) {
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.FS().Open(name)
}

// Stat does not open the file, since that would wait on a FIFO.
func (dir treeFiles) Stat(name string) (fs.FileInfo, error) {
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return fs.Stat(root.FS(), name)
}
