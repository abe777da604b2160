package project

import (
	"maps"
	"reflect"

	"github.com/claimpin/claimpin/internal/model/record"
)

// worktreeState is what a worktree remembers in order to know its task.
type worktreeState struct {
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

func (p *Project) updateState(change func(*worktreeState)) error {
	old, damaged := p.readState()
	s := old
	s.Continues = maps.Clone(old.Continues)
	change(&s)
	if damaged == nil && reflect.DeepEqual(s, old) {
		return nil
	}
	return p.writeState(s)
}

// Bind makes a task this worktree's, whatever the branch. An empty name undoes
// that, and also lets the present branch be a task of its own.
func (p *Project) Bind(task string) error {
	head, err := p.Tree.Head()
	if err != nil {
		return err
	}
	p.choice = nil
	return p.updateState(func(s *worktreeState) {
		s.Bound = task
		if task == "" {
			s.Last.Commit = ""
			delete(s.Continues, head.Branch)
		}
	})
}

// RememberRecord notes where a record was written, so that its task can follow
// the work to a new branch or a detached HEAD.
func (p *Project) RememberRecord(r *record.Record) error {
	return p.updateState(func(s *worktreeState) {
		s.Last = lastRecord{Task: r.Task, Commit: r.Commit, Branch: r.Branch, Dirty: r.DirtyCount > 0}
		if p.choice != nil && p.choice.Origin == ByFollow && p.choice.Name == r.Task && r.Branch != "" {
			if s.Continues == nil {
				s.Continues = map[string]string{}
			}
			s.Continues[r.Branch] = r.Task
		}
	})
}

// Release stops a closed task from being this worktree's by use or by following.
func (p *Project) Release(task string) error {
	return p.updateState(func(s *worktreeState) {
		if s.Bound == task {
			s.Bound = ""
		}
		if s.Last.Task == task {
			s.Last = lastRecord{}
		}
		maps.DeleteFunc(s.Continues, func(_, continued string) bool { return continued == task })
	})
}
