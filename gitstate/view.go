package gitstate

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/claimpin/claimpin/internal/base/cachefile"
	"github.com/claimpin/claimpin/internal/tree/filetree"
	"github.com/claimpin/claimpin/internal/tree/merkle"
)

// worthCaching is the number of files that take about as long to filter and
// digest as a cache file takes to write.
const worthCaching = 2000

// view is a directory as a scope sees it.
type view struct {
	dir    *filetree.Dir
	prefix string // "" or ends in a slash
	filter filter
	known  *summaries
}

// item is a child that the scope chooses, with its digest under that scope.
type item struct {
	filetree.Child
	below filetree.Summary // of a directory
	view  view             // of a directory
}

// items yields what the scope chooses in the directory, sorted by name.
func (v view) items() iter.Seq[*item] {
	return func(yield func(*item) bool) {
		var it item
		for child := range v.dir.Children() {
			if child.Dir == nil {
				if !v.filter.file(child.Name) {
					continue
				}
			} else if !v.enter(&child, &it) {
				continue
			}
			it.Child = child
			if !yield(&it) {
				return
			}
		}
	}
}

// enter reports whether a directory counts. One that cannot be read does if the
// scope could choose anything in it.
func (v view) enter(child *filetree.Child, it *item) bool {
	below := v.filter.enter(child.Name)
	if below.none() || child.Type == merkle.Unreadable {
		return !below.none()
	}
	it.view = view{child.Dir, v.prefix + child.Name + "/", below, v.known}
	it.below = it.view.summary()
	child.Sum = it.below.Sum
	return it.below.Files > 0
}

// node appends the directory's encoding to buf.
func (v view) node(buf []byte) ([]byte, filetree.Summary) {
	var summary filetree.Summary
	buf = append(buf, merkle.Header...)
	for it := range v.items() {
		summary.Add(it.Type, it.below)
		buf = merkle.Append(buf, it.Item)
	}
	summary.Sum = sha256.Sum256(buf)
	return buf, summary
}

var scratch = sync.Pool{New: func() any { return new([]byte) }}

func (v view) summary() filetree.Summary {
	if v.filter.all() {
		return v.dir.Summary
	}
	key := v.key()
	summary, ok := v.known.find(key)
	if !ok {
		buf := scratch.Get().(*[]byte)
		*buf, summary = v.node((*buf)[:0])
		scratch.Put(buf)
		v.known.add(key, summary, v.dir.Len())
	}
	return summary
}

// viewKey names a directory's whole content and its path. Under one scope these
// decide its summary, so a remembered summary is never out of date.
type viewKey [32]byte

func (v view) key() viewKey {
	key := viewKey(v.dir.Sum)
	binary.BigEndian.PutUint64(key[24:], xxhash.Sum64String(v.prefix))
	return key
}

type summaryRecord struct {
	key     viewKey
	summary filetree.Summary
}

// summaries remembers the directories of one scope, across processes too, so
// that after an edit only the directories above it are digested again.
type summaries struct {
	stored []summaryRecord // sorted

	mu    sync.Mutex
	fresh map[viewKey]filetree.Summary
	work  int // names filtered for fresh
}

func loadSummaries(data []byte) *summaries {
	stored, _, _ := cachefile.Records[summaryRecord](data, len(data)/len(cachefile.Bytes(make([]summaryRecord, 1))))
	return &summaries{stored: stored, fresh: map[viewKey]filetree.Summary{}}
}

func (s *summaries) find(key viewKey) (filetree.Summary, bool) {
	if i, ok := slices.BinarySearchFunc(s.stored, summaryRecord{key: key}, compareRecords); ok {
		return s.stored[i].summary, true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	summary, ok := s.fresh[key]
	return summary, ok
}

func (s *summaries) add(key viewKey, summary filetree.Summary, work int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fresh[key] = summary
	s.work += work
}

// takeWork returns the work since the last call.
func (s *summaries) takeWork() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	work := s.work
	s.work = 0
	return work
}

func compareRecords(a, b summaryRecord) int { return bytes.Compare(a.key[:], b.key[:]) }

// encodeSummaries returns the summaries of v and of the directories below it.
func (v view) encodeSummaries() []byte {
	var records []summaryRecord
	var collect func(view)
	collect = func(v view) {
		if v.filter.all() || v.filter.none() {
			return
		}
		records = append(records, summaryRecord{v.key(), v.summary()})
		for name, sub := range v.dir.Subs() {
			collect(view{sub, v.prefix + name + "/", v.filter.enter(name), v.known})
		}
	}
	collect(v)
	slices.SortFunc(records, compareRecords)
	return cachefile.Bytes(records)
}
