package store

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/signing"
)

// cacheAfter is how many records must have been checked the slow way before
// their cache is worth rewriting.
const cacheAfter = 8

// source is the content of one task directory or one bundle.
type source struct {
	// Task is empty where nothing readable says it.
	Task    string
	Records []*record.Record
	Blobs   []gitstate.Digest
	Stamp   fsdir.Key
	damage  []record.Damage
}

// sources remembers what was read since the last Refresh.
type sources struct {
	read     memo.Map[string, *source]
	bundles  map[string]*bundle.Bundle
	catalogs memo.Map[sourceKind, []entry]
	tasks    memo.Map[string, *ledger.Task]
	// envelopes and borrowed index a bundle, by its path.
	envelopes memo.Map[string, map[record.ID][]*signing.Envelope]
	borrowed  memo.Map[string, map[mark][]*record.Record]
}

// checkedHere holds what this process has verified itself, by path. With it a
// reader that believes no cache still checks each signature only once.
type checkedHere struct {
	dirs    map[string][]checked
	bundles map[string]*source
	// reuse is set once AllTasks has added what its cache holds.
	reuse bool
	// verified counts the records whose signatures were checked since that cache was written.
	verified int
}

func (s *Store) reusesChecked() bool { return s.NoCache || s.checked.reuse }

func (s *Store) source(path string) *source {
	src, _ := s.sources.read.Get(path, func(path string) (*source, error) {
		if strings.HasSuffix(path, bundle.Suffix) {
			return s.readBundle(path), nil
		}
		return s.readDir(path), nil
	})
	return src
}

func sourceCache(path string) string { return "records-" + digest.Hex([]byte(path))[:16] }

// checked is a record whose file had this stamp when its signature was checked.
type checked struct {
	Stamp  fsdir.Key
	Record *record.Record
}

// readDir looks at every record file each time. The cache only spares reading
// those whose stamps are as they were.
func (s *Store) readDir(dir string) *source {
	var ids []record.ID
	var files []checked
	var err error
	var listing sync.WaitGroup
	listing.Go(func() { ids, files, err = stampRecords(dir) })
	known, ok := s.checked.dirs[dir]
	if !ok || !s.reusesChecked() {
		known = ReadCache[[]checked](s, sourceCache(dir))
	}
	cached := make(map[record.ID]checked, len(known))
	for _, c := range known {
		cached[c.Record.ID] = c
	}
	listing.Wait()

	src := &source{}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		damage := record.Unreadable(record.ID(digest.Hex([]byte(dir))), dir, err)
		damage.Bundle = true
		src.damage = []record.Damage{damage}
	}
	var slow []int
	for i, id := range ids {
		if c, ok := cached[id]; ok && c.Stamp == files[i].Stamp {
			files[i].Record = c.Record
		} else {
			slow = append(slow, i)
		}
	}
	damage := make([]*record.Damage, len(ids))
	inParallel(slow, func(i int) {
		r, d := readRecord(filepath.Join(dir, string(ids[i])+recordSuffix), ids[i])
		files[i].Record, damage[i] = r, &d
	})
	for i, file := range files {
		if file.Record == nil {
			src.damage = append(src.damage, *damage[i])
			continue
		}
		src.Task, src.Records = file.Record.Task, append(src.Records, file.Record)
	}
	uncacheable := func(c checked) bool { return c.Record == nil || !c.Stamp.Settled(s.opened) }
	slow = slices.DeleteFunc(slow, func(i int) bool { return uncacheable(files[i]) })
	work := 0
	for _, i := range slow {
		work += readingWork(files[i].Record)
	}
	files = slices.DeleteFunc(files, uncacheable)
	s.checked.dirs[dir] = files
	s.checked.verified += len(slow)
	if work >= cacheAfter {
		WriteCache(s, sourceCache(dir), files)
	}
	return src
}

// readingWork says how many plain records take as long to read as this one.
func readingWork(r *record.Record) int {
	const partsPerRecord = 10
	if r.Run == nil {
		return 1
	}
	return 1 + len(r.Run.Parts)/partsPerRecord
}

