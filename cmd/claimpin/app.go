package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/app/page"
	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/base/progress"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

// The help of flags that several commands have.
const (
	trustCommandsUsage = "allow a command that another machine recorded"
	trustProbesUsage   = "run tool probes that this machine has never run"
	offlineUsage       = "ask no forge; remote pins are then unknown"
)

// app is what all commands share: the streams and the common flags.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	dir, task      string
	json           bool
	html           *page.File // nil without --html
}

// open opens the task that the common flags choose.
func (a *app) open(options task.Options) (*task.Task, error) {
	options.Streams = evidence.Streams{Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr}
	return a.openQuietly(options)
}

// openQuietly is open for a command that does not pass on its checks' output.
func (a *app) openQuietly(options task.Options) (*task.Task, error) {
	options.Dir, options.Task, options.Progress = a.dir, a.task, progress.Bar(a.stderr)
	return task.Open(options)
}

// project is open for the commands that work on no task.
func (a *app) project() (*project.Project, error) {
	return project.Open(project.Options{Dir: a.dir, Task: a.task})
}

// present is open for the commands that look at the work tree once.
func (a *app) present(ctx context.Context) (*observe.Present, error) {
	t, err := a.open(task.Options{})
	if err != nil {
		return nil, err
	}
	return t.Now(ctx), nil
}

// warnOf prints warnings on standard error, where --json leaves them visible.
func (a *app) warnOf(warnings ...string) { render.New(a.stderr).Warnings(warnings...) }

// withJSON gives a command the --json flag, which emit obeys.
func (a *app) withJSON(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	return cmd
}

// emit prints a result as JSON or, through text, for people.
func emit[T any](a *app, result T, text func(*render.Printer)) error {
	if a.json {
		return render.JSON(a.stdout, result)
	}
	p := render.New(a.stdout)
	text(p)
	return p.Err()
}

// conclude is emit for a report, and ends with the report's exit code.
func (a *app) conclude(r *report.Report, text func(*render.Printer, *report.Report)) error {
	if err := emit(a, r, func(p *render.Printer) { text(p, r) }); err != nil {
		return err
	}
	return exit(r.ExitCode())
}

// relaying marks a command whose standard output and exit status belong to the
// commands that it runs. Its own words go to standard error.
func relaying(cmd *cobra.Command) *cobra.Command {
	cmd.Annotations = map[string]string{errorExit: strconv.Itoa(exitRefused)}
	// A reader that has gone, as after "2>&1 | head", must not kill the process
	// between two records.
	cmd.PreRun = func(*cobra.Command, []string) { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
	return cmd
}

// splitAtDash separates a command's arguments from those after "--".
func splitAtDash(cmd *cobra.Command, args []string) (own, command []string, found bool) {
	if at := cmd.ArgsLenAtDash(); at >= 0 {
		return args[:at], args[at:], true
	}
	return args, nil, false
}

// given returns the first of the flags that was given, or "".
func given(cmd *cobra.Command, flags ...string) string {
	for _, flag := range flags {
		if cmd.Flags().Changed(flag) {
			return "--" + flag
		}
	}
	return ""
}
