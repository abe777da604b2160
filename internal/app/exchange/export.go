package exchange

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/internal/state/workspace"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// An export is made to be shared, unlike the store.
const exportMode = 0o644

// Export adds one file to .claimpin/ with all that the task's exports there
// lack, and none if they lack nothing. The file is named by its digest, so
// branches never conflict over it. Sent.To is relative to the root.
func Export(ctx context.Context, w *workspace.Workspace, logs bool) (*Sent, error) {
	c, err := gather(ctx, w)
	if err != nil {
		return nil, err
	}
	dir := w.Store.Exports
	inTree := func(path string) bool { return filepath.Dir(path) == dir }
	if err := c.refuseHiddenDamage(inTree); err != nil {
		return nil, err
	}
	earlier := slices.DeleteFunc(w.Store.Bundles(), func(path string) bool { return !inTree(path) })
	data, sent, err := c.pack(ctx, heldIn(ofTask(c.task.Name, earlier)), logs)
	if err != nil || data == nil {
		return sent, err
	}
	if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
		return nil, hint.Wrap(fmt.Errorf("%s is not a directory, so a commit would not hold the export", store.TreeDir), "move it away, or export with -o FILE")
	}
	if err := writeFile(filepath.Join(dir, bundle.Name(data)), data); err != nil {
		return nil, err
	}
	w.Store.Refresh()
	if sent.To = store.TreeDir + "/" + bundle.Name(data); ignored(ctx, w, sent.To) {
		sent.warn("git ignores the export, so `git add` will pass it over; take " + store.TreeDir + " out of the ignore rules")
	}
	return sent, nil
}

// ExportFile writes the whole task to the file at a path as typed.
func ExportFile(ctx context.Context, w *workspace.Workspace, typed string, logs bool) (*Sent, error) {
	path := w.Abs(typed)
	if bundle.IsName(filepath.Base(path)) {
		return nil, hint.Wrap(errors.New("a name of that form promises the digest of the file's content"), "choose another, such as task"+bundle.Suffix)
	}
	data, sent, err := whole(ctx, w, logs)
	if err != nil {
		return nil, err
	}
	if err := writeFile(path, data); err != nil {
		return nil, err
	}
	sent.To = typed
	if inside, err := w.Path(typed); err == nil && !strings.HasPrefix(inside, store.TreeDir+"/") && !strings.HasPrefix(inside, ".git/") && !ignored(ctx, w, inside) {
		sent.warn(inside + " is now an input of every check that names no inputs; write it outside the work tree, or have git ignore it")
	}
	return sent, nil
}

// ExportStream writes the whole task to out.
func ExportStream(ctx context.Context, w *workspace.Workspace, out io.Writer, logs bool) (*Sent, error) {
	data, sent, err := whole(ctx, w, logs)
	if err == nil {
		_, err = out.Write(data)
	}
	return sent, err
}

func whole(ctx context.Context, w *workspace.Workspace, logs bool) ([]byte, *Sent, error) {
	c, err := gather(ctx, w)
	if err == nil {
		err = c.refuseHiddenDamage(never)
	}
	if err != nil {
		return nil, nil, err
	}
	return c.pack(ctx, newHoldings(), logs)
}

func never(string) bool { return false }

// writeFile writes through a link, a pipe or a device, which a rename would replace.
func writeFile(path string, data []byte) error {
	info, err := os.Lstat(path)
	if err == nil && !info.Mode().IsRegular() && !bundle.IsName(info.Name()) {
		err = os.WriteFile(path, data, exportMode)
	} else if err = os.MkdirAll(filepath.Dir(path), fs.ModePerm); err == nil {
		err = atomicfile.Write(path, data, exportMode)
	}
	if err != nil {
		return hint.Wrap(fmt.Errorf("write the export: %w", err), "the records are still in the store; name a file that you can write with -o")
	}
	return nil
}

func ignored(ctx context.Context, w *workspace.Workspace, path string) bool {
	_, err := git.Output(ctx, w.Tree.Root, "check-ignore", "--quiet", "--", path)
	return err == nil
}
