package doctor

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/report"
)

func (e *examination) store(ctx context.Context) {
	s := e.project.Store
	current, err := e.project.Choice(ctx)
	if err != nil {
		e.fail(Store, err, "name the task with `claimpin task use NAME`")
	}
	e.writable()
	blobs, records := 0, 0
	for _, dir := range s.Dirs {
		blobs += e.files(dir)
	}
	tasks, manifests := s.Tasks(), s.Manifests()
	for _, task := range tasks {
		records += len(task.All)
		for _, d := range task.UndroppedDamage() {
			e.damage(task.Name, current.Name, d)
		}
		e.evidence(task, manifests)
	}
	if records+blobs == 0 {
		e.otherwise(Store, "nothing is recorded yet")
		return
	}
	e.otherwise(Store, "%s of %s and %s are intact, in %s", plain.Count(records, "record"), plain.Count(len(tasks), "task"),
		plain.Count(blobs, "blob"), cmp.Or(s.Home(), s.Exports))
}

// writable makes trial writes, without creating a store.
func (e *examination) writable() {
	dirs := e.project.Store.Dirs
	if os.Getenv("CLAIMPIN_DIR") != "" {
		dirs = dirs[:1] // The user's choice has no fallback.
	}
	err := tryWriting(dirs[0])
	switch last := dirs[len(dirs)-1]; {
	case err == nil:
	case tryWriting(last) == nil:
		e.add(Store, Warning, "", "%s cannot be written (%v), so records go to %s, which `git clean -x` removes", dirs[0], err, last)
	default:
		e.add(Store, Problem, "free some space (`claimpin gc`), or set CLAIMPIN_DIR to a directory that you can write to", "%s cannot be written: %v", dirs[0], err)
	}
}

// tryWriting writes a byte in dir or, while that does not exist, in its parent.
func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, atomicfile.TempPrefix+"*")
	if errors.Is(err, fs.ErrNotExist) && filepath.Dir(dir) != dir {
		return tryWriting(filepath.Dir(dir))
	}
	if err == nil {
		_, err = file.WriteString("\n")
		err = cmp.Or(err, file.Close(), os.Remove(file.Name()))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	return err
}

// files holds each blob in dir against its name, and returns how many there are.
func (e *examination) files(dir string) int {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return 0
	}
	files, err := store.TakeInventory(dir)
	if err != nil {
		e.add(Store, Problem, "make all of "+dir+" readable by this user", "%s cannot be listed: %v", dir, err)
	}
	for _, name := range slices.Sorted(maps.Keys(files.Blobs)) {
		file := files.Blobs[name]
		switch err := store.CheckBlob(name, file); {
		case err == nil || errors.Is(err, fs.ErrNotExist): // gc may be at work
		case !errors.Is(err, store.ErrBadBlob):
			e.add(Store, Problem, "make it readable by this user", "a blob cannot be read: %v", err)
		case dir == e.project.Store.Home():
			e.add(Store, Problem, "claimpin gc", "blob %s was altered or cut", file.Path)
		default: // gc keeps to the directory that is written.
			e.add(Store, Problem, report.Command{"rm", file.Path}.String(), "blob %s was altered or cut", file.Path)
		}
	}
	if n := len(files.Temporary); n > 0 {
		e.add(Store, OK, "", "%s of writers that are at work or were killed: harmless, and gc removes them after an hour", plain.Count(n, "temporary file"))
	}
	return len(files.Blobs)
}

// damage reports a file of the task with that name, which is empty where no record can say it.
func (e *examination) damage(name, current string, d record.Damage) {
	if filepath.Base(filepath.Dir(d.Path)) == store.TaskDir(current) {
		name = current
	}
	const restore = "restore it (`claimpin pull`, or a backup), or accept the loss"
	switch {
	case d.Verdict == report.Unknown:
		e.add(Store, Problem, "make it readable by this user, or use the newer claimpin that wrote it", "%s %s", d.Path, d.Detail)
	case d.Bundle:
		e.add(Store, Problem, "restore it from git or from its sender, or delete it", "%s %s", d.Path, d.Detail)
	case name == "":
		e.add(Store, Problem, restore+" and delete the file", "record %s %s", d.Path, d.Detail)
	default:
		e.add(Store, Problem, restore+" and rerun the checks: "+report.Claimpin("drop", d.ID.Short(), "--task", name).String(),
			"record %s of task %s %s", cmp.Or(d.Path, d.ID.Short()), name, d.Detail)
	}
}

// evidence looks for the blobs that the task's own records name. A loss is a
// problem where a new record can make up for it, and a warning in its history.
func (e *examination) evidence(task *ledger.Task, manifests *store.Manifests) {
	earlier := 0
	for _, r := range task.SinceClose {
		lost, fix := e.lost(r, manifests)
		switch {
		case lost == "":
		case r.Run != nil && slices.Contains(task.LatestRuns(r.Item()), r):
			e.add(Store, Problem, fix+report.Claimpin("run", r.Item(), "--task", task.Name).String(), "check %s of task %s has lost %s", r.Item(), task.Name, lost)
		case r == task.Checkpoint():
			e.add(Store, Problem, fix+report.Claimpin("save", "--task", task.Name).String(), "the checkpoint of task %s has lost %s", task.Name, lost)
		default:
			earlier++
		}
	}
	if earlier > 0 {
		e.add(Store, Warning, "", "%s in the history of task %s lost a log or a list of files, which cannot be made again",
			plain.Count(earlier, "record"), task.Name)
	}
}

// lost names a blob of the record that is gone without a reason, and what to
// do before recording anew.
func (e *examination) lost(r *record.Record, manifests *store.Manifests) (what, first string) {
	if !r.Stored {
		return "", "" // Exports leave logs and deep manifests out.
	}
	if root := r.Manifest(); root != "" && !manifests.Whole(root) {
		return "its list of files (under blob " + record.ID(root).Short() + "), so changes cannot all be named", "claimpin gc; "
	}
	var wanted []gitstate.Digest
	if keep := e.project.Config.Retention.Logs; keep == 0 || time.Since(r.At) <= keep {
		wanted = r.Logs()
	}
	if r.Run != nil && r.Run.Tests != nil && r.Run.Tests.Seen != "" {
		wanted = append(wanted, r.Run.Tests.Seen)
	}
	for _, name := range wanted {
		if !e.project.Store.HasBlob(name) {
			return "its log, report or list of tests (blob " + record.ID(name).Short() + ")", ""
		}
	}
	return "", ""
}
