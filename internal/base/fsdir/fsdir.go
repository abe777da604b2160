// Package fsdir reads a directory through an open handle, as cheaply as each
// platform allows. It follows no symlink and never waits on a FIFO.
package fsdir

import (
	"errors"
	"io/fs"
	"math/bits"
	"path/filepath"
	"syscall"
	"time"
)

// Kind is the type of a directory entry.
type Kind uint8

// The kinds of entry.
const (
	Other Kind = iota // a FIFO, socket or device
	File
	Executable
	Symlink
	Directory
)

// Info is what a stat call says about an entry.
type Info struct {
	Key  Key
	Size int64
	Kind Kind
	// ReadOnly marks a file that nobody may write, and Device a character
	// device. Neither is set on Windows.
	ReadOnly, Device bool
}

// Name is one entry of a listing.
type Name struct {
	Name  string
	IsDir bool
}

// ErrNotRegular says that a file became something else before it was read.
var ErrNotRegular = errors.New("not a regular file")

// Key changes whenever its file does, provided that it was Settled.
type Key struct {
	Changed int64  // ctime in nanoseconds, which no program can set back
	Rest    uint64 // a hash of mtime, size, inode and mode
}

const (
	// fineTick is well above the 1 to 16 ms by which kernels advance file times.
	fineTick = 100 * time.Millisecond
	// coarseTick is above the 2 s of FAT, the coarsest file system in use.
	coarseTick = 3 * time.Second
)

// Settled reports whether any write after start must change the key. A younger
// key proves nothing: a second write in the same clock tick would keep it.
func (k Key) Settled(start time.Time) bool {
	tick := fineTick
	if k.Coarse() {
		tick = coarseTick
	}
	return k.Changed > 0 && k.Changed < start.UnixNano()-int64(tick)
}

// Coarse reports whether the key seems to come from a file system that keeps
// only hundredths of a second, or less.
func (k Key) Coarse() bool { return k.Changed%int64(10*time.Millisecond) == 0 }

// newKey mixes in steps that are each one-to-one, so a change to any single
// field is certain to change the key.
func newKey(ctime, mtime, size int64, inode uint64, mode uint32) Key {
	const odd = 0x9e3779b97f4a7c15
	rest := uint64(mtime)
	for _, field := range [...]uint64{uint64(size), inode, uint64(mode)} {
		rest = bits.RotateLeft64(rest*odd, 29)*odd ^ field
	}
	return Key{Changed: ctime, Rest: rest}
}

// Gone reports whether err says that a path does not exist.
func Gone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Resolve resolves the symlinks in as much of path as exists.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}

func names(entries []fs.DirEntry) []Name {
	list := make([]Name, len(entries))
	for i, entry := range entries {
		list[i] = Name{Name: entry.Name(), IsDir: entry.IsDir()}
	}
	return list
}

// Within returns an absolute path relative to dir, and whether it lies in dir or
// is dir. It follows no symlink.
func Within(dir, path string) (string, bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}
