// Package store keeps records and blobs in files, and reads them together with
// the exports in the work tree. Files are written once and never changed, so
// writers need no lock against each other.
package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/bundle"
)

// The names in and around a store.
const (
	// TreeDir is claimpin's directory in the work tree; exports lie directly in it.
	TreeDir    = ".claimpin"
	RecordsDir = "records"
	BlobsDir   = "blobs"
	ImportsDir = "imports"
	CacheDir   = "cache"

	recordSuffix = ".json"
	private      = 0o600
	privateDir   = 0o700
)

// Store is the union of a repository's store directories and exports. It is
// not safe for concurrent use.
type Store struct {
	// Dirs are read together; the first that can be written is written to.
	// None of them need exist.
	Dirs []string
	// Exports is the directory of the committed bundles.
	Exports string
	// NoCache makes every read check every signature.
	NoCache bool

	local    string
	writable string
	opened   time.Time
	sources  sources
	// checked outlives Refresh, and takes the place of the cache where NoCache is set.
	checked checkedHere
}

// Open locates the store of a work tree, and creates nothing.
func Open(tree *gitstate.Worktree) (*Store, error) {
	s := &Store{Exports: filepath.Join(tree.Root, TreeDir), opened: time.Now()}
	s.checked = checkedHere{dirs: map[string][]checked{}, bundles: map[string]*source{}}
	s.local = filepath.Join(s.Exports, "local")
	if dir := os.Getenv("CLAIMPIN_DIR"); dir != "" {
		dir, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		s.Dirs = append(s.Dirs, dir)
	}
	if tree.CommonDir != "" {
		s.Dirs = append(s.Dirs, filepath.Join(tree.CommonDir, "claimpin"))
	}
	s.Dirs = append(s.Dirs, s.local)
	return s, nil
}

// Dir returns the directory to write to, and creates it.
func (s *Store) Dir() (string, error) {
	if s.writable != "" {
		return s.writable, nil
	}
	var failures []error
	for _, dir := range s.Dirs {
		err := s.makeWritable(dir)
		if err == nil {
			s.writable = dir
			return dir, nil
		}
		failures = append(failures, err)
		if os.Getenv("CLAIMPIN_DIR") != "" {
			break // the user's choice is not silently passed over
		}
	}
	return "", hint.Wrap(fmt.Errorf("the store cannot be written: %w", errors.Join(failures...)),
		"free some space, or set CLAIMPIN_DIR to a directory that you can write to")
}

// makeWritable creates dir and tries a real write, since a sandbox may refuse what the permissions allow.
func (s *Store) makeWritable(dir string) error {
	if dir == s.local {
		if err := os.MkdirAll(s.Exports, 0o755); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, privateDir); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, atomicfile.TempPrefix+"*")
	if err != nil {
		return err
	}
	if err := errors.Join(file.Close(), os.Remove(file.Name())); err != nil {
		return err
	}
	ignore := filepath.Join(dir, ".gitignore")
	if _, err := os.Lstat(ignore); dir == s.local && err != nil {
		return atomicfile.Write(ignore, []byte("*\n"), private)
	}
	return nil
}

// Home returns the directory that holds this machine's own state: caches, the
// worktree's task and, if need be, the key. It is empty while there is no
// store. A .claimpin/local that came with a checkout is never taken while the
// directory in git's can be written.
func (s *Store) Home() string {
	if s.writable != "" {
		return s.writable
	}
	if exists(s.local) {
		if dir, err := s.Dir(); err == nil {
			return dir
		}
	}
	if exists(s.Dirs[0]) {
		return s.Dirs[0]
	}
	return ""
}

// Write puts a file durably at a slash-separated path in the store.
func (s *Store) Write(name string, data []byte) error {
	return s.write(name, data, atomicfile.Write)
}

func (s *Store) write(name string, data []byte, write func(string, []byte, os.FileMode) error) error {
	dir, err := s.Dir()
	if err != nil {
		return err
	}
	path := filepath.Join(dir, filepath.FromSlash(name))
	if err = write(path, data, private); errors.Is(err, os.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), privateDir); err == nil {
			err = write(path, data, private)
		}
	}
	if err != nil {
		return hint.Wrap(fmt.Errorf("write to the store: %w", err), "check the disk's free space and the store's permissions, then try again")
	}
	return nil
}

// Append stores a sealed record. Writing it again, with more signatures,
// replaces the file.
func (s *Store) Append(r *record.Record, envelope []byte) error {
	if err := s.Write(RecordsDir+"/"+TaskDir(r.Task)+"/"+string(r.ID)+recordSuffix, envelope); err != nil {
		return err
	}
	r.Stored = true
	s.Refresh()
	return nil
}

// Import stores the content of a bundle, which the caller has checked.
func (s *Store) Import(data []byte) error {
	defer s.Refresh()
	return s.Write(ImportsDir+"/"+bundle.Name(data), data)
}

// Refresh makes the next read see what was written since the last.
func (s *Store) Refresh() { s.sources, s.opened = sources{}, time.Now() }

// TaskDir returns the name of a task's directory under RecordsDir. It is safe
// on every file system, also one that ignores case.
func TaskDir(task string) string {
	readable := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToLower(r)
		}
		return '-'
	}, task)
	return readable[:min(len(readable), 40)] + "-" + digest.Hex([]byte(task))[:16]
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
