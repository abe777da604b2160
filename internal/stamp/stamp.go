// Package stamp tells from a file's metadata whether it was written to.
package stamp

import (
	"io/fs"
	"os"
	"time"
)

// Stamp changes whenever its file does, provided that it was Settled when taken.
type Stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

// Of returns the stamp of the file that path leads to.
func Of(path string) (Stamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}, err
	}
	return From(info), nil
}

// From returns the stamp in the result of a stat.
func From(info fs.FileInfo) Stamp {
	s := Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
	s.Changed, s.Inode = identity(info)
	return s
}

// Settled reports whether a stamp taken after the moment at may be cached. A
// younger file could be written again within one tick of the file system's
// clock, and keep its stamp.
func (s Stamp) Settled(at time.Time) bool {
	tick := 50 * time.Millisecond
	if s.Changed%int64(time.Millisecond) == 0 {
		tick = 2 * time.Second
	}
	return max(s.Changed, s.Modified) < at.Add(-tick).UnixNano()
}
