// Package baseline reads the commit that a change is judged against: its
// files, its policy, and how the work tree differs from it.
//
// It writes nothing to the repository and never fetches.
package baseline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/report"
)

// Base is a change's base.
type Base struct {
	// Name is the base as it was asked for.
	Name string
	// Tip is the base commit. Its policy judges the change.
	Tip *Tree
	// Fork is the newest commit that HEAD shares with Tip. It is Tip itself
	// where HEAD contains Tip, as a merge does, and where Unrelated is set.
	Fork *Tree
	// Unrelated means the fetched history does not show where HEAD left the
	// base. Every difference from Tip then counts as the change's.
	Unrelated bool
	// Head is the commit that is checked out.
	Head *Tree

	root string
}

// Open reads the base called name in the repository at root. ctx bounds every
// later read too. Close the result.
func Open(ctx context.Context, root, name string) (*Base, error) {
	tip, err := resolve(ctx, root, name)
	if err != nil {
		return nil, err
	}
	head := commitOf(ctx, root, "HEAD")
	if head == "" {
		return nil, hint.Wrap(errors.New("HEAD is not a commit"), "check out the change to be judged")
	}
	return newBase(&objectReader{ctx: ctx, root: root}, name, tip, head)
}

func newBase(objects *objectReader, name, tip, head string) (*Base, error) {
	b := &Base{Name: name, root: objects.root}
	if err := b.readTrees(objects, tip, head); err != nil {
		objects.close()
		return nil, err
	}
	return b, nil
}

func (b *Base) readTrees(objects *objectReader, tip, head string) (err error) {
	if b.Tip, err = readTree(tip, objects); err != nil {
		return err
	}
	b.Fork, b.Head = b.Tip, b.Tip
	if head == tip {
		return nil
	}
	b.Head, err = readTree(head, objects)
	if err != nil || slices.Contains(b.Head.parents, tip) {
		return err
	}
	fork, _ := objects.cache.answer("fork "+tip+" "+head, func() ([]byte, error) { return forkPoint(objects.ctx, b.root, tip, head) })
	b.Unrelated = len(fork) == 0
	if !b.Unrelated && string(fork) != tip {
		b.Fork, err = readTree(string(fork), objects)
	}
	return err
}

var errNoFork = errors.New("the fetched history does not show where HEAD left the base")

// forkPoint returns the one commit at which head left tip's history, unless
// that is in doubt. An earlier commit taken for it would let a change revert a
// file and seem not to have touched it.
func forkPoint(ctx context.Context, root, tip, head string) ([]byte, error) {
	forks, _ := gitLine(ctx, root, "merge-base", "--all", tip, head)
	if forks == tip {
		return []byte(tip), nil
	}
	// Where a shallow clone ends, commits seem to have no parents.
	cut, err := gitLine(ctx, root, "rev-list", "--max-parents=0", tip+"..."+head, "--")
	if err != nil || cut != "" || forks == "" || strings.Contains(forks, "\n") {
		return nil, errNoFork
	}
	return []byte(forks), nil
}

// Close ends the git process that reads files.
func (b *Base) Close() { b.Tip.objects.close() }

// AsSeenFrom returns the newest state of the base that an earlier commit
// contains. The commit may come from a record.
func (b *Base) AsSeenFrom(ctx context.Context, commit string) (*Tree, error) {
	if !git.IsObjectID(commit) {
		return nil, fmt.Errorf("%.80q is not a commit", commit)
	}
	shared, err := gitLine(ctx, b.root, "merge-base", b.Tip.Commit, commit)
	if err != nil {
		return nil, err
	}
	return readTree(shared, b.Tip.objects)
}

// Policy returns the commit's config. A commit without one has the defaults.
func (t *Tree) Policy() (*config.Config, error) {
	data, err := t.ReadFile(config.FileName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	exists := err == nil
	policy, err := config.Parse(fmt.Sprintf("%.12s:%s", t.Commit, config.FileName), data)
	if err != nil {
		return nil, err
	}
	policy.Exists = exists
	return policy, nil
}

func resolve(ctx context.Context, root, name string) (string, error) {
	if name == "" || name[0] == '-' || name[0] == '^' {
		return "", hint.Wrap(fmt.Errorf("the base %q is not a commit's name", name), nameTheBase)
	}
	commit := commitOf(ctx, root, name)
	if commit == "" {
		remotes, err := gitLine(ctx, root, "remote")
		if err != nil {
			return "", hint.Wrap(fmt.Errorf("reading the base %s: %w", name, err), "the gate needs the git program and a repository")
		}
		return "", hint.Wrap(fmt.Errorf("the base %s is not in this repository", name), howToFetch(name, strings.Fields(remotes)))
	}
	// Git prefers a tag to a branch, and whoever can push a branch can often push
	// a tag called origin/main.
	stem := name[:strings.IndexAny(name+"~", "~^")]
	tag := commitOf(ctx, root, "refs/tags/"+stem)
	if tag == "" {
		return commit, nil
	}
	for _, branch := range []string{"refs/remotes/" + stem, "refs/heads/" + stem} {
		other := commitOf(ctx, root, branch)
		if other != "" && other != tag {
			return "", hint.Wrap(fmt.Errorf("the base %s is both a tag and a branch", stem), "give its full name, as in: --base "+branch)
		}
	}
	return commit, nil
}

// commitOf returns the ID of the commit that a name stands for, or "".
func commitOf(ctx context.Context, root, name string) string {
	commit, _ := gitLine(ctx, root, "rev-parse", "--verify", "--quiet", name+"^{commit}")
	return commit
}

func howToFetch(name string, remotes []string) string {
	if len(remotes) == 0 {
		return "check its spelling; there is no remote to git fetch it from"
	}
	remote := remotes[0]
	if slices.Contains(remotes, "origin") {
		remote = "origin"
	}
	fetch := func(args ...string) string {
		return "fetch it: " + append(report.Command{"git", "fetch"}, args...).String()
	}
	if strings.ContainsAny(name, "~^") {
		return fetch("--deepen=100", remote)
	}
	if git.IsObjectID(name) {
		return fetch(remote, name)
	}
	for _, r := range remotes {
		if branch, ok := strings.CutPrefix(strings.TrimPrefix(name, "refs/remotes/"), r+"/"); ok {
			return fetch(r, "+refs/heads/"+branch+":refs/remotes/"+r+"/"+branch)
		}
	}
	return fetch(remote, name+":"+name)
}

// noReplacements keeps a replacement ref from standing in for the base.
const noReplacements = "--no-replace-objects"

func gitCommand(ctx context.Context, root string, args ...string) *exec.Cmd {
	return git.Command(ctx, root, append([]string{noReplacements}, args...)...)
}

func gitLine(ctx context.Context, root string, args ...string) (string, error) {
	out, err := git.Output(ctx, root, append([]string{noReplacements}, args...)...)
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}
