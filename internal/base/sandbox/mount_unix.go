//go:build unix

package sandbox

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// ReadOnly reports whether the path, which need not exist, lies on a file
// system that is mounted read-only.
func ReadOnly(path string) bool {
	return errors.Is(unix.Access(existingPart(path), unix.W_OK), unix.EROFS)
}

// Covered reports whether an empty file system is mounted on the directory, or
// on the nearest one above it that exists. That is how a sandbox hides a
// directory on Linux.
func Covered(dir string) bool {
	dir = existingPart(dir)
	var own, parent unix.Stat_t
	if unix.Stat(dir, &own) != nil || unix.Stat(filepath.Dir(dir), &parent) != nil || own.Dev == parent.Dev {
		return false
	}
	entries, _ := os.ReadDir(dir) // one that cannot be read shows nothing either
	return len(entries) == 0
}

func existingPart(path string) string {
	for path != filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			break
		}
		path = filepath.Dir(path)
	}
	return path
}
