// Package atomicfile replaces files so that a reader, or a crash, sees either
// the old content or the new.
package atomicfile

import (
	"bufio"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// TempPrefix starts the name of a file that is still being written. One that
// a killed writer left behind is harmless.
const TempPrefix = ".tmp-"

// Step is one stage of a write.
type Step string

// The steps of a write, in order. A write that is not durable skips the syncs.
const (
	StepCreate  Step = "create"
	StepWrite   Step = "write"
	StepSync    Step = "sync"
	StepRename  Step = "rename"
	StepSyncDir Step = "sync-dir"
)

// Fault is nil except in tests, which set it before any write begins. It is
// called before each step of the write to path, and its error is that step's.
var Fault func(step Step, path string) error

// Write puts data at path, durably: it returns after the file and its
// directory entry are synced. The directory must exist.
func Write(path string, data []byte, perm fs.FileMode) error {
	return write(anywhere{}, path, [][]byte{data}, perm, true)
}

// WriteUnsynced is Write for files whose loss in a power cut costs only time.
func WriteUnsynced(path string, data []byte, perm fs.FileMode) error {
	return WriteParts(path, [][]byte{data}, perm)
}

// WriteParts is WriteUnsynced for content that is too large to join in memory.
func WriteParts(path string, parts [][]byte, perm fs.FileMode) error {
	return write(anywhere{}, path, parts, perm, false)
}

// WriteIn is Write for a path that must not lead out of root.
func WriteIn(root *os.Root, path string, data []byte, perm fs.FileMode) error {
	return write(root, path, [][]byte{data}, perm, true)
}

// files is the part of *os.Root that a write needs.
type files interface {
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Rename(from, to string) error
	Remove(name string) error
}

type anywhere struct{}

func (anywhere) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}
func (anywhere) Rename(from, to string) error { return os.Rename(from, to) }
func (anywhere) Remove(name string) error     { return os.Remove(name) }

func write(in files, path string, parts [][]byte, perm fs.FileMode, durable bool) error {
	dir := filepath.Dir(path)
	name := filepath.Join(dir, TempPrefix+strconv.FormatUint(rand.Uint64(), 36))
	var temp *os.File
	var err error
	step := func(s Step, do func() error) {
		if err == nil && Fault != nil {
			err = Fault(s, path)
		}
		if err == nil {
			err = do()
		}
	}
	step(StepCreate, func() (err error) {
		temp, err = in.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		return err
	})
	if err != nil {
		return failure(path, err)
	}
	step(StepWrite, func() error {
		if err := writeAll(temp, parts); err != nil || perm == 0o600 {
			return err
		}
		return temp.Chmod(perm)
	})
	if durable {
		step(StepSync, temp.Sync)
	}
	if closeErr := temp.Close(); err == nil {
		err = closeErr
	}
	step(StepRename, func() error { return rename(in, name, path) })
	if err != nil {
		_ = in.Remove(name)
		return failure(path, err)
	}
	if durable {
		// Its failure is no error: Windows and some file systems cannot sync a directory.
		step(StepSyncDir, func() error { return syncDir(in, dir) })
	}
	return nil
}

func writeAll(file *os.File, parts [][]byte) error {
	// A single part goes to the file without a copy.
	buffered := bufio.NewWriterSize(file, min(len(parts), 1<<10)<<8)
	for _, part := range parts {
		_, _ = buffered.Write(part) // Flush returns the first error
	}
	return buffered.Flush()
}

func syncDir(in files, dir string) error {
	d, err := in.OpenFile(dir, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(d.Sync(), d.Close())
}

// failure names the file that the caller asked for, not the temporary one.
func failure(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
