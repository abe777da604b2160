// Package cachefile keeps disposable, checksummed files. One that is damaged,
// cut short, or made for another owner or format reads as absent, and a write
// that fails is forgotten: a cache may cost time, never correctness.
package cachefile

import (
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/claimpin/claimpin/internal/base/atomicfile"
)

const (
	// maxSize is enough for the stat cache of about ten million files.
	maxSize = 1 << 30
	// maxParts bounds the files kept beside one cache; the oldest go first.
	maxParts = 128
	// sumSize is that of the checksum, which ends the file.
	sumSize = 8
)

// File is a place for cached bytes. The zero File holds nothing and keeps nothing.
type File struct {
	Path string
	// Owner names everything that the bytes are valid for. It is part of the checksum.
	Owner string
	// Fresh makes Read find nothing, while Write still replaces the file.
	Fresh bool

	part bool
}

// Part returns a further file that belongs to f, one for each key.
func (f File) Part(key string) File {
	if f.Path != "" {
		f.Path = filepath.Join(f.Path+".d", strconv.FormatUint(xxhash.Sum64String(key), 16))
		f.Owner += "\x00" + key
		f.part = true
	}
	return f
}

// Read returns what Write was last given, or nil.
func (f File) Read() []byte {
	if f.Path == "" || f.Fresh {
		return nil
	}
	info, err := os.Lstat(f.Path)
	if err != nil || !info.Mode().IsRegular() || info.Size() < sumSize || info.Size() > maxSize {
		return nil
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil
	}
	data, sum := data[:len(data)-sumSize], data[len(data)-sumSize:]
	// The native byte order refuses a file from a machine of the other one.
	if binary.NativeEndian.Uint64(sum) != f.checksum(data) {
		return nil
	}
	return data
}

// Write replaces the file, if it can, by the pieces one after another.
func (f File) Write(pieces ...[]byte) {
	if f.Path == "" || os.MkdirAll(filepath.Dir(f.Path), 0o700) != nil {
		return
	}
	// ext4 writes a file out at once when it is renamed over another. Removing
	// the old one first avoids that wait; a reader in between only loses time.
	replaced := os.Remove(f.Path) == nil
	_ = atomicfile.WriteParts(f.Path, append(pieces, binary.NativeEndian.AppendUint64(nil, f.checksum(pieces...))), 0o600)
	if f.part && !replaced {
		prune(filepath.Dir(f.Path))
	}
}

func (f File) checksum(pieces ...[]byte) uint64 {
	digest := xxhash.NewWithSeed(xxhash.Sum64String(f.Owner))
	for _, piece := range pieces {
		_, _ = digest.Write(piece)
	}
	return digest.Sum64()
}

func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	if len(entries) <= maxParts {
		return
	}
	written := make(map[string]time.Time, len(entries))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			written[entry.Name()] = info.ModTime()
		}
	}
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return written[b.Name()].Compare(written[a.Name()]) })
	for _, entry := range entries[maxParts:] {
		_ = os.Remove(filepath.Join(dir, entry.Name()))
	}
}
