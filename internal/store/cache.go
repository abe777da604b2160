package store

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/claimpin/claimpin/internal/atomicfile"
)

// cacheTag starts each cache file. Change it whenever a cached type gains a
// field, or a reader would take the field's absence for its zero value.
const cacheTag = "claimpin store cache 1\n"

// CachePath returns where the cache file with that name belongs, or "" while
// there is no store.
func (s *Store) CachePath(name string) string {
	if home := s.Home(); home != "" {
		return filepath.Join(home, CacheDir, name)
	}
	return ""
}

// ReadCache returns what WriteCache wrote, or the zero value: a cache that is
// absent or damaged costs only time.
func ReadCache[T any](s *Store, name string) (value T) {
	if s.NoCache {
		return value
	}
	data, err := os.ReadFile(s.CachePath(name))
	body, tagged := bytes.CutPrefix(data, []byte(cacheTag))
	if err != nil || !tagged || len(body) < crc32.Size || binary.BigEndian.Uint32(body) != crc32.ChecksumIEEE(body[crc32.Size:]) {
		return value
	}
	var read T
	if gob.NewDecoder(bytes.NewReader(body[crc32.Size:])).Decode(&read) != nil {
		return value
	}
	return read
}

// WriteCache replaces a cache file if it can.
func WriteCache[T any](s *Store, name string, value T) {
	var body bytes.Buffer
	path := s.CachePath(name)
	if path == "" || gob.NewEncoder(&body).Encode(value) != nil || os.MkdirAll(filepath.Dir(path), privateDir) != nil {
		return
	}
	data := binary.BigEndian.AppendUint32([]byte(cacheTag), crc32.ChecksumIEEE(body.Bytes()))
	_ = atomicfile.WriteUnsynced(path, append(data, body.Bytes()...), private)
}
