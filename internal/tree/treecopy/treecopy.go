// Package treecopy keeps a throwaway copy of a work tree in the system's
// temporary directory, and turns it from one set of files into another. It only
// ever reads the work tree.
package treecopy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/hint"
)

const (
	prefix   = "claimpin-copy-"
	lockName = "lock"
	// maxCopies bounds how many copies of one work tree exist at once.
	maxCopies = 100
	// setUpTime is how long a new directory may be without its lock file.
	setUpTime = time.Minute
)

// Copy is a directory that stands in for a work tree. It is not safe for
// concurrent use.
type Copy struct {
	// Root has the same last name as the work tree's root, which some tools read.
	Root string

	source string
	home   string // holds Root, the lock and the scratch directories
	lock   *flock.Flock
	placed map[string]placed
	kept   map[string]bool
}

// New makes an empty copy of the work tree at source. It first removes the
// copies that dead processes left behind. Close the result.
//
// A work tree gets the same path each time that it is free, since compilers
// cache by path.
func New(source string) (*Copy, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	temp = fsdir.Resolve(temp)
	if _, inside := fsdir.Within(source, temp); inside {
		return nil, hint.Wrap(fmt.Errorf("the temporary directory %s lies in the work tree", temp), "set "+tempVariable()+" to a directory outside it")
	}
	removeAbandoned(temp)
	c := &Copy{source: source, placed: map[string]placed{}, kept: map[string]bool{}}
	if err := c.takeHome(temp); err != nil {
		return nil, hint.Wrap(fmt.Errorf("make a copy of the work tree: %w", err), "set "+tempVariable()+" to a directory with room for one")
	}
	c.Root = filepath.Join(c.home, "tree", filepath.Base(source))
	if err := os.MkdirAll(c.Root, 0o755); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// tempVariable names the variable that os.TempDir reads.
func tempVariable() string {
	if runtime.GOOS == "windows" {
		return "TMP"
	}
	return "TMPDIR"
}

func (c *Copy) takeHome(temp string) error {
	for n := range maxCopies {
		c.home = filepath.Join(temp, prefix+digest.Short(c.source)+"-"+strconv.Itoa(n))
		err := os.Mkdir(c.home, 0o700)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return err
		}
		c.lock = flock.New(filepath.Join(c.home, lockName))
		// Where the file system has no locks, no other process can take this one either.
		if locked, err := c.lock.TryLock(); locked || err != nil {
			return nil //nolint:nilerr // See above.
		}
	}
	return fmt.Errorf("%s holds %d copies of it already", temp, maxCopies)
}

// Scratch returns a path beside the copy that is removed along with it.
func (c *Copy) Scratch(name string) string { return filepath.Join(c.home, "scratch-"+name) }

// Close removes the copy.
func (c *Copy) Close() error { return removeHome(c.home, c.lock) }

// removeHome removes the lock file last, so that a removal which is cut short
// is finished by the next process.
func removeHome(home string, lock *flock.Flock) error {
	entries, err := os.ReadDir(home)
	for _, entry := range entries {
		if entry.Name() != lockName {
			err = errors.Join(err, removeAll(filepath.Join(home, entry.Name())))
		}
	}
	if err = errors.Join(err, lock.Close()); err != nil {
		return fmt.Errorf("remove the copy %s: %w", home, err)
	}
	_ = os.Remove(lock.Path()) // another process may be removing these two as well
	_ = os.Remove(home)
	return nil
}

// removeAbandoned removes each copy whose lock is free.
func removeAbandoned(temp string) {
	entries, _ := os.ReadDir(temp)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		home := filepath.Join(temp, entry.Name())
		lock := flock.New(filepath.Join(home, lockName))
		if _, err := os.Lstat(lock.Path()); err != nil {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > setUpTime {
				_ = os.Remove(home)
			}
			continue
		}
		if locked, _ := lock.TryLock(); locked {
			_ = removeHome(home, lock) // what stays only takes room
		}
	}
}

// removeAll also removes directories that a test made read-only.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
