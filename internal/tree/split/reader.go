package split

import (
	"crypto/sha256"
	"encoding/binary"
	"io/fs"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/claimpin/claimpin/internal/base/cachefile"
	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/internal/tree/merkle"
)

const (
	// cacheFormat must change whenever a parser finds other facts than before.
	cacheFormat = "split facts 2"
	// maxFileSize bounds a file that is read. A larger one is in doubt.
	maxFileSize = 64 << 20
)

// parser finds the facts in one kind of file.
type parser struct {
	// id keeps the cached facts of different parsers apart.
	id    string
	reads func(name string) bool
	parse func(name string, text []byte) (facts, error)
	// skipsIgnored takes ignored files for build output. Otherwise they are in doubt.
	skipsIgnored bool
}

func (p parser) takes(file *File) bool {
	skipped := file.Ignored && p.skipsIgnored
	return p.reads(file.Name) && !skipped
}

// fileParser returns the parser for the one file of that name.
func fileParser(name string, parse func([]byte) (facts, error)) parser {
	return parser{
		id:    name,
		reads: func(other string) bool { return other == name },
		parse: func(_ string, text []byte) (facts, error) { return parse(text) },
	}
}

// reader reads facts from files, and caches them under the files' digests.
type reader struct {
	files fs.FS
	cache cachefile.File
	// stored came from the cache, and used goes back to it.
	stored, used map[uint64]string
	missed       bool
}

func newReader(files fs.FS, cache cachefile.File) *reader {
	cache.Owner += "\x00" + cacheFormat
	r := &reader{files: files, cache: cache, stored: map[uint64]string{}, used: map[uint64]string{}}
	const header = 8 + 4 // a key and a length
	for data := cache.Read(); len(data) >= header; {
		key, size := binary.LittleEndian.Uint64(data), int(binary.LittleEndian.Uint32(data[8:]))
		if size < 0 || size > len(data)-header {
			break
		}
		r.stored[key], data = cachefile.String(data[header:][:size]), data[header+size:]
	}
	return r
}

func (r *reader) save() {
	if !r.missed {
		return
	}
	var data []byte
	for key, text := range r.used {
		data = binary.LittleEndian.AppendUint64(data, key)
		data = binary.LittleEndian.AppendUint32(data, uint32(len(text)))
		data = append(data, text...)
	}
	r.cache.Write(data)
}

// read returns, sorted, the facts of the files in d that the parser reads.
func (r *reader) read(d *dir, p parser) facts {
	var hash xxhash.Digest
	hash.Reset()
	found := false
	for i := range d.files {
		if file := &d.files[i]; p.takes(file) {
			found = true
			_, _ = hash.WriteString(file.Name)
			_, _ = hash.Write([]byte{0, byte(file.Type)})
			_, _ = hash.Write(file.Sum[:])
		}
	}
	if !found {
		return nil
	}
	_, _ = hash.WriteString(p.id)
	key := hash.Sum64()
	if text, ok := r.stored[key]; ok {
		r.used[key] = text
		return decodeFacts(text)
	}
	all, settled := r.parse(d, p)
	if settled {
		r.stored[key] = encodeFacts(all)
		r.used[key], r.missed = r.stored[key], true
	}
	return all
}

// parse reports whether the facts follow from the files' digests, and so may be cached.
func (r *reader) parse(d *dir, p parser) (all facts, settled bool) {
	settled = true
	for _, file := range d.files {
		if !p.takes(&file) {
			continue
		}
		if file.Ignored || file.Type == merkle.Symlink {
			all.add(factDoubt, file.Name+" is ignored, or is a symlink")
			continue
		}
		text, err := limit.ReadFS(r.files, d.join(file.Name), maxFileSize)
		if err != nil || sha256.Sum256(text) != file.Sum {
			all.add(factDoubt, file.Name+" could not be read, or has just changed")
			settled = false
			continue
		}
		found, err := p.parse(file.Name, text)
		if err != nil {
			problem, _, _ := strings.Cut(err.Error(), "\n")
			all.add(factDoubt, file.Name+" could not be parsed: "+problem)
		}
		all = append(all, found...)
	}
	slices.Sort(all)
	return slices.Compact(all), settled
}
