package store

import (
	"bytes"
	"encoding/gob"
	"path/filepath"
	"reflect"
	"sync"

	"github.com/claimpin/claimpin/internal/base/cachefile"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/fsdir"
)

// CachePath returns where the cache file with that name belongs, or "" while
// there is no store.
func (s *Store) CachePath(name string) string {
	if home := s.Home(); home != "" {
		return filepath.Join(home, CacheDir, name)
	}
	return ""
}

// Cache returns the cache file with that name, for a caller with a format of its own.
func (s *Store) Cache(name string) cachefile.File {
	return cachefile.File{Path: s.CachePath(name), Fresh: s.NoCache}
}

// cacheOf returns the file that holds a T. The layout of T is the file's tag, so
// a release whose T has other fields does not read it: gob would take an absent
// field for a zero one.
func cacheOf[T any](s *Store, name string) cachefile.File {
	return cachefile.File{Path: s.CachePath(name), Owner: tagOf(reflect.TypeFor[T]()), Fresh: s.NoCache}
}

// tags holds the tag of each type, which is asked for once for every source.
var tags sync.Map

func tagOf(t reflect.Type) string {
	for t.Kind() == reflect.Pointer { // gob writes a pointer as what it points to
		t = t.Elem()
	}
	known, _ := tags.Load(t)
	tag, ok := known.(string)
	if !ok {
		tag = "claimpin store cache " + digest.Short(string(appendLayout(nil, t, map[reflect.Type]bool{})))
		tags.Store(t, tag)
	}
	return tag
}

// appendLayout describes the exported fields of t, and of each struct only once.
func appendLayout(out []byte, t reflect.Type, seen map[reflect.Type]bool) []byte {
	out = append(out, t.String()...)
	switch t.Kind() {
	case reflect.Struct:
		if seen[t] {
			break
		}
		seen[t] = true
		for field := range t.Fields() {
			if field.IsExported() {
				out = appendLayout(append(out, field.Name...), field.Type, seen)
			}
		}
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		out = appendLayout(out, t.Elem(), seen)
	}
	return out
}

// ReadCache returns what WriteCache wrote, or the zero value: a cache that is
// absent or damaged costs only time.
func ReadCache[T any](s *Store, name string) (value T) {
	var read T
	if data := cacheOf[T](s, name).Read(); data == nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&read) != nil {
		return value
	}
	return read
}

// WriteCache replaces a cache file if it can.
func WriteCache[T any](s *Store, name string, value T) {
	var body bytes.Buffer
	if gob.NewEncoder(&body).Encode(value) == nil {
		cacheOf[T](s, name).Write(body.Bytes())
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
