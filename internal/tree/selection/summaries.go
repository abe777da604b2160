package selection

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/claimpin/claimpin/internal/base/cachefile"
	"github.com/claimpin/claimpin/internal/tree/filetree"
)

// worthCaching is the number of files that take about as long to filter and
// digest as a cache file takes to write.
const worthCaching = 2000

// viewKey names a directory's whole content and its path. Under one filter these
// decide its summary, so a remembered summary is never out of date.
type viewKey [32]byte

func (v View) key() viewKey {
	key := viewKey(v.dir.Sum)
	binary.BigEndian.PutUint64(key[24:], xxhash.Sum64String(v.Prefix))
	return key
}

type summaryRecord struct {
	key     viewKey
	summary filetree.Summary
}

// Summaries remembers the directories under one set of rules, across processes
// too, so that after an edit only the directories above it are digested again.
// It is safe for concurrent use.
type Summaries struct {
	cache  cachefile.File
	stored func() []summaryRecord // sorted

	mu    sync.Mutex
	fresh map[viewKey]filetree.Summary
	work  int // names filtered for fresh
}

// NewSummaries reads its cache when that is first needed. The zero cache keeps nothing.
func NewSummaries(cache cachefile.File) *Summaries {
	read := func() []summaryRecord {
		data := cache.Read()
		records, _, _ := cachefile.Records[summaryRecord](data, len(data)/len(cachefile.Bytes(make([]summaryRecord, 1))))
		return records
	}
	return &Summaries{cache: cache, stored: sync.OnceValue(read), fresh: map[viewKey]filetree.Summary{}}
}

func (s *Summaries) find(key viewKey) (filetree.Summary, bool) {
	stored := s.stored()
	i, found := slices.BinarySearchFunc(stored, summaryRecord{key: key}, compareRecords)
	if found {
		return stored[i].summary, true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	summary, ok := s.fresh[key]
	return summary, ok
}

func (s *Summaries) add(key viewKey, summary filetree.Summary, work int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fresh[key] = summary
	s.work += work
}

// takeWork returns the work since the last call.
func (s *Summaries) takeWork() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	work := s.work
	s.work = 0
	return work
}

func compareRecords(a, b summaryRecord) int { return bytes.Compare(a.key[:], b.key[:]) }

// encodeSummaries returns the summaries of v and of the directories below it.
func (v View) encodeSummaries() []byte {
	var records []summaryRecord
	var collect func(View)
	collect = func(v View) {
		if v.filter.All() || v.filter.none() {
			return
		}
		records = append(records, summaryRecord{v.key(), v.summary()})
		for name, sub := range v.dir.Subs() {
			collect(View{v.Prefix + name + "/", sub, v.filter.enter(name), v.known})
		}
	}
	collect(v)
	slices.SortFunc(records, compareRecords)
	return cachefile.Bytes(records)
}
