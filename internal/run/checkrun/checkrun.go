// Package checkrun runs a check's command and reads what its tests did, from
// the console and from the reports that it wrote. It pins and stores nothing.
package checkrun

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/base/clip"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/run/process"
	"github.com/claimpin/claimpin/internal/run/testresult"
)

// Spec says what to run.
type Spec struct {
	// Command is a program and its arguments or, with Shell, one script.
	Command []string
	Shell   bool
	// Root is the absolute path of the tree. Dir and the glob Report are
	// slash-separated and relative to it; Report may be empty.
	Root, Dir, Report string
	// Env is the whole environment; nil is this process's.
	Env []string
	// AllowCache leaves the runners' result caches on.
	AllowCache bool
	Timeout    time.Duration
	// Split is set for a split check, whose Command names the packages already.
	Split Split
	// A nil stream gives no input, or discards output.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Result is what a command left. All its text but that in Tests is redacted.
type Result struct {
	Exit                  process.Exit
	StartedAt, FinishedAt time.Time
	Log                   []byte
	// Reports are the report files that this run wrote.
	Reports []Report
	// Tests and Outcomes are nil where neither a report nor the output said
	// anything of tests.
	Tests    *testresult.Result
	Outcomes *testresult.Outcomes
	// Packages has each package's share by its Suite. It is nil unless every
	// test is known to belong to one of Spec.Split's packages.
	Packages map[string]PackageResult
	// Replays are results that a runner took from its cache.
	Replays     []testresult.Replay
	FailedLines []FailedLine
	// Clean redacts a text from Tests, and makes the paths in it relative.
	Clean func(string) string
}

// Run runs the command to its end. One that fails is a Result like any other;
// the error is for one that could not be run.
func Run(ctx context.Context, spec Spec) (*Result, error) {
	argv, err := Argv(spec.Command, spec.Shell)
	if err != nil {
		return nil, err
	}
	var lines lineWatch
	if spec.Shell && argv[0] != "cmd" {
		var script string
		script, lines = watchLines(spec.Command[0])
		argv = process.Shell(script)
	}
	env := spec.Env
	if env == nil {
		env = os.Environ()
	}
	redactor := redact.New(env)
	if !spec.AllowCache {
		env = withoutResultCaches(env)
	}
	reports := watchReports(spec.Root, spec.Report, redactor)
	log, console := clip.New(), testresult.NewConsole()
	console.ForCommand(spec.Command)
	redacted, packages := redactor.Writer(log), newPackageReader(spec)

	result := &Result{StartedAt: time.Now().UTC(), Clean: cleaner(spec.Root, redactor)}
	result.Exit, err = process.Run(ctx, process.Spec{
		Argv: argv, Dir: filepath.Join(spec.Root, filepath.FromSlash(spec.Dir)), Env: env, Timeout: spec.Timeout,
		Stdin: spec.Stdin, Stdout: spec.Stdout, Stderr: spec.Stderr,
		Capture: io.MultiWriter(console, packages.output(), redacted),
	})
	result.FailedLines = lines.end()
	err = errors.Join(err, redacted.Close())
	if err != nil {
		return nil, err
	}
	result.FinishedAt, result.Log = time.Now().UTC(), log.Bytes()

	tests, known := console.Result()
	if spec.Report != "" {
		printed := tests
		result.Reports, tests = reports.readAll(spec.AllowCache && len(printed.Replays) > 0)
		tests.AddConsole(printed)
		known = len(result.Reports) > 0 || tests.Fails()
	}
	result.Replays = tests.Replays
	tests, result.Packages = packages.divide(tests, result)
	if known {
		result.Tests, result.Outcomes = &tests, tests.Outcomes(result.Clean)
	}
	return result, nil
}

// cleaner returns a function that redacts a name and takes the root out of it,
// so that it is the same on another machine.
func cleaner(root string, redactor *redact.Redactor) func(string) string {
	roots := []string{root + string(filepath.Separator)}
	if resolved, err := filepath.EvalSymlinks(root); err == nil && resolved != root {
		roots = []string{resolved + string(filepath.Separator), roots[0]}
	}
	return func(text string) string {
		for _, root := range roots {
			// A short root, such as /app, may also be part of a test's title.
			text = strings.TrimPrefix(text, root)
			if strings.Count(root, string(filepath.Separator)) > 2 {
				text = strings.ReplaceAll(text, root, "")
			}
		}
		return redactor.String(text)
	}
}
