package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/internal/tree/git"
)

const (
	defaultTask = "default"
	maxTaskName = 255
)

// Origin says why a task is the current one.
type Origin string

// The origins of the current task, in the order in which they are tried.
const (
	ByFlag     Origin = "flag"
	ByVariable Origin = "variable"
	ByUse      Origin = "use"
	ByBranch   Origin = "branch"
	ByFollow   Origin = "continued"
	ByDefault  Origin = "default"
)

// Choice is the current task, and why it is.
type Choice struct {
	Name   string
	Origin Origin
}

// CheckTaskName refuses a name that could not be typed or printed.
func CheckTaskName(name string) error {
	if name == "" || len(name) > maxTaskName || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fault.New(fault.ErrInvalid, fmt.Sprintf("%q is no name for a task", name), fmt.Sprintf("use printable text of at most %d bytes", maxTaskName))
	}
	return nil
}

// Choice returns the current task. It stays the same for the life of p.
func (p *Project) Choice(ctx context.Context) (Choice, error) {
	if p.choice == nil {
		choice, err := p.choose(ctx)
		if err == nil {
			err = CheckTaskName(choice.Name)
		}
		if err != nil {
			return Choice{}, err
		}
		p.choice = &choice
	}
	return *p.choice, nil
}

// LoadTask reads the current task's records as they are now.
func (p *Project) LoadTask(ctx context.Context) (*ledger.Task, error) {
	p.Store.Refresh()
	choice, err := p.Choice(ctx)
	if err != nil {
		return nil, err
	}
	return p.Store.Task(choice.Name), nil
}

// CheckNames returns the names of the configured checks and of those run in the task.
func (p *Project) CheckNames(task *ledger.Task) []string {
	return list.SortedSet(slices.AppendSeq(task.Items(record.KindRun), maps.Keys(p.Config.Checks)))
}

func (p *Project) choose(ctx context.Context) (Choice, error) {
	if p.Task != "" {
		return Choice{p.Task, ByFlag}, nil
	}
	if name := strings.TrimSpace(os.Getenv("CLAIMPIN_TASK")); name != "" {
		return Choice{name, ByVariable}, nil
	}
	state, stateErr := p.readState()
	head, headErr := p.Tree.Head()
	if err := errors.Join(stateErr, headErr); err != nil {
		return Choice{}, err
	}
	branch := strings.ToValidUTF8(head.Branch, "?")
	switch {
	case state.Bound != "":
		return Choice{state.Bound, ByUse}, nil
	case branch == "" && state.Last.Task != "" && head.Commit != "":
		return Choice{p.detachedTask(ctx, state), ByFollow}, nil
	case state.Continues[branch] != "":
		return Choice{state.Continues[branch], ByFollow}, nil
	case branch != "" && p.Store.HasTask(branch):
		return Choice{branch, ByBranch}, nil
	case branch != "" && p.continuesLastRecord(ctx, branch, state.Last):
		return Choice{state.Last.Task, ByFollow}, nil
	}
	if name := p.newlyExported(ctx); name != "" {
		return Choice{name, ByFollow}, nil
	}
	if branch != "" {
		return Choice{branch, ByBranch}, nil
	}
	return Choice{defaultTask, ByDefault}, nil
}

// detachedTask chooses the task on a detached HEAD. That is the task of the last
// record, unless the worktree was since on another branch that has a task.
func (p *Project) detachedTask(ctx context.Context, s worktreeState) string {
	if s.Last.Branch == "" {
		return s.Last.Task
	}
	left, err := os.ReadFile(filepath.Join(p.Tree.GitDir, "rebase-merge", "head-name"))
	if err != nil {
		left, _ = git.Output(ctx, p.Tree.Root, "rev-parse", "--symbolic-full-name", "@{-1}")
	}
	branch, isBranch := strings.CutPrefix(strings.TrimSpace(string(left)), "refs/heads/")
	if task := cmp.Or(s.Continues[branch], branch); isBranch && branch != s.Last.Branch && p.Store.HasTask(task) {
		return task
	}
	return s.Last.Task
}

// continuesLastRecord reports whether the branch was made while the last
// record's uncommitted work was in the tree, or is that record's branch renamed.
func (p *Project) continuesLastRecord(ctx context.Context, branch string, last lastRecord) bool {
	if last.Commit == "" || last.Branch == branch {
		return false
	}
	out, _ := git.Output(ctx, p.Tree.Root, "reflog", "show", "--format=%H %gs", "refs/heads/"+branch, "--")
	if strings.Contains(string(out), " Branch: renamed refs/heads/"+last.Branch+" to refs/heads/"+branch+"\n") {
		return true
	}
	entries := strings.Split(strings.TrimSpace(string(out)), "\n")
	// The branch that a repository began with was not made from anything.
	start, how, _ := strings.Cut(entries[len(entries)-1], " ")
	return last.Dirty && start == last.Commit && !strings.HasPrefix(how, "commit (initial)") && !strings.HasPrefix(how, "clone:")
}

// newlyExported returns the one open task with an export that the remote's
// default branch lacks.
func (p *Project) newlyExported(ctx context.Context) string {
	exported := p.Store.Exported()
	if len(exported) == 0 || p.Tree.GitDir == "" {
		return ""
	}
	refs, _ := git.Output(ctx, p.Tree.Root, "for-each-ref", "--format=%(refname)", "refs/remotes/*/HEAD", "refs/remotes/*/main", "refs/remotes/*/master")
	candidates := strings.Fields(string(refs))
	if len(candidates) == 0 {
		return ""
	}
	onOrigin := slices.IndexFunc(candidates, func(ref string) bool { return strings.HasPrefix(ref, "refs/remotes/origin/") })
	base := candidates[max(0, onOrigin)]
	old, err := git.Output(ctx, p.Tree.Root, "ls-tree", "-z", "--name-only", base, store.TreeDir+"/")
	if err != nil {
		return ""
	}
	for name := range strings.SplitSeq(string(old), "\x00") {
		delete(exported, path.Base(name))
	}
	tasks := slices.DeleteFunc(slices.Compact(slices.Sorted(maps.Values(exported))), func(task string) bool {
		return len(p.Store.Task(task).SinceClose) == 0
	})
	if len(tasks) != 1 {
		return ""
	}
	return tasks[0]
}
