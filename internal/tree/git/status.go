package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Uncommitted returns, in no order, the paths that differ from HEAD, untracked
// ones included, at or below the given ones; nil means the whole tree. Unlike
// git status it sees through assume-unchanged and skip-worktree.
func (l Location) Uncommitted(ctx context.Context, within []string) ([]string, error) {
	var shown, hidden []string
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		out, err := l.list(ctx, within, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none")
		for line := range strings.SplitSeq(out, "\x00") {
			if len(line) > len("XY ") {
				shown = append(shown, strings.TrimSuffix(line[len("XY "):], "/"))
			}
		}
		return err
	})
	group.Go(func() (err error) {
		hidden, err = l.hiddenEdits(ctx, within)
		return err
	})
	err := group.Wait()
	return append(shown, hidden...), err
}

// Between returns the paths at which two commits differ.
func (l Location) Between(ctx context.Context, from, to string) ([]string, error) {
	if !IsObjectID(from) || !IsObjectID(to) {
		return nil, errors.New("compare commits: there is no commit")
	}
	out, err := l.list(ctx, nil, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", from, to)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

func (l Location) list(ctx context.Context, within []string, args ...string) (string, error) {
	out, err := Output(ctx, l.Root, slices.Concat([]string{"--work-tree=" + l.Root, "--literal-pathspecs"}, args, []string{"--"}, within)...)
	return string(out), err
}

// hiddenEdits returns the edited files among those that git was told not to look at.
func (l Location) hiddenEdits(ctx context.Context, within []string) ([]string, error) {
	out, err := l.list(ctx, within, "ls-files", "-z", "-v")
	if err != nil {
		return nil, err
	}
	var edited, suspects []string
	for line := range strings.SplitSeq(out, "\x00") {
		tag, path, _ := strings.Cut(line, " ")
		if tag != "h" && tag != "S" && tag != "s" {
			continue
		}
		if info, err := os.Lstat(filepath.Join(l.Root, path)); err == nil && info.Mode().IsRegular() {
			suspects = append(suspects, path)
		} else if err != nil && tag == "h" { // a sparse checkout lacks the others by design
			edited = append(edited, path)
		}
	}
	for paths := range slices.Chunk(suspects, pathsPerCommand) {
		staged, err := l.list(ctx, paths, "ls-files", "-z", "--stage")
		if err != nil {
			return nil, err
		}
		// If a file cannot be read, it and the rest of its batch count as edited.
		hashed, _ := l.list(ctx, paths, "hash-object")
		ids := strings.Fields(hashed)
		for i, path := range paths {
			if i >= len(ids) || !strings.Contains(staged, " "+ids[i]+" 0\t"+path+"\x00") {
				edited = append(edited, path)
			}
		}
	}
	return edited, nil
}
