package baseline

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/hint"
)

// ErrNoDefault is wrapped by the error for a repository without a default base.
var ErrNoDefault = errors.New("there is no base to compare with")

// DefaultBase is where the work in a checkout started.
type DefaultBase struct {
	// Branch is the default branch as one would type it, such as "origin/main".
	Branch string
	// Commit is the merge base with that branch. On the branch itself it is HEAD.
	Commit string
	// OnBranch says that the default branch is checked out.
	OnBranch bool
}

// Default finds the base that counts where none is named.
func Default(ctx context.Context, root string) (DefaultBase, error) {
	branch, err := FindDefaultBranch(ctx, root)
	if err != nil {
		return DefaultBase{}, err
	}
	checkedOut, _ := gitLine(ctx, root, "symbolic-ref", "--quiet", "HEAD")
	base := DefaultBase{Branch: branch.Name, OnBranch: checkedOut == "refs/heads/"+branch.local}
	if base.OnBranch {
		base.Commit = commitOf(ctx, root, "HEAD")
	} else {
		base.Commit, _ = gitLine(ctx, root, "merge-base", branch.commit, "HEAD")
	}
	if base.Commit == "" {
		return DefaultBase{}, hint.Wrap(fmt.Errorf("%w: HEAD shares no commit with %s", ErrNoDefault, base.Branch),
			"name a commit with --base, or in a shallow clone: git fetch --unshallow")
	}
	return base, nil
}

// DefaultBranch is the branch that changes are merged into.
type DefaultBranch struct {
	// Name is as one would type it, such as "origin/main".
	Name string

	// local is the name without a remote.
	local  string
	commit string
}

// FindDefaultBranch returns the remote's HEAD, else main, else master. It starts
// one git process.
func FindDefaultBranch(ctx context.Context, root string) (DefaultBranch, error) {
	listing, err := gitLine(ctx, root, "for-each-ref", "--format=%(refname) %(objectname) %(symref)",
		"refs/remotes/*/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master")
	if err != nil {
		return DefaultBranch{}, fmt.Errorf("%w: %w", ErrNoDefault, err)
	}
	var found DefaultBranch
	commits := map[string]string{}
	for line := range strings.Lines(listing) {
		ref, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		commit, target, _ := strings.Cut(rest, " ")
		commits[ref] = commit
		remote, isHead := strings.CutSuffix(ref, "/HEAD")
		if isHead && target != "" && (found.Name == "" || remote == "refs/remotes/origin") {
			found = DefaultBranch{Name: strings.TrimPrefix(target, "refs/remotes/"), local: strings.TrimPrefix(target, remote+"/"), commit: commit}
		}
	}
	if found.Name != "" {
		return found, nil
	}
	for _, name := range []string{"main", "master"} {
		if commit := commits["refs/remotes/origin/"+name]; commit != "" {
			return DefaultBranch{Name: "origin/" + name, local: name, commit: commit}, nil
		}
		if commit := commits["refs/heads/"+name]; commit != "" {
			return DefaultBranch{Name: name, local: name, commit: commit}, nil
		}
	}
	return DefaultBranch{}, hint.Wrap(fmt.Errorf("%w: no remote names a default branch, and there is no main or master", ErrNoDefault), "name a commit with --base")
}

// Open reads the branch as the base of the checkout, whose HEAD is given. On the
// branch itself the base is HEAD. The cache may be nil.
func (d DefaultBranch) Open(ctx context.Context, root string, head gitstate.Head, cache *Cache) (*Base, error) {
	if head.Branch == d.local {
		d.Name, d.commit = "HEAD", head.Commit
	}
	return newBase(&objectReader{ctx: ctx, root: root, cache: cache}, d.Name, d.commit, head.Commit)
}
