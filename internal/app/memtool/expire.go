package memtool

import (
	"io/fs"
	"time"
)

// markRead sets a file's access time, which many file systems would leave
// alone. It does so even without expiry, which may be turned on later.
func (s session) markRead(at location) {
	if !s.options.ReadOnly {
		_ = s.root.Chtimes(at.native(), time.Now(), time.Time{})
	}
}

// expire deletes the files that nobody has used in time. It leaves alone what
// a view does not show, and whatever it cannot read or remove.
func (s session) expire() {
	if s.options.Expire <= 0 {
		return
	}
	cutoff := time.Now().Add(-s.options.Expire)
	_ = fs.WalkDir(s.root.FS(), string(top), func(name string, entry fs.DirEntry, _ error) error {
		switch at := location(name); {
		case at == top:
		case hidden(entry) && entry.IsDir():
			return fs.SkipDir
		case !hidden(entry) && entry.Type().IsRegular():
			if info, err := entry.Info(); err == nil && info.ModTime().Before(cutoff) && accessTime(info).Before(cutoff) {
				_ = s.root.Remove(at.native())
			}
		}
		return nil
	})
}
