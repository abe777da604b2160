package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/claimpin/claimpin/gitstate"
)

func TestTheCacheOfAllTasksLetsNoChangedRecordPass(t *testing.T) {
	first, paths := filled(t, cacheAfter)
	reopen := func() *Store {
		s := must(Open(&gitstate.Worktree{Root: filepath.Dir(first.Exports), CommonDir: filepath.Dir(first.Dirs[0])}))
		s.opened = time.Now().Add(time.Minute) // as if the files were old enough to be cached
		return s
	}
	reopen().AllTasks()
	if err := os.Remove(first.CachePath(sourceCache(filepath.Dir(paths[0])))); err != nil {
		t.Fatal(err)
	}

	warm := reopen()
	if tasks := warm.AllTasks(); len(tasks) != 1 || len(tasks[0].All) != cacheAfter {
		t.Fatalf("got %+v", tasks)
	}
	if _, err := os.Stat(first.CachePath(sourceCache(filepath.Dir(paths[0])))); err == nil {
		t.Error("the records were checked again, though the cache of all tasks has them")
	}

	if err := os.Truncate(paths[2], 10); err != nil {
		t.Fatal(err)
	}
	if task := reopen().AllTasks()[0]; len(task.Damage) != 1 {
		t.Errorf("a cut record gives the damage %+v", task.Damage)
	}
}
