package observe

import (
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/judge"
)

// scan is one scan of the work tree, made when it is first needed.
type scan struct {
	done bool
	err  error
	// snapshot is an earlier scan's, or nil, until this one is done.
	snapshot *gitstate.Snapshot
	// dirty lists the dirty files of snapshot, once they were asked for.
	dirty *[]gitstate.DirtyFile
}

func (s *scan) next() *scan { return &scan{snapshot: s.snapshot, dirty: s.dirty} }

func (s *scan) finish(snapshot *gitstate.Snapshot, err error) {
	s.done, s.err = true, err
	if snapshot != s.snapshot {
		s.snapshot, s.dirty = snapshot, nil
	}
}

// Snapshot returns the work tree's files.
func (p *Present) Snapshot() (*gitstate.Snapshot, error) {
	if !p.scan.done {
		p.scan.finish(p.scanTree())
	}
	return p.scan.snapshot, p.scan.err
}

func (p *Present) scanTree() (*gitstate.Snapshot, error) {
	if earlier := p.scan.snapshot; earlier != nil {
		return earlier.Rescan(p.ctx)
	}
	store := p.Project.Store
	if store.Home() == "" {
		_, _ = store.Dir() // makes a place for the cache, without which a scan still works
	}
	return p.Project.Tree.Scan(p.ctx, gitstate.ScanOptions{
		CacheFile: store.CachePath("tree-" + p.Project.WorktreeID()), Rehash: p.Project.Rehash, Omit: store.Dirs, Progress: p.Options.Progress,
	})
}

// ScanErr returns the error of a scan that was made and failed. The judge sees
// that only as content which it cannot read.
func (p *Present) ScanErr() error { return p.scan.err }

// Dirty lists the files that differ from HEAD.
func (p *Present) Dirty() ([]gitstate.DirtyFile, error) {
	snapshot, err := p.Snapshot()
	if err != nil {
		return nil, err
	}
	if p.scan.dirty == nil {
		dirty, err := snapshot.Dirty(p.ctx)
		if err != nil {
			return nil, err
		}
		p.scan.dirty = &dirty
	}
	return *p.scan.dirty, nil
}

// selection is the files of one scope.
type selection struct {
	scope    gitstate.Scope
	manifest *gitstate.Manifest
	content  judge.Content
}

func (p *Present) selectFiles(scope gitstate.Scope) *selection {
	for _, known := range p.selections {
		if known.scope.Equal(scope) {
			return known
		}
	}
	s := &selection{scope: scope}
	snapshot, err := p.Snapshot()
	if err == nil {
		s.manifest, err = snapshot.Select(scope)
	}
	s.content.Err = err
	if err == nil {
		s.content = judge.Content{Root: s.manifest.Root(), Files: s.manifest.Len(), Unreadable: s.manifest.Unreadable()}
	}
	p.selections = append(p.selections, s)
	return s
}

// Manifest returns the files in a scope.
func (p *Present) Manifest(scope gitstate.Scope) (*gitstate.Manifest, error) {
	s := p.selectFiles(scope)
	return s.manifest, s.content.Err
}

// Content identifies the files in a scope.
func (p *Present) Content(scope gitstate.Scope) judge.Content { return p.selectFiles(scope).content }

// Covers reports whether a file, which may be deleted, belongs to a scope. In doubt it does.
func (p *Present) Covers(scope gitstate.Scope, path string) bool {
	manifest, err := p.Manifest(scope)
	return err != nil || manifest.Covers(path)
}

// Beyond lists the files that are in a scope and not in another.
func (p *Present) Beyond(scope, other gitstate.Scope) []string {
	manifest, err := p.Manifest(scope)
	smaller, otherErr := p.Manifest(other)
	if err != nil || otherErr != nil {
		return nil
	}
	var paths []string
	for _, change := range manifest.DiffFrom(smaller) {
		if change.Op != gitstate.Deleted {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// comparison is some present files, and the root of earlier ones.
type comparison struct {
	now   *gitstate.Manifest
	since gitstate.Digest
}

// Changes names how the files in a scope differ from an earlier Content.Root.
// The caller must not change the result.
func (p *Present) Changes(scope gitstate.Scope, since gitstate.Digest) []gitstate.Change {
	manifest, err := p.Manifest(scope)
	if err != nil {
		return nil
	}
	load := func(node gitstate.Digest) ([]byte, error) { return p.nodes.Get(node, p.Project.Store.Blob) }
	changes, _ := p.changes.Get(comparison{manifest, since}, func(comparison) ([]gitstate.Change, error) { return manifest.Diff(since, load), nil })
	return changes
}
