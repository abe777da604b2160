package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/record"
)

// state is what a worktree remembers in order to know its task.
type state struct {
	// Bound is the task that `task use` chose.
	Bound string     `json:"bound,omitempty"`
	Last  lastRecord `json:"last,omitzero"`
	// Continues maps a branch to the task of another name that it has written to.
	Continues map[string]string `json:"continues,omitempty"`
}

type lastRecord struct {
	Task   string `json:"task"`
	Commit string `json:"commit,omitempty"`
	Branch string `json:"branch,omitempty"`
	Dirty  bool   `json:"dirty,omitempty"`
}

func (w *Workspace) stateName() string { return "worktrees/" + w.worktreeID() + ".json" }

// readState fails on a damaged file: a guess could judge the wrong task.
func (w *Workspace) readState() (state, error) {
	home := w.Store.Home()
	if home == "" {
		return state{}, nil
	}
	var s state
	path := filepath.Join(home, filepath.FromSlash(w.stateName()))
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err != nil {
		return state{}, hint.Wrap(fmt.Errorf("%s, which says what task this worktree is on, cannot be read: %w", path, err),
			"say it again with `claimpin task use NAME`, or go by the branch with `claimpin task use --clear`")
	}
	return s, nil
}

func (w *Workspace) updateState(change func(*state)) error {
	old, damaged := w.readState()
	s := old
	s.Continues = maps.Clone(old.Continues)
	if change(&s); damaged == nil && reflect.DeepEqual(s, old) {
		return nil
	}
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return w.Store.Write(w.stateName(), append(data, '\n'))
}

// Bind makes a task this worktree's, whatever the branch. An empty name undoes
// that, and also lets the present branch be a task of its own.
func (w *Workspace) Bind(task string) error {
	head, err := w.Tree.Head()
	if err != nil {
		return err
	}
	w.task = nil
	return w.updateState(func(s *state) {
		if s.Bound = task; task == "" {
			s.Last.Commit = ""
			delete(s.Continues, head.Branch)
		}
	})
}

// remember lets the task follow the work from the record being written.
func (w *Workspace) remember(r *record.Record, dirty bool) error {
	return w.updateState(func(s *state) {
		s.Last = lastRecord{Task: r.Task, Commit: r.Commit, Branch: r.Branch, Dirty: dirty}
		if w.task != nil && w.task.Origin == ByFollow && w.task.Name == r.Task && r.Branch != "" {
			if s.Continues == nil {
				s.Continues = map[string]string{}
			}
			s.Continues[r.Branch] = r.Task
		}
	})
}

// Release stops a closed task from being this worktree's by use or by following.
func (w *Workspace) Release(task string) error {
	return w.updateState(func(s *state) {
		if s.Bound == task {
			s.Bound = ""
		}
		if s.Last.Task == task {
			s.Last = lastRecord{}
		}
		maps.DeleteFunc(s.Continues, func(_, continued string) bool { return continued == task })
	})
}
