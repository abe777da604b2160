// Package checkrun runs a check's command and reads what its tests did, from
// the console and from the reports that it wrote. It pins and stores nothing.
package checkrun

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/base/clip"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/run/process"
	"github.com/claimpin/claimpin/internal/run/testresult"
)

// MaxNamed bounds each list of names in a Result.
const MaxNamed = 20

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

// Result is what a command left. All its text is redacted, but for that in Tests.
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
	// Failing and Flaky name the first tests with that outcome, in the runner's
	// order. Problems are the first failures outside any test.
	Failing, Flaky, Problems []string
	// Packages has each package's share by its Suite. It is nil unless every
	// test is known to belong to one of Spec.Split's packages.
	Packages map[string]PackageResult
	// Replays are results that a runner took from its cache.
	Replays     []testresult.Replay
	FailedLines []FailedLine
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
	log, console := clip.New(), testresult.NewConsole(spec.Command)
	redacted, packages := redactor.Writer(log), newPackageReader(spec)

	result := &Result{StartedAt: time.Now().UTC()}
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
		result.Reports, tests = reports.readAll(spec.AllowCache && len(printed.Replays) > 0, packages.addReport)
		tests.AddConsole(printed)
		known = len(result.Reports) > 0 || tests.Fails()
	}
	tests, result.Packages = packages.divide(tests, result)
	clean := cleaner(spec.Root, redactor)
	for _, replay := range tests.Replays {
		replay.What = clean(replay.What)
		result.Replays = append(result.Replays, replay)
	}
	if known {
		result.setTests(&tests, clean)
	}
	return result, nil
}

func (r *Result) setTests(tests *testresult.Result, clean func(string) string) {
	cleanAll := func(texts []string) []string {
		for i, text := range texts {
			texts[i] = clean(text)
		}
		return texts
	}
	r.Failing = cleanAll(tests.Names(testresult.Failed, MaxNamed))
	r.Flaky = cleanAll(tests.Names(testresult.Flaky, MaxNamed))
	r.Problems = cleanAll(slices.Clone(list.First(tests.Problems, MaxNamed)))
	r.Tests, r.Outcomes = tests, tests.TakeOutcomes(clean)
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
