package evidence

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/run/checkrun"
	"github.com/claimpin/claimpin/internal/tree/split"
)

// maxNamed bounds each list of file or test names in a Run.
const maxNamed = checkrun.MaxNamed

// Streams are a command's standard streams. Nil gives no input and discards
// output.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Request says what Capture runs.
type Request struct {
	Check      string
	Definition Definition
	// Timeout is zero for none.
	Timeout time.Duration
	Streams Streams
	// Project is what the project adds to the definition's inputs, such as the
	// excludes and outputs that apply to every check. See [Definition.Scope].
	Project gitstate.Scope
	// Key is needed only if Definition.Env names a secret.
	Key Key
	// Published says that the definition stands in a shared file, so that its
	// digest gives no secret away. Otherwise the redacted form is digested.
	Published bool
	// Earlier is the result of the check's last run, if any, and EarlierSeen
	// the content of its Seen blob. They reveal tests that no longer run.
	Earlier     *Tests
	EarlierSeen []byte
}

// Result is a run together with the data that it names by digest.
type Result struct {
	Run Run
	// Blobs are the log, the reports and the list of tests, all redacted.
	Blobs map[gitstate.Digest][]byte
	// Inputs is the manifest behind Run.Inputs.Before.
	Inputs *gitstate.Manifest
	// After is the work tree as the command left it.
	After *gitstate.Snapshot
}

// Capture runs a check in tree, of which before is a scan made just now. A
// command that fails is a Result like any other; an error means that there is
// nothing to record. Capture catches no signal: cancel ctx to end the command.
func Capture(ctx context.Context, tree *gitstate.Worktree, before *gitstate.Snapshot, request Request) (*Result, error) {
	c := capture{Request: request, tree: tree, redactor: redact.New(os.Environ())}
	c.scope, c.extras = request.Definition.Scope(request.Project), checkrun.ExtrasOf(ctx)
	c.Result = Result{Run: Run{Check: request.Check, Timeout: request.Timeout}, Blobs: map[gitstate.Digest][]byte{}}
	c.Definition.Dir = cmp.Or(c.Definition.Dir, ".")
	if err := c.prepare(ctx, before); err != nil {
		return nil, err
	}
	ran, err := c.execute(ctx)
	if err != nil {
		return nil, err
	}
	// An interrupted run is recorded too.
	c.After, err = before.Rescan(context.WithoutCancel(ctx))
	if err != nil {
		return nil, err
	}
	if err := c.compareInputs(); err != nil {
		return nil, err
	}
	c.recordTests(ran)
	c.recordDoubts(ran)
	c.recordParts(ran)
	c.Run.Artifacts = c.digestArtifacts(c.After, c.Definition.Artifacts)
	return &c.Result, nil
}

type capture struct {
	Request
	Result
	tree     *gitstate.Worktree
	redactor *redact.Redactor
	scope    gitstate.Scope
	extras   checkrun.Extras
	// plainRoot is the root of the inputs that Inputs.Exclude and Inputs.Outputs describe.
	plainRoot gitstate.Digest
}

func (c *capture) inTree(path string) string {
	return filepath.Join(c.tree.Root, filepath.FromSlash(path))
}

func (c *capture) dir() string { return c.inTree(c.Definition.Dir) }

// prepare pins all that must be known before the command starts.
func (c *capture) prepare(ctx context.Context, before *gitstate.Snapshot) error {
	if _, err := checkrun.Argv(c.Definition.Command, c.Definition.Shell); err != nil {
		return err
	}
	if info, err := os.Stat(c.dir()); err != nil || !info.IsDir() || !filepath.IsLocal(filepath.FromSlash(c.Definition.Dir)) {
		return hint.Wrap(fmt.Errorf("the check's directory %q is no directory of this work tree", c.Definition.Dir), "create it, or define the check anew")
	}
	c.Run.Definition = c.Definition.redacted(c.redactor)
	plain, hidden := c.Definition.Identity(), c.Run.Definition.Identity()
	if plain != hidden {
		c.Run.Redacted = &hidden
		if c.Published {
			c.Run.Redacted = &plain
		}
	}
	if err := c.pinInputs(before); err != nil {
		return err
	}
	if err := c.pinEnvironment(ctx); err != nil {
		return err
	}
	return c.pinProgram()
}

func (c *capture) execute(ctx context.Context) (*checkrun.Result, error) {
	d := c.Definition
	spec := checkrun.Spec{
		Command: d.Command, Shell: d.Shell, Root: c.tree.Root, Dir: d.Dir, Report: d.Report,
		AllowCache: d.Cache == CacheAllow, Timeout: c.Timeout, Split: c.extras.Split,
		Stdin: c.Streams.Stdin, Stdout: c.Streams.Stdout, Stderr: c.Streams.Stderr,
	}
	if c.isSplit() {
		spec.Command = split.Expand(d.Command, d.Shell, spec.Split.Arguments)
	}
	ran, err := checkrun.Run(ctx, spec)
	if err != nil {
		return nil, err
	}
	c.Run.StartedAt, c.Run.FinishedAt = ran.StartedAt, ran.FinishedAt
	c.Run.ExitStatus, c.Run.Signal = ran.Exit.Status, ran.Exit.Signal
	c.Run.TimedOut, c.Run.Interrupted = ran.Exit.TimedOut, ran.Exit.Interrupted
	c.Run.Log = c.keep(ran.Log)
	c.findRefusal(ran.Log)
	return ran, nil
}

// keep adds a blob to the result and returns its name, which is empty for no data.
func (c *capture) keep(data []byte) gitstate.Digest {
	if len(data) == 0 {
		return ""
	}
	name := digestOf(data)
	c.Blobs[name] = data
	return name
}

func first[T any](all []T) []T { return list.First(all, maxNamed) }
