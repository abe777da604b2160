package store

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/signing"
)

// Task reads a task from every place. What cannot be read is the task's
// Damage, never an error; so is a bundle too damaged to say whose it is.
func (s *Store) Task(name string) *ledger.Task {
	task, _ := s.sources.tasks.Get(name, func(name string) (*ledger.Task, error) { return s.readTask(name), nil })
	return task
}

func (s *Store) readTask(name string) *ledger.Task {
	var paths []string
	for _, dir := range s.Dirs {
		paths = append(paths, filepath.Join(dir, RecordsDir, TaskDir(name)))
	}
	for _, e := range s.catalog(bundles) {
		if e.Task == name || e.Task == "" {
			paths = append(paths, e.Path)
		}
	}
	var records union
	var damage []record.Damage
	for _, path := range paths {
		src := s.source(path)
		damage = append(damage, src.damage...)
		for _, r := range src.Records {
			if r.Task == name {
				records.add(r)
			}
		}
	}
	return ledger.New(name, records.list, damage)
}

// union joins the copies of a record.
type union struct {
	list []*record.Record
	at   map[record.ID]int
}

func (u *union) add(r *record.Record) {
	if u.at == nil {
		u.at = map[record.ID]int{}
	}
	at, ok := u.at[r.ID]
	if !ok {
		u.at[r.ID], u.list = len(u.list), append(u.list, r)
		return
	}
	u.list[at] = new(join(u.list[at], r))
}

// join returns a record with the places and signers of two copies of it.
func join(a, b *record.Record) record.Record {
	joined := *a
	joined.Stored = a.Stored || b.Stored
	joined.Bundles = list.SortedSet(slices.Concat(a.Bundles, b.Bundles))
	joined.Signers = slices.Clone(a.Signers)
	for _, key := range b.Signers {
		if !a.SignedBy(key) {
			joined.Signers = append(joined.Signers, key)
		}
	}
	return joined
}

// TaskNames returns the tasks that have records, closed ones too, sorted.
func (s *Store) TaskNames() []string {
	return s.tasksWhere(func(entry) bool { return true })
}

// OpenTasks returns the tasks that have records since their last close, sorted.
func (s *Store) OpenTasks() []string {
	closed := s.tasksWhere(func(e entry) bool { return e.Closed })
	return slices.DeleteFunc(s.tasksWhere(func(e entry) bool { return !e.Closed }), func(name string) bool {
		return slices.Contains(closed, name) && len(s.Task(name).SinceClose) == 0
	})
}

// EffectTasks returns the names of the tasks that have recorded an effect.
func (s *Store) EffectTasks() []string {
	return s.tasksWhere(func(e entry) bool { return e.holds(effectMark()) })
}

