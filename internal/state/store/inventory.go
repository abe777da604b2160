package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
)

// File is a file in a store directory.
type File struct {
	Path     string
	Size     int64
	Modified time.Time
}

// Inventory lists the files of one store directory that upkeep deals with. It
// holds only names that claimpin gives, since the directory may be the user's.
type Inventory struct {
	Records map[record.ID]File
	Blobs   map[gitstate.Digest]File
	// Temporary files are being written, or were left by a killed writer.
	Temporary []File
	// Caches are those of one task, bundle or worktree, which may be long gone.
	Caches []File
}

// TakeInventory lists dir, which need not exist. It follows no links.
func TakeInventory(dir string) (*Inventory, error) {
	in := &Inventory{Records: map[record.ID]File{}, Blobs: map[gitstate.Digest]File{}}
	const deepest = 3
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		parts := strings.Split(name, "/")
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() && (len(parts) == deepest || !ownDir(parts[0])) {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			in.add(parts, File{filepath.Join(dir, filepath.FromSlash(name)), info.Size(), info.ModTime()})
		}
		return nil
	})
	return in, err
}

func ownDir(name string) bool {
	return slices.Contains([]string{RecordsDir, BlobsDir, ImportsDir, CacheDir, "hooks", "probes", "worktrees"}, name)
}

func (in *Inventory) add(parts []string, file File) {
	name := parts[len(parts)-1]
	id, isJSON := strings.CutSuffix(name, recordSuffix)
	switch {
	case strings.HasPrefix(name, atomicfile.TempPrefix):
		in.Temporary = append(in.Temporary, file)
	case len(parts) == 1:
	case parts[0] == RecordsDir && isJSON && record.ID(id).Valid():
		in.Records[record.ID(id)] = file
	case parts[0] == BlobsDir && record.ID(name).Valid():
		in.Blobs[gitstate.Digest(name)] = file
	case parts[0] == CacheDir && endsInDigest(name):
		in.Caches = append(in.Caches, file)
	}
}

func endsInDigest(name string) bool {
	const shortest = 12
	return len(name)-len(strings.TrimRight(name, "0123456789abcdef")) >= shortest
}

// CheckBlob reads a blob's file and compares its digest with its name. The error is
// ErrBadBlob only where the content is known to be wrong.
func CheckBlob(name gitstate.Digest, file File) error {
	if file.Size == 0 || file.Size > MaxBlob {
		return ErrBadBlob
	}
	data, err := os.ReadFile(file.Path)
	if err == nil {
		_, err = Expand(name, data)
	}
	return err
}

// Tasks reads every task. Files too damaged to say whose they are come as the
// Damage of a task without a name, and of no other.
func (s *Store) Tasks() []*ledger.Task {
	var tasks []*ledger.Task
	claimed := map[string]bool{}
	for _, name := range s.TaskNames() {
		task := s.Task(name)
		task.Damage = list.Filter(task.Damage, func(d record.Damage) bool { return !d.Bundle || s.source(d.Path).Task != "" })
		claimed[TaskDir(name)] = true
		tasks = append(tasks, task)
	}
	var stray []record.Damage
	for _, path := range append(s.TaskDirs(), s.Bundles()...) {
		if src := s.source(path); src.Task == "" {
			stray = append(stray, list.Filter(src.damage, func(d record.Damage) bool { return d.Bundle || !claimed[filepath.Base(path)] })...)
		}
	}
	if len(stray) > 0 {
		tasks = append(tasks, ledger.New("", nil, stray))
	}
	return tasks
}

// Manifests follows stored manifests, and reads each directory's node once.
type Manifests struct {
	store *Store
	whole map[gitstate.Digest]bool
	// Visited has each node that Whole came to, children before their parents.
	Visited []gitstate.Digest
}

// Manifests returns a walker that has visited nothing.
func (s *Store) Manifests() *Manifests {
	return &Manifests{store: s, whole: map[gitstate.Digest]bool{}}
}

// Whole reports whether the node and all below it can be read.
func (m *Manifests) Whole(node gitstate.Digest) bool {
	whole, known := m.whole[node]
	if known {
		return whole
	}
	var children []gitstate.Digest
	data, err := m.store.Blob(node)
	if err == nil {
		children, err = gitstate.Subtrees(data)
	}
	whole = err == nil
	for _, child := range children {
		whole = m.Whole(child) && whole
	}
	m.whole[node], m.Visited = whole, append(m.Visited, node)
	return whole
}
