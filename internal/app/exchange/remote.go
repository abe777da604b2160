package exchange

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/internal/state/recordref"
	"github.com/claimpin/claimpin/internal/state/workspace"
)

// Push adds to the task's ref on a remote all that it lacks. The remote is a
// name or a URL; the empty one is the default.
func Push(ctx context.Context, w *workspace.Workspace, name string, logs bool) (*Sent, error) {
	remote, err := openRemote(ctx, w, name)
	if err != nil {
		return nil, err
	}
	c, err := gather(ctx, w)
	if err == nil {
		err = c.refuseHiddenDamage(never)
	}
	if err != nil {
		return nil, err
	}
	set, err := remote.Fetch(ctx, c.task.Name)
	if err != nil {
		return nil, err
	}
	held := newHoldings()
	var warnings []string
	for _, file := range set.Files {
		if !bundle.IsName(file.Name) {
			continue
		}
		data, err := download(ctx, remote, file)
		if err == nil && bundle.TaskOf(data) != c.task.Name {
			err = errors.New("it is not an export of this task")
		}
		if err == nil {
			err = held.add(file.Name, data)
		}
		if err != nil {
			warnings = append(warnings, unusable(remote, file, err).Error())
		}
	}
	data, sent, err := c.pack(ctx, held, logs)
	if err == nil && data != nil {
		err = set.Add(ctx, bundle.Name(data), data)
	}
	if err != nil {
		return nil, err
	}
	sent.To, sent.Ref, sent.Warnings = remote.Name, recordref.Ref(c.task.Name), append(sent.Warnings, warnings...)
	return sent, nil
}

// Pull imports what was pushed to a remote: every task, or only the one that
// w was opened on by name. Files that are not intact are left out and are the
// error, which then comes with the rest.
func Pull(ctx context.Context, w *workspace.Workspace, name string) (*Received, error) {
	remote, err := openRemote(ctx, w, name)
	if err != nil {
		return nil, err
	}
	files, err := remote.Files(ctx, w.Task)
	if err != nil {
		return nil, err
	}
	in := newIntake(w)
	var refused []error
	for _, file := range files {
		if !bundle.IsName(file.Name) || in.has(file.Name) {
			continue
		}
		data, err := download(ctx, remote, file)
		var checked incoming
		if err == nil {
			checked, err = inspect(file.Name, data)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			refused = append(refused, unusable(remote, file, err))
		} else if err := in.keep(checked); err != nil {
			return nil, err
		}
	}
	received := in.summary()
	if len(files) == 0 {
		received.Warnings = append(received.Warnings, remote.Name+" has no records to pull; `claimpin push` puts them there")
	}
	if len(refused) > 0 {
		return received, hint.Wrap(errors.Join(refused[:min(len(refused), maxNamed)]...),
			"all else was pulled; delete that ref with `git push REMOTE :REF`, and push again from each machine that has the task")
	}
	return received, nil
}

func openRemote(ctx context.Context, w *workspace.Workspace, name string) (*recordref.Remote, error) {
	if w.Tree.GitDir == "" {
		return nil, hint.Wrap(errors.New("this is not a git repository, so it has no remotes"), "use `claimpin export -o FILE` and `claimpin import FILE`")
	}
	// A path is as typed, but git reads it from the root.
	if strings.HasPrefix(name, ".") && w.Dir != w.Tree.Root {
		name = w.Abs(name)
	}
	return recordref.Open(ctx, w.Tree.Root, name)
}

func download(ctx context.Context, remote *recordref.Remote, file recordref.File) ([]byte, error) {
	if file.Size > bundle.MaxSize {
		return nil, fmt.Errorf("it is over the limit of %d MiB", bundle.MaxSize>>20)
	}
	data, err := remote.Read(ctx, file)
	return bundle.Tidy(data), err
}

func unusable(remote *recordref.Remote, file recordref.File, err error) error {
	return fmt.Errorf("file %.12s in %s on %s cannot be used: %w", file.Name, file.Ref, remote.Name, err)
}