func (s *Store) tasksWhere(wanted func(entry) bool) []string {
	names := map[string]bool{}
	for _, e := range slices.Concat(s.catalog(taskDirs), s.catalog(bundles)) {
		if e.Task != "" && wanted(e) {
			names[e.Task] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Exported maps the file name of each export in the work tree to its task.
func (s *Store) Exported() map[string]string {
	tasks := map[string]string{}
	for _, e := range s.catalog(bundles) {
		if s.InWorkTree(e.Path) && e.Task != "" {
			tasks[filepath.Base(e.Path)] = e.Task
		}
	}
	return tasks
}

// TasksWithRun returns the tasks that may hold a run of the check on that content:
// those that do, and those with damage that could hide one. Runs that
// were exported with another task come as partial tasks.
func (s *Store) TasksWithRun(check string, content gitstate.Digest) []*ledger.Task {
	wanted := runMark(check, content)
	all := slices.Concat(s.catalog(taskDirs), s.catalog(bundles))
	if !slices.ContainsFunc(all, func(e entry) bool { return e.holds(wanted) }) {
		return nil
	}
	var tasks []*ledger.Task
	whole := map[string]*ledger.Task{}
	for _, e := range all {
		switch {
		case e.Task == "" && e.Damaged:
			tasks = append(tasks, ledger.New(filepath.Base(e.Path), nil, s.source(e.Path).damage))
		case e.Task != "" && whole[e.Task] == nil && (e.holds(wanted) || e.Damaged || e.holds(gapMark())):
			whole[e.Task] = s.Task(e.Task)
			tasks = append(tasks, whole[e.Task])
		}
	}
	partial := map[string]*union{}
	for _, e := range s.catalog(bundles) {
		if !e.holds(wanted) {
			continue
		}
		for _, r := range s.borrowedRuns(e.Path)[wanted] {
			if whole[r.Task] == nil {
				whole[r.Task] = s.Task(r.Task)
				tasks = append(tasks, whole[r.Task])
			}
			// The run's own task also has the later runs, so it is preferred unless
			// a close has retired the run there.
			if own := whole[r.Task].Record(r.ID); own == nil || whole[r.Task].IsRetired(own) {
				partial[r.Task] = cmp.Or(partial[r.Task], &union{})
				partial[r.Task].add(r)
			} else {
				*own = join(own, r) // this copy may have more signatures
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(partial)) {
		tasks = append(tasks, ledger.NewPartial(name, partial[name].list))
	}
	return tasks
}

// BorrowedContents returns the content keys of the other tasks' runs of a check
// that were exported with a task.
func (s *Store) BorrowedContents(task, check string) []gitstate.Digest {
	var contents []gitstate.Digest
	for _, path := range s.BundlesOf(task) {
		for _, runs := range s.borrowedRuns(path) {
			if run := runs[0].Run; run.Check == check {
				contents = append(contents, record.ContentKey(run))
			}
		}
	}
	return contents
}

// borrowedRuns returns the runs in a bundle that belong to other tasks than its own.
func (s *Store) borrowedRuns(path string) map[mark][]*record.Record {
	runs, _ := s.sources.borrowed.Get(path, func(path string) (map[mark][]*record.Record, error) {
		src, runs := s.source(path), map[mark][]*record.Record{}
		for _, r := range src.Records {
			if r.Run != nil && r.Task != src.Task {
				m := runMark(r.Run.Check, record.ContentKey(r.Run))
				runs[m] = append(runs[m], r)
			}
		}
		return runs, nil
	})
	return runs
}

// envelopesIn is empty for a bundle that cannot be read.
func (s *Store) envelopesIn(path string) map[record.ID][]*signing.Envelope {
	envelopes, _ := s.sources.envelopes.Get(path, func(path string) (map[record.ID][]*signing.Envelope, error) {
		b, err := s.bundle(path)
		if err != nil {
			return nil, err
		}
		byID := map[record.ID][]*signing.Envelope{}
		for _, envelope := range b.Envelopes {
			id := record.IDOf(envelope.Payload)
			byID[id] = append(byID[id], envelope)
		}
		return byID, nil
	})
	return envelopes
}

// ExportedByOthers returns the test for a blob that an export of another task
// holds in the work tree.
func (s *Store) ExportedByOthers(task string) func(gitstate.Digest) bool {
	others := list.Filter(s.catalog(bundles), func(e entry) bool { return e.Task != task && s.InWorkTree(e.Path) })
	return func(blob gitstate.Digest) bool {
		wanted := blobMark(blob)
		return slices.ContainsFunc(others, func(e entry) bool { return e.holds(wanted) })
	}
}

// Envelope reads a record again, with the signatures of all its copies.
func (s *Store) Envelope(r *record.Record) (*signing.Envelope, error) {
	var copies []*signing.Envelope
	for _, dir := range s.Dirs {
		data, _ := limit.ReadFile(filepath.Join(dir, RecordsDir, TaskDir(r.Task), string(r.ID)+recordSuffix), record.MaxSize)
		if envelope, err := signing.ParseEnvelope(data); err == nil {
			copies = append(copies, envelope)
		}
	}
	for _, path := range r.Bundles {
		copies = append(copies, s.envelopesIn(path)[r.ID]...)
	}
	var joined *signing.Envelope
	for _, envelope := range copies {
		switch {
		case envelope.PayloadType != signing.PayloadType || record.IDOf(envelope.Payload) != r.ID:
		case joined == nil:
			joined = &signing.Envelope{PayloadType: envelope.PayloadType, Payload: envelope.Payload, Signatures: slices.Clone(envelope.Signatures)}
		default:
			joined.Merge(envelope)
		}
	}
	if joined == nil {
		return nil, fmt.Errorf("record %s is no longer in the store", r.ID.Short())
	}
	return joined, nil
}

// HasTask reports whether a task has any record, sound or not.
func (s *Store) HasTask(task string) bool {
	for _, dir := range s.Dirs {
		if src := s.source(filepath.Join(dir, RecordsDir, TaskDir(task))); len(src.Records)+len(src.damage) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(s.catalog(bundles), func(e entry) bool { return e.Task == task })
}
