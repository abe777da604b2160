// Package limit reads input of an unknown size into bounded memory.
package limit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ErrTooLarge is wrapped by the error for input that is over its limit.
var ErrTooLarge = errors.New("too large")

// ReadAll reads r to its end, and fails if it holds more than size bytes.
func ReadAll(r io.Reader, size int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, size+1))
	if int64(len(data)) > size {
		return nil, fmt.Errorf("%w: the limit is %s", ErrTooLarge, Size(size))
	}
	return data, err
}

// ReadFile reads a regular file of at most size bytes. It opens no other kind of
// file, since opening a pipe would wait for a writer.
func ReadFile(path string, size int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err == nil {
		err = checkFile(info, size)
	}
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// ReadFS is ReadFile for a file of fsys.
func ReadFS(fsys fs.FS, name string, size int64) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	if err == nil {
		err = checkFile(info, size)
	}
	if err != nil {
		return nil, err
	}
	return fs.ReadFile(fsys, name)
}

func checkFile(info fs.FileInfo, size int64) error {
	if !info.Mode().IsRegular() || info.Size() > size {
		return fmt.Errorf("%s is not a regular file of at most %s", info.Name(), Size(size))
	}
	return nil
}

// Size writes a limit in the largest unit that divides it.
func Size(bytes int64) string {
	switch {
	case bytes%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", bytes>>20)
	case bytes%(1<<10) == 0:
		return fmt.Sprintf("%d KiB", bytes>>10)
	default:
		return fmt.Sprintf("%d bytes", bytes)
	}
}
