package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/heap"
	"github.com/claimpin/claimpin/internal/model/record"
)

// MaxBlob bounds a blob after decompression, in bytes.
const MaxBlob = 64 << 20

// ErrBadBlob means that a blob's content does not match its name.
var ErrBadBlob = errors.New("the blob is damaged")

// With these fixed options neither constructor can fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest),
			zstd.WithWindowSize(1<<18), zstd.WithLowerEncoderMem(true), zstd.WithZeroFrames(true))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxBlob))
		return d
	})
)

// Compress returns a blob as it is stored and exported.
func Compress(data []byte) []byte {
	// Growing the result of a large blob in steps would take three times its memory.
	return encoder().EncodeAll(data, make([]byte, 0, len(data)/2))
}

// Expand undoes Compress and checks the result against the blob's name.
func Expand(name gitstate.Digest, compressed []byte) ([]byte, error) {
	data, err := decoder().DecodeAll(compressed, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadBlob, err)
	}
	heap.Allocated(len(data))
	if digest.Hex(data) != string(name) {
		return nil, ErrBadBlob
	}
	return data, nil
}

func blobName(name gitstate.Digest) string {
	return BlobsDir + "/" + string(name[:2]) + "/" + string(name)
}

// PutBlob stores data durably under its SHA-256. It replaces a damaged copy.
func (s *Store) PutBlob(name gitstate.Digest, data []byte) error {
	return s.Write(blobName(name), Compress(data))
}

// PutManifest stores the directories of a manifest that are not stored yet.
// They are not synced: a lost one costs a report its file names, not its verdict.
func (s *Store) PutManifest(manifest *gitstate.Manifest) error {
	return manifest.Store(func(name gitstate.Digest) bool { return s.blobPath(name) != "" },
		func(name gitstate.Digest, node []byte) error {
			return s.write(blobName(name), Compress(node), atomicfile.WriteUnsynced)
		})
}

func (s *Store) blobPath(name gitstate.Digest) string {
	if !record.ID(name).Valid() {
		return ""
	}
	for _, dir := range s.Dirs {
		path := filepath.Join(dir, filepath.FromSlash(blobName(name)))
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && info.Size() <= MaxBlob {
			return path
		}
	}
	return ""
}

// HasBlob reports whether the store or a bundle has the blob, without reading it.
func (s *Store) HasBlob(name gitstate.Digest) bool {
	return s.blobPath(name) != "" || len(s.bundlesWith(name)) > 0
}

// Blob returns a blob's content, from the store or a bundle. One that is in
// neither gives fs.ErrNotExist.
func (s *Store) Blob(name gitstate.Digest) (data []byte, err error) {
	err = fs.ErrNotExist
	if path := s.blobPath(name); path != "" {
		if data, err = os.ReadFile(path); err == nil {
			data, err = Expand(name, data)
		}
	}
	if err == nil {
		return data, nil
	}
	for _, path := range s.bundlesWith(name) {
		if b, readErr := s.bundle(path); readErr == nil && b.Blobs[name] != nil {
			if data, err = Expand(name, b.Blobs[name]); err == nil {
				break
			}
		}
	}
	return data, err
}
