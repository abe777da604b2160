// Package bundle encodes the files in which records travel: JSON Lines with a
// header, DSSE envelopes and blobs. Other in-toto readers skip the lines that
// are not envelopes.
package bundle

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/base/textfile"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/signing"
)

const (
	// Suffix ends a bundle's file name; its digest comes before.
	Suffix = ".intoto.jsonl"
	// MaxSize bounds a bundle, in bytes.
	MaxSize = 256 << 20

	version = 1
)

// Bundle is records of one task, with what they need.
type Bundle struct {
	Task string
	// Envelopes may also hold runs of other tasks, which are evidence only,
	// and statements that are not claimpin records.
	Envelopes []*signing.Envelope
	// Blobs are compressed as in the store.
	Blobs map[gitstate.Digest][]byte
}

type header struct {
	Version int    `json:"claimpin_export"`
	Task    string `json:"task"`
	// Lines counts those that follow, so that a cut file is noticed.
	Lines int `json:"lines"`
}

type blobLine struct {
	Blob gitstate.Digest `json:"blob"`
	Zstd []byte          `json:"zstd"`
}

// Encode returns the bundle's file content.
func (b *Bundle) Encode() ([]byte, error) {
	var out bytes.Buffer
	lines := json.NewEncoder(&out)
	err := lines.Encode(header{Version: version, Task: b.Task, Lines: len(b.Envelopes) + len(b.Blobs)})
	for _, envelope := range b.Envelopes {
		err = cmp.Or(err, lines.Encode(envelope))
	}
	for _, name := range slices.Sorted(maps.Keys(b.Blobs)) {
		err = cmp.Or(err, lines.Encode(blobLine{Blob: name, Zstd: b.Blobs[name]}))
	}
	if out.Len() > MaxSize {
		return nil, tooLarge(int64(out.Len()))
	}
	return out.Bytes(), err
}

// Decode parses a bundle and checks no signature. Once the header has been
// read, an error comes with a Bundle that has the task's name.
func Decode(data []byte) (*Bundle, error) {
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	var h header
	if json.Unmarshal(first, &h) != nil || h.Version < version || h.Task == "" {
		return nil, errors.New("its first line is not the header of a claimpin export")
	}
	b := &Bundle{Task: h.Task, Blobs: map[gitstate.Digest][]byte{}}
	if h.Version > version {
		return b, record.ErrNewer
	}
	count := 0
	for line := range bytes.Lines(rest) {
		count++
		if err := b.add(line); err != nil {
			return b, fmt.Errorf("line %d: %w", count+1, err)
		}
	}
	if count != h.Lines {
		return b, fmt.Errorf("it has %s after its header, which promises %d", plain.Count(count, "line"), h.Lines)
	}
	return b, nil
}

func (b *Bundle) add(line []byte) error {
	if !bytes.HasPrefix(line, []byte(`{"blob":`)) {
		envelope, err := signing.ParseEnvelope(line)
		if err == nil {
			b.Envelopes = append(b.Envelopes, envelope)
		}
		return err
	}
	var blob blobLine
	err := json.Unmarshal(line, &blob)
	b.Blobs[blob.Blob] = blob.Zstd
	return err
}

// Records opens the bundle's claimpin records. One that is not intact fails
// the whole bundle, since nothing shows what it said.
func (b *Bundle) Records() ([]*record.Record, error) {
	var records []*record.Record
	for i, envelope := range b.Envelopes {
		r, err := record.Open(envelope)
		if errors.Is(err, record.ErrNotOurs) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+2, err)
		}
		records = append(records, r)
	}
	return records, nil
}

// TaskOf returns the task that a bundle's header names, or "".
func TaskOf(data []byte) string {
	first, _, _ := bytes.Cut(data, []byte("\n"))
	if b, _ := Decode(first); b != nil {
		return b.Task
	}
	return ""
}

// Read returns a regular file's content, through Tidy.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > MaxSize:
		return nil, tooLarge(info.Size())
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Tidy(data), nil
}

// ReadAll is Read for a stream.
func ReadAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the export is over the limit of %d MiB", MaxSize>>20)
	}
	return Tidy(data), nil
}

// Tidy returns a bundle as Encode wrote it, undoing what a checkout or an
// editor does to text: other line ends, a byte order mark, the last newline.
func Tidy(data []byte) []byte {
	if bytes.HasPrefix(data, []byte("{\"")) && bytes.HasSuffix(data, []byte("}\n")) && !bytes.Contains(data, []byte("\r")) {
		return data
	}
	if text, err := textfile.Decode(data); err == nil {
		return []byte(strings.TrimSpace(text) + "\n")
	}
	return data
}

// Name returns the file name of the bundle with this content.
func Name(data []byte) string { return digest.Hex(data) + Suffix }

// IsName reports whether a file name is one that Name could return.
func IsName(name string) bool {
	digest, ok := strings.CutSuffix(name, Suffix)
	return ok && record.ID(digest).Valid()
}

func tooLarge(size int64) error {
	return fmt.Errorf("the export takes %d MiB, and the limit is %d", size>>20, MaxSize>>20)
}
