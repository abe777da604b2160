package baseline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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

// Default finds the base that counts where none is named. The default branch is
// the remote's HEAD, else main, else master.
func Default(ctx context.Context, root string) (DefaultBase, error) {
	ref, name, err := defaultBranch(ctx, root)
	if err != nil {
		return DefaultBase{}, err
	}
	base := DefaultBase{Branch: strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/")}
	checkedOut, _ := gitLine(ctx, root, "symbolic-ref", "--quiet", "HEAD")
	base.OnBranch = checkedOut == "refs/heads/"+name
	if base.OnBranch {
		base.Commit, _ = gitLine(ctx, root, "rev-parse", "--verify", "--quiet", "HEAD^{commit}")
	} else {
		base.Commit, _ = gitLine(ctx, root, "merge-base", ref, "HEAD")
	}
	if base.Commit == "" {
		return DefaultBase{}, hint.Wrap(fmt.Errorf("%w: HEAD shares no commit with %s", ErrNoDefault, base.Branch),
			"name a commit with --base, or in a shallow clone: git fetch --unshallow")
	}
	return base, nil
}

// defaultBranch returns the default branch's full ref, and its name without a remote.
func defaultBranch(ctx context.Context, root string) (ref, name string, err error) {
	listing, err := gitLine(ctx, root, "for-each-ref", "--format=%(refname) %(symref)",
		"refs/remotes/*/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master")
	if err != nil {
		return "", "", fmt.Errorf("%w: %w", ErrNoDefault, err)
	}
	var branches []string
	for line := range strings.Lines(listing) {
		listed, target, _ := strings.Cut(strings.TrimSpace(line), " ")
		branches = append(branches, listed)
		remote, isHead := strings.CutSuffix(listed, "/HEAD")
		if isHead && target != "" && (ref == "" || remote == "refs/remotes/origin") {
			ref, name = target, strings.TrimPrefix(target, remote+"/")
		}
	}
	if ref != "" {
		return ref, name, nil
	}
	for _, name := range []string{"main", "master"} {
		for _, ref := range []string{"refs/remotes/origin/" + name, "refs/heads/" + name} {
			if slices.Contains(branches, ref) {
				return ref, name, nil
			}
		}
	}
	return "", "", hint.Wrap(fmt.Errorf("%w: no remote names a default branch, and there is no main or master", ErrNoDefault), "name a commit with --base")
}
