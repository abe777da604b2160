package store

import (
	"bytes"
	"encoding/gob"
	"path/filepath"

	"github.com/claimpin/claimpin/internal/base/cachefile"
	"github.com/claimpin/claimpin/internal/base/fsdir"
)

// cacheTag is the format of each cache file. Change it whenever a cached type
// gains a field, or a reader would take the field's absence for its zero value.
const cacheTag = "claimpin store cache 1"

// CachePath returns where the cache file with that name belongs, or "" while
// there is no store.
func (s *Store) CachePath(name string) string {
	if home := s.Home(); home != "" {
		return filepath.Join(home, CacheDir, name)
	}
	return ""
}

func (s *Store) cache(name string) cachefile.File {
	return cachefile.File{Path: s.CachePath(name), Owner: cacheTag, Fresh: s.NoCache}
}

// ReadCache returns what WriteCache wrote, or the zero value: a cache that is
// absent or damaged costs only time.
func ReadCache[T any](s *Store, name string) (value T) {
	var read T
	if data := s.cache(name).Read(); data == nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&read) != nil {
		return value
	}
	return read
}

// WriteCache replaces a cache file if it can.
func WriteCache[T any](s *Store, name string, value T) {
	var body bytes.Buffer
	if gob.NewEncoder(&body).Encode(value) == nil {
		s.cache(name).Write(body.Bytes())
	}
}

// stampOf gives a file that cannot be looked at a stamp that is never cached.
func stampOf(path string) fsdir.Key {
	info, err := fsdir.Stat(path)
	if err != nil {
		return fsdir.Key{}
	}
	return info.Key
}