// stampRecords lists the record files in dir, with their stamps.
func stampRecords(dir string) (ids []record.ID, files []checked, err error) {
	names, err := dirNames(dir)
	ids, files = make([]record.ID, 0, len(names)), make([]checked, 0, len(names))
	for _, name := range names {
		if id, ok := strings.CutSuffix(name, recordSuffix); ok && record.ID(id).Valid() {
			ids, files = append(ids, record.ID(id)), append(files, checked{Stamp: stampOf(dir + string(filepath.Separator) + name)})
		}
	}
	return ids, files, err
}

func dirNames(dir string) ([]string, error) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdirnames(-1)
}

func inParallel(items []int, do func(int)) {
	var group sync.WaitGroup
	for part := range slices.Chunk(items, len(items)/runtime.GOMAXPROCS(0)+1) {
		group.Go(func() {
			for _, item := range part {
				do(item)
			}
		})
	}
	group.Wait()
}

func readRecord(path string, id record.ID) (*record.Record, record.Damage) {
	data, err := limit.ReadFile(path, record.MaxSize)
	if err != nil {
		return nil, record.Unreadable(id, path, err)
	}
	envelope, err := signing.ParseEnvelope(data)
	if err != nil {
		return nil, record.Rejected(id, path, err)
	}
	if record.IDOf(envelope.Payload) != id {
		return nil, record.Rejected(id, path, errors.New("its content does not match its name"))
	}
	r, err := record.Open(envelope)
	if err != nil {
		return nil, record.Rejected(id, path, err)
	}
	if TaskDir(r.Task) != filepath.Base(filepath.Dir(path)) {
		return nil, record.Rejected(id, path, fmt.Errorf("it belongs to task %q", r.Task))
	}
	r.Stored = true
	return r, record.Damage{}
}

func (s *Store) readBundle(path string) *source {
	now := stampOf(path)
	if known := s.checked.bundles[path]; known != nil && known.Stamp == now && s.reusesChecked() {
		return known
	}
	if cached := ReadCache[source](s, sourceCache(path)); cached.Task != "" && cached.Stamp == now {
		s.checked.bundles[path] = &cached
		return &cached
	}
	src := &source{Stamp: now}
	b, err := s.bundle(path)
	if b != nil {
		src.Task = b.Task
	}
	if err == nil {
		src.Records, err = b.Records()
	}
	if err != nil {
		id := record.ID(strings.TrimSuffix(filepath.Base(path), bundle.Suffix))
		damage := record.Rejected(id, path, err)
		if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
			damage = record.Unreadable(id, path, err)
		}
		damage.Bundle = true
		src.damage = []record.Damage{damage}
		return src
	}
	for _, r := range src.Records {
		r.Bundles = []string{path}
	}
	src.Blobs = slices.Collect(maps.Keys(b.Blobs))
	if now.Settled(s.opened) {
		s.checked.bundles[path] = src
		s.checked.verified += len(src.Records)
	}
	if len(src.Records) >= cacheAfter && now.Settled(s.opened) {
		WriteCache(s, sourceCache(path), *src)
	}
	return src
}

// SoundBundle returns the bundle at a path, or nil if it is damaged. It checks no
// signature that the store has checked already.
func (s *Store) SoundBundle(path string) *bundle.Bundle {
	b, err := s.bundle(path)
	if err != nil || len(s.source(path).damage) > 0 {
		return nil
	}
	return b
}

// bundle reads and decodes a bundle, and compares its digest with its name.
func (s *Store) bundle(path string) (*bundle.Bundle, error) {
	if b, ok := s.sources.bundles[path]; ok {
		return b, nil
	}
	data, err := bundle.Read(path)
	if err != nil {
		return nil, err
	}
	b, err := bundle.Decode(data)
	if err == nil && bundle.Name(data) != filepath.Base(path) {
		err = errors.New("its content does not match its name")
	}
	if err != nil {
		return b, err
	}
	// A few are kept, for the blobs and envelopes that are asked for next.
	if len(s.sources.bundles) == 0 || len(s.sources.bundles) >= 8 {
		s.sources.bundles = map[string]*bundle.Bundle{}
	}
	s.sources.bundles[path] = b
	return b, nil
}
