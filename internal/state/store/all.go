package store

import (
	"github.com/claimpin/claimpin/internal/model/ledger"
)

// everySource is one cache for all task directories and bundles, by path. Most of
// them are too small to be worth a cache of their own.
type everySource struct {
	Dirs    map[string][]checked
	Bundles map[string]*source
}

// AllTasks reads every task, closed ones too, sorted by name. As in Task, a cached
// record is used only while its file has the same stamp.
func (s *Store) AllTasks() []*ledger.Task {
	cacheName := sourceCache("all tasks with " + s.Exports)
	if !s.checked.reuse {
		s.checked.reuse = true
		cached := ReadCache[everySource](s, cacheName)
		if len(cached.Dirs)+len(cached.Bundles) > 0 {
			s.checked.verified = 0 // what was read before may well be in it
		}
		addAbsent(s.checked.dirs, cached.Dirs)
		addAbsent(s.checked.bundles, cached.Bundles)
	}
	var tasks []*ledger.Task
	for _, name := range s.TaskNames() {
		tasks = append(tasks, s.Task(name))
	}
	if s.checked.verified >= cacheAfter {
		s.checked.verified = 0
		WriteCache(s, cacheName, everySource{only(s.checked.dirs, s.TaskDirs()), only(s.checked.bundles, s.Bundles())})
	}
	return tasks
}

func addAbsent[V any](to, from map[string]V) {
	for path, value := range from {
		if _, ok := to[path]; !ok {
			to[path] = value
		}
	}
}

// only leaves out the sources that have been deleted.
func only[V any](all map[string]V, paths []string) map[string]V {
	kept := map[string]V{}
	for _, path := range paths {
		if value, ok := all[path]; ok {
			kept[path] = value
		}
	}
	return kept
}
