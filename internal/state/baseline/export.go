package baseline

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// Digest identifies the files of the commit that keep accepts. It is the same
// for any commit with the same such files, and reads none of them. Check Err
// afterwards.
func (t *Tree) Digest(keep func(path string) bool) string {
	files := map[string]bool{}
	t.differingFiles(".", entry{}, t.root, files)
	var listing []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if keep(name) {
			file := t.file(name)
			listing = fmt.Appendf(listing, "%s %s %s\x00", file.mode, file.object, name)
		}
	}
	return digest.Hex(listing)
}

// Export writes some of the commit's files below a new directory, as a checkout
// would write them. It also leaves a file dir+".index", which stands in for the
// repository's index.
func (t *Tree) Export(ctx context.Context, dir string, paths []string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil || len(paths) == 0 {
		return err
	}
	location, _ := git.At(t.objects.root)
	// These settings would write to the repository, run its hooks, or leave files out.
	options := []string{
		"-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c", "core.sparseCheckout=false", "-c", "core.hooksPath=" + filepath.Join(dir, ".git"),
		"--git-dir=" + location.GitDir, "--work-tree=" + dir,
	}
	for _, args := range [][]string{{"read-tree", t.Commit}, {"checkout-index", "-z", "--stdin"}} {
		cmd := gitCommand(ctx, dir, slices.Concat(options, args)...)
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+dir+".index")
		cmd.Stdin = strings.NewReader(strings.Join(paths, "\x00") + "\x00")
		if _, err := git.Run(cmd); err != nil {
			return fmt.Errorf("read the files of commit %.12s: %w", t.Commit, err)
		}
	}
	return nil
}
