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
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/report"
)

// An export is made to be shared, unlike the store.
const exportMode = 0o644

// Export adds one file to .claimpin/ with all that the task's exports there
// lack, and none if they lack nothing. The file is named by its digest, so
// branches never conflict over it. Sent.To is relative to the root.
func Export(ctx context.Context, present *observe.Present, logs bool) (*report.Sent, error) {
	lacking, err := packForCommit(ctx, present, logs)
	if err != nil {
		return nil, err
	}
	return lacking.addToWorkTree(ctx, present.Project)
}

// ExportEvidence is Export, except that it returns nil where the task's exports
// lack nothing but checkpoints.
func ExportEvidence(ctx context.Context, present *observe.Present) (*report.Sent, error) {
	lacking, err := packForCommit(ctx, present, false)
	if err != nil || lacking.onlyCheckpoints {
		return nil, err
	}
	return lacking.addToWorkTree(ctx, present.Project)
}

// packForCommit packs what the task's exports in the work tree lack.
func packForCommit(ctx context.Context, present *observe.Present, logs bool) (packedFile, error) {
	s := present.Project.Store
	o, err := selectOutgoing(ctx, present, s.InWorkTree)
	if err != nil {
		return packedFile{}, err
	}
	o.leaveOutExportedPasses()
	earlier := list.Filter(s.BundlesOf(o.task.Name), s.InWorkTree)
	o.nodes = nodeBudget{bytes: nodesInCommit, elsewhere: s.ExportedByOthers(o.task.Name)}
	return o.pack(ctx, contentsOf(s, earlier), logs)
}

func (file packedFile) addToWorkTree(ctx context.Context, p *project.Project) (*report.Sent, error) {
	data, sent, dir := file.data, file.sent, p.Store.Exports
	if data == nil {
		return sent, nil
	}
	if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
		return nil, hint.Wrap(fmt.Errorf("%s is not a directory, so a commit would not hold the export", store.TreeDir), "move it away, or export with -o FILE")
	}
	if err := writeFile(filepath.Join(dir, bundle.Name(data)), data); err != nil {
		return nil, err
	}
	p.Store.Refresh()
	if err := markAsGenerated(dir); err != nil {
		warn(sent, "the exports could not be marked as generated: "+err.Error())
	}
	sent.To = store.TreeDir + "/" + bundle.Name(data)
	if ignored(ctx, p, sent.To) {
		warn(sent, "git ignores the export, so `git add` will pass it over; take "+store.TreeDir+" out of the ignore rules")
	}
	return sent, nil
}

// markAsGenerated has GitHub and GitLab fold the exports away in a pull request.
// It leaves attributes that are there alone.
func markAsGenerated(dir string) error {
	path := filepath.Join(dir, ".gitattributes")
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	return atomicfile.Write(path, []byte("*"+bundle.Suffix+" linguist-generated gitlab-generated\n"), exportMode)
}

// Pending reports whether the task has records that no export in .claimpin/
// holds, or an export there is not committed. Checkpoints do not count, since
// the hooks write one after every export.
func Pending(ctx context.Context, p *project.Project, task *ledger.Task) bool {
	unexported := func(r *record.Record) bool { return r.Checkpoint == nil && !p.Store.IsExported(r) }
	if slices.ContainsFunc(task.SinceClose, unexported) {
		return true
	}
	out, err := git.Output(ctx, p.Tree.Root, "status", "--porcelain", "--untracked-files=all", "--", store.TreeDir+"/*"+bundle.Suffix)
	return err == nil && len(out) > 0
}

// ExportFile writes the whole task to the file at a path as typed.
func ExportFile(ctx context.Context, present *observe.Present, typed string, logs bool) (*report.Sent, error) {
	p := present.Project
	path := p.Abs(typed)
	if bundle.IsName(filepath.Base(path)) {
		return nil, hint.Wrap(errors.New("a name of that form promises the digest of the file's content"), "choose another, such as task"+bundle.Suffix)
	}
	whole, err := packWhole(ctx, present, logs)
	if err != nil {
		return nil, err
	}
	if err := writeFile(path, whole.data); err != nil {
		return nil, err
	}
	sent := whole.sent
	sent.To = typed
	inside, err := p.Path(typed)
	if err == nil && !strings.HasPrefix(inside, store.TreeDir+"/") && !strings.HasPrefix(inside, ".git/") && !ignored(ctx, p, inside) {
		warn(sent, inside+" is now an input of every check that names no inputs; write it outside the work tree, or have git ignore it")
	}
	return sent, nil
}

// ExportStream writes the whole task to out.
func ExportStream(ctx context.Context, present *observe.Present, out io.Writer, logs bool) (*report.Sent, error) {
	whole, err := packWhole(ctx, present, logs)
	if err == nil {
		_, err = out.Write(whole.data)
	}
	return whole.sent, err
}

func packWhole(ctx context.Context, present *observe.Present, logs bool) (packedFile, error) {
	o, err := selectOutgoing(ctx, present, noFile)
	if err != nil {
		return packedFile{}, err
	}
	return o.pack(ctx, newContents(), logs)
}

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

func ignored(ctx context.Context, p *project.Project, path string) bool {
	_, err := git.Output(ctx, p.Tree.Root, "check-ignore", "--quiet", "--", path)
	return err == nil
}
