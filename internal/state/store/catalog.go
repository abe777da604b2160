package store

import (
	"hash/fnv"
	"path/filepath"
	"slices"
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/bundle"
)

// sourceKind tells task directories from bundles.
type sourceKind string

const (
	taskDirs sourceKind = "tasks"
	bundles  sourceKind = "bundles"
)

// entry says which sources are worth reading, so that a verify does not pay
// for the history of other tasks. It is never used in place of a record.
type entry struct {
	Path    string
	Stamp   fsdir.Key
	Task    string
	Damaged bool
	// Closed is set where a close in the source retires all its records.
	Closed bool
	// Newest is the latest time that one of its records gives.
	Newest time.Time
	// Holds is sorted, and has the mark of each run, effect and blob.
	Holds []mark
}

// mark is a short hash. A collision costs one needless read.
type mark uint64

func markOf(parts ...string) mark {
	hash := fnv.New64a()
	for _, part := range parts {
		_, _ = hash.Write(append([]byte(part), 0))
	}
	return mark(hash.Sum64())
}

func runMark(check string, content gitstate.Digest) mark {
	return markOf("run", check, string(content))
}

func blobMark(name gitstate.Digest) mark { return markOf("blob", string(name)) }

func effectMark() mark { return markOf("effect") }

func (e entry) holds(m mark) bool {
	_, found := slices.BinarySearch(e.Holds, m)
	return found
}

// Bundles returns the paths of the exports in the work tree and of the imports.
func (s *Store) Bundles() []string {
	paths := pathsIn(s.Exports, bundle.IsName)
	for _, dir := range s.Dirs {
		paths = append(paths, pathsIn(filepath.Join(dir, ImportsDir), bundle.IsName)...)
	}
	return paths
}

// BundlesOf is Bundles for one task.
func (s *Store) BundlesOf(task string) []string {
	var paths []string
	for _, e := range s.catalog(bundles) {
		if e.Task == task {
			paths = append(paths, e.Path)
		}
	}
	return paths
}

// InWorkTree reports whether the bundle at a path is an export in the work tree,
// and not an import.
func (s *Store) InWorkTree(path string) bool { return filepath.Dir(path) == s.Exports }

// IsExported reports whether a record was read from an export in the work tree.
func (s *Store) IsExported(r *record.Record) bool {
	return slices.ContainsFunc(r.Bundles, s.InWorkTree)
}

// TaskDirs returns the paths of the directories that hold records.
func (s *Store) TaskDirs() []string {
	var paths []string
	for _, dir := range s.Dirs {
		paths = append(paths, pathsIn(filepath.Join(dir, RecordsDir), func(name string) bool { return name[0] != '.' })...)
	}
	return paths
}

func pathsIn(dir string, wanted func(name string) bool) []string {
	names, _ := dirNames(dir)
	slices.Sort(names)
	var paths []string
	for _, name := range names {
		if wanted(name) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

func (s *Store) catalog(of sourceKind) []entry {
	entries, _ := s.sources.catalogs.Get(of, func(of sourceKind) ([]entry, error) { return s.readCatalog(of), nil })
	return entries
}

func (s *Store) readCatalog(of sourceKind) []entry {
	// Worktrees have exports of their own, and share the task directories.
	paths, cacheName := s.Bundles, sourceCache(s.Exports)
	if of == taskDirs {
		paths, cacheName = s.TaskDirs, string(taskDirs)
	}
	var entries, settled []entry
	var cached map[string]entry
	stale := false
	for _, path := range paths() {
		if cached == nil {
			cached = map[string]entry{}
			for _, e := range ReadCache[[]entry](s, cacheName) {
				cached[e.Path] = e
			}
		}
		now := stampOf(path)
		e, ok := cached[path]
		keep := ok && e.Stamp == now
		if !keep {
			e = s.describe(path, now)
			keep = !e.Damaged && now.Settled(s.opened)
			stale = stale || keep
		}
		entries = append(entries, e)
		if keep {
			settled = append(settled, e)
		}
	}
	if stale {
		WriteCache(s, cacheName, settled)
	}
	return entries
}

func (s *Store) describe(path string, now fsdir.Key) entry {
	src := s.source(path)
	e := entry{Path: path, Stamp: now, Task: src.Task, Damaged: len(src.damage) > 0}
	closes := false
	present := make(map[record.ID]bool, len(src.Records))
	for _, r := range src.Records {
		present[r.ID] = true
	}
	for _, r := range src.Records {
		if r.Run != nil {
			e.Holds = append(e.Holds, runMark(r.Run.Check, record.ContentKey(r.Run)))
		}
		if r.Run != nil && r.Run.Tests != nil {
			e.Holds = append(e.Holds, testsMark(r.Run.Check, false), testsMark(r.Run.Check, r.Run.Tests.Failed > 0))
		}
		if r.Run != nil && r.Run.ExitStatus == 0 {
			e.Holds = append(e.Holds, exitedWellMark(r.Run.Check))
		}
		if r.At.After(e.Newest) {
			e.Newest = r.At
		}
		closes = closes || r.Close != nil && r.Task == src.Task
		if r.Effect != nil {
			e.Holds = append(e.Holds, effectMark())
		}
		if r.Stored && slices.ContainsFunc(r.Parents, func(id record.ID) bool { return !present[id] }) {
			e.Holds = append(e.Holds, gapMark())
		}
	}
	if closes {
		own := slices.DeleteFunc(slices.Clone(src.Records), func(r *record.Record) bool { return r.Task != src.Task })
		e.Closed = len(ledger.New(src.Task, own, nil).SinceClose) == 0
	}
	for _, name := range src.Blobs {
		e.Holds = append(e.Holds, blobMark(name))
	}
	slices.Sort(e.Holds)
	e.Holds = slices.Compact(e.Holds)
	return e
}

// gapMark is on a directory that names a record that it lacks. The record may
// be in another source, or lost.
func gapMark() mark { return markOf("gap") }

func (s *Store) bundlesWith(blob gitstate.Digest) []string {
	var paths []string
	for _, e := range s.catalog(bundles) {
		if e.holds(blobMark(blob)) {
			paths = append(paths, e.Path)
		}
	}
	return paths
}
