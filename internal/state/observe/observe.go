// Package observe looks at a project at one moment, and answers the judge's
// questions about it. Nothing is looked at before it is asked for, and nothing
// twice.
package observe

import (
	"context"
	"strings"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/state/pinsource"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/internal/tree/split"
)

// Options says how far to look.
type Options struct {
	// Offline asks no forge.
	Offline bool
	// Trust lets commands run that this machine has not signed.
	Trust bool
	// SkipEnvironment leaves a check's env and tools uncompared.
	SkipEnvironment bool
	// Base is the commit that failures are compared with. Empty means the default.
	Base string
	// Progress is told how many bytes of the work tree have been hashed.
	Progress func(done, total int64)
}

// Present is a project at one moment. It gives the same answer to the same
// question, so take a Later one once the work tree may have changed. It is not
// safe for concurrent use.
type Present struct {
	// Source answers for requirements, files and CI artifacts.
	*pinsource.Source
	Project *project.Project
	Options Options

	ctx         context.Context
	scan        *scan
	graphs      memo.Map[splitCheck, *split.Graph]
	changes     memo.Map[comparison, []gitstate.Change]
	selections  []*selection
	tools       memo.Map[probe, evidence.Tool]
	executables memo.Map[string, gitstate.Digest]
	listed      memo.Map[*record.Record, bool]
	nodes       memo.Map[gitstate.Digest, []byte]
	outcomes    memo.Map[gitstate.Digest, *testresult.Outcomes]
	matches     memo.Map[gitstate.Digest, knownMatches]
	defaultBase memo.Map[string, baseline.DefaultBase]
}

// Now returns the project as it is now.
func Now(ctx context.Context, p *project.Project, options Options) *Present {
	return newPresent(ctx, p, options, &scan{})
}

// Later returns a new moment, whose scan reads only what has changed since this one's.
func (p *Present) Later(ctx context.Context) *Present {
	return newPresent(ctx, p.Project, p.Options, p.scan.next())
}

// At returns the moment at which a snapshot was taken.
func (p *Present) At(ctx context.Context, snapshot *gitstate.Snapshot) *Present {
	taken := p.scan.next()
	taken.finish(snapshot, nil)
	return newPresent(ctx, p.Project, p.Options, taken)
}

// FilesOnly returns the same moment, but asks no forge and runs no probe.
func (p *Present) FilesOnly() *Present {
	options := p.Options
	options.Offline, options.SkipEnvironment = true, true
	return newPresent(p.ctx, p.Project, options, p.scan)
}

// In returns the same moment for the same work tree under another config.
func (p *Present) In(other *project.Project) *Present {
	return newPresent(p.ctx, other, p.Options, p.scan)
}

func newPresent(ctx context.Context, project *project.Project, options Options, scan *scan) *Present {
	p := &Present{Source: pinsource.New(ctx, project.Tree), Project: project, Options: options, ctx: ctx, scan: scan}
	p.Offline = options.Offline
	p.DigestPath = func(path string) (gitstate.Digest, error) {
		snapshot, err := p.Snapshot()
		if err != nil {
			return "", err
		}
		return snapshot.DigestPath(path)
	}
	return p
}

// Judge returns a judge of this moment.
func (p *Present) Judge() (*judge.Judge, error) {
	key, err := p.Project.KeyID()
	if err != nil {
		return nil, err
	}
	j := &judge.Judge{Config: p.Project.Config, Present: p, Now: time.Now(), Key: key, SkipEnvironment: p.Options.SkipEnvironment}
	if here, err := p.Project.Path("."); err == nil && here != "." {
		j.Root = strings.Repeat("../", strings.Count(here, "/")+1)
	}
	if p.Project.Task != "" {
		j.Flags = []string{"--task", p.Project.Task}
	}
	return j, nil
}

// HasBlob reports whether the store has a blob.
func (p *Present) HasBlob(name gitstate.Digest) bool { return p.Project.Store.HasBlob(name) }

// HasListedSigner reports whether a signer in the config signed the record. It
// is false under a broken list of signers, which the gate and doctor report.
func (p *Present) HasListedSigner(r *record.Record) bool {
	listed, _ := p.listed.Get(r, func(r *record.Record) (bool, error) {
		signers, err := p.Project.ListedSigners()
		if signers == nil {
			return false, err
		}
		envelope, err := p.Project.Store.Envelope(r)
		if err != nil {
			return false, err
		}
		_, ok := signers.Accepts(envelope)
		return ok, nil
	})
	return listed
}

// TasksWithRun returns the tasks that may hold a run of the check on that content.
func (p *Present) TasksWithRun(check string, content gitstate.Digest) []*ledger.Task {
	return p.Project.Store.TasksWithRun(check, content)
}

// BorrowedContents returns the content keys of the runs that a task's exports borrowed for a check.
func (p *Present) BorrowedContents(task, check string) []gitstate.Digest {
	return p.Project.Store.BorrowedContents(task, check)
}
