//go:build !linux && !darwin

package stamp

import "io/fs"

// identity has only the modification time here, so a write that restores it
// and keeps the size goes unseen.
func identity(info fs.FileInfo) (changed int64, inode uint64) {
	return info.ModTime().UnixNano(), 0
}
