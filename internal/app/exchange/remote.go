package exchange

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/internal/state/recordref"
	"github.com/claimpin/claimpin/report"
)

// Push adds to the task's ref on a remote all that it lacks. The remote is a
// name or a URL; the empty one is the default.
func Push(ctx context.Context, present *observe.Present, name string, logs bool) (*report.Sent, error) {
	p := present.Project
	remote, err := openRemote(ctx, p, name)
	if err != nil {
		return nil, err
	}
	o, err := selectOutgoing(ctx, present, noFile)
	if err != nil {
		return nil, err
	}
	set, err := remote.Fetch(ctx, o.task.Name)
	if err != nil {
		return nil, err
	}
	known := newContents()
	var warnings []string
	for _, file := range set.Files {
		if !bundle.IsName(file.Name) {
			continue
		}
		data, err := download(ctx, remote, file)
		if err == nil && bundle.TaskOf(data) != o.task.Name {
			err = errors.New("it is not an export of this task")
		}
		var b *bundle.Bundle
		if err == nil {
			b, _, err = unpack(file.Name, data)
		}
		if err != nil {
			warnings = append(warnings, unusable(remote, file, err).Error())
			continue
		}
		known.add(b)
	}
	lacking, err := o.pack(ctx, known, logs)
	if err == nil && lacking.data != nil {
		err = set.Add(ctx, bundle.Name(lacking.data), lacking.data)
	}
	if err != nil {
		return nil, err
	}
	sent := lacking.sent
	sent.To, sent.Ref, sent.Warnings = remote.Name, recordref.Ref(o.task.Name), append(sent.Warnings, warnings...)
	return sent, nil
}

// Pull imports what was pushed to a remote: every task, or only the one that
// p was opened on by name. Files that are not intact are left out and are the
// error, which then comes with the rest.
func Pull(ctx context.Context, p *project.Project, name string) (*report.Received, error) {
	remote, err := openRemote(ctx, p, name)
	if err != nil {
		return nil, err
	}
	files, err := remote.Files(ctx, p.Task)
	if err != nil {
		return nil, err
	}
	in := newImporter(p)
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

func openRemote(ctx context.Context, p *project.Project, name string) (*recordref.Remote, error) {
	if p.Tree.GitDir == "" {
		return nil, hint.Wrap(errors.New("this is not a git repository, so it has no remotes"), "use `claimpin export -o FILE` and `claimpin import FILE`")
	}
	// A path is as typed, but git reads it from the root.
	if strings.HasPrefix(name, ".") && p.Dir != p.Tree.Root {
		name = p.Abs(name)
	}
	return recordref.Open(ctx, p.Tree.Root, name)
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
