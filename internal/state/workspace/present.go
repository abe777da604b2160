package workspace

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/pinsource"
	"github.com/claimpin/claimpin/internal/state/store"
)

const (
	executablesCache = "executables"
	probesDir        = "probes"
)

// Judge returns a judge of this moment. The work tree is scanned only once a
// verdict needs it.
func (w *Workspace) Judge(ctx context.Context) (*judge.Judge, error) {
	key, err := w.KeyID()
	if err != nil {
		return nil, err
	}
	j := &judge.Judge{Config: w.Config, Present: &present{Source: w.Source(ctx), w: w, ctx: ctx}, Now: time.Now(), Key: key, SkipEnvironment: w.SkipEnvironment}
	if here, err := w.Path("."); err == nil && here != "." {
		j.Root = strings.Repeat("../", strings.Count(here, "/")+1)
	}
	if w.Task != "" {
		j.Flags = []string{"--task", w.Task}
	}
	return j, nil
}

// Source returns the present state of requirements, files and CI artifacts.
func (w *Workspace) Source(ctx context.Context) *pinsource.Source {
	source := pinsource.New(ctx, w.Tree)
	source.Offline = w.Offline
	source.DigestPath = func(path string) (gitstate.Digest, error) {
		snapshot, err := w.Snapshot(ctx)
		if err != nil {
			return "", err
		}
		return snapshot.DigestPath(path)
	}
	return source
}

// present is the judge.Present of a real work tree.
type present struct {
	*pinsource.Source
	w   *Workspace
	ctx context.Context

	contents    []scoped
	tools       memo.Map[[2]string, evidence.Tool]
	executables memo.Map[string, gitstate.Digest]
	listed      memo.Map[*record.Record, bool]
	blobs       memo.Map[gitstate.Digest, []byte]
}

type scoped struct {
	scope    gitstate.Scope
	manifest *gitstate.Manifest
	content  judge.Content
}

func (p *present) scoped(scope gitstate.Scope) *scoped {
	for i, known := range slices.Backward(p.contents) {
		if slices.Equal(known.scope.Include, scope.Include) && slices.Equal(known.scope.Exclude, scope.Exclude) && slices.Equal(known.scope.Outputs, scope.Outputs) {
			return &p.contents[i]
		}
	}
	s := scoped{scope: scope}
	snapshot, err := p.w.Snapshot(p.ctx)
	if err == nil {
		s.manifest, err = snapshot.Select(scope)
	}
	if s.content.Err = err; err == nil {
		s.content = judge.Content{Root: s.manifest.Root(), Unreadable: s.manifest.Unreadable()}
	}
	p.contents = append(p.contents, s)
	return &s
}

func (p *present) Content(scope gitstate.Scope) judge.Content { return p.scoped(scope).content }

func (p *present) Changes(scope gitstate.Scope, since gitstate.Digest) []gitstate.Change {
	s := p.scoped(scope)
	if s.content.Err != nil {
		return nil
	}
	return s.manifest.Diff(since, func(node gitstate.Digest) ([]byte, error) { return p.blobs.Get(node, p.w.Store.Blob) })
}

func (p *present) Variable(v evidence.Variable) (holds, known bool) {
	if p.w.key == nil {
		return v.Holds(nil)
	}
	return v.Holds(p.w.key)
}

func (p *present) Tool(dir, command string, ranHere bool) (evidence.Tool, error) {
	if !ranHere && !p.w.probeAllowed(dir, command) {
		if !p.w.Trust {
			return evidence.Tool{}, judge.ErrUntrustedProbe
		}
		p.w.allowProbe(dir, command)
	}
	return p.tools.Get([2]string{dir, command}, func([2]string) (evidence.Tool, error) {
		return evidence.Probe(p.ctx, filepath.Join(p.w.Tree.Root, filepath.FromSlash(dir)), command)
	})
}

// probeAllowed looks for a file whose name only this machine's key can compute.
func (w *Workspace) probeAllowed(dir, command string) bool {
	if w.key == nil || w.Store.Home() == "" {
		return false
	}
	_, err := fsdir.Stat(filepath.Join(w.Store.Home(), probesDir, w.probeName(dir, command)))
	return err == nil
}

// allowProbe may fail: the probe is then only asked about again.
func (w *Workspace) allowProbe(dir, command string) {
	if _, err := w.Signer(); err == nil && !w.probeAllowed(dir, command) {
		_ = w.Store.Write(probesDir+"/"+w.probeName(dir, command), nil)
	}
}

func (w *Workspace) probeName(dir, command string) string {
	return w.key.MAC([]byte(strings.Join([]string{"probe", dir, command}, "\x00")))
}

func (p *present) Executable(path string) (gitstate.Digest, error) {
	return p.executables.Get(path, p.w.hashExecutable)
}

type hashed struct {
	Stamp  fsdir.Key
	Digest gitstate.Digest
}

// hashExecutable keeps its results, since a compiler or a runtime is larger
// than most work trees' edits.
func (w *Workspace) hashExecutable(path string) (gitstate.Digest, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.Tree.Root, filepath.FromSlash(path))
	}
	at := time.Now()
	info, err := fsdir.Stat(path)
	if err != nil {
		return "", err
	}
	known := store.ReadCache[map[string]hashed](w.Store, executablesCache)
	if h, ok := known[path]; ok && h.Stamp == info.Key {
		return h.Digest, nil
	}
	digest, err := evidence.HashExecutable(path)
	if err == nil && info.Key.Settled(at) {
		if len(known) == 0 || len(known) > 100 {
			known = map[string]hashed{}
		}
		known[path] = hashed{info.Key, digest}
		store.WriteCache(w.Store, executablesCache, known)
	}
	return digest, err
}

func (p *present) HasBlob(name gitstate.Digest) bool { return p.w.Store.HasBlob(name) }

// HasListedSigner is false under a broken list of signers, which the gate and doctor report.
func (p *present) HasListedSigner(r *record.Record) bool {
	listed, _ := p.listed.Get(r, func(r *record.Record) (bool, error) {
		policy, err := p.w.Policy()
		if policy == nil {
			return false, err
		}
		envelope, err := p.w.Store.Envelope(r)
		if err != nil {
			return false, err
		}
		_, ok := policy.Accepts(envelope)
		return ok, nil
	})
	return listed
}

func (p *present) TasksWithRun(check string, content gitstate.Digest) []*ledger.Task {
	return p.w.Store.TasksWithRun(check, content)
}
