// Package pinsource looks up what pins point at: requirements and files in the
// work tree, and issues and CI artifacts at a forge.
package pinsource

import (
	"context"
	"io/fs"
	"os"
	"strings"
	"sync"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/state/forge"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// Source is the pin.Present of a real work tree. It looks at each thing once, so
// make a new one after the tree may have changed. It is not safe for
// concurrent use.
type Source struct {
	// Offline keeps the Source from asking any forge.
	Offline bool
	// DigestPath defaults to the work tree's, which hashes without a cache.
	DigestPath func(path string) (gitstate.Digest, error)

	ctx       context.Context
	reader    *spec.Reader
	forge     func() *forge.Client
	files     func() []string
	digests   memo.Map[string, gitstate.Digest]
	issues    memo.Map[spec.Ref, spec.Requirement]
	artifacts memo.Map[string, pin.Artifact]
}

// New returns a Source whose reads cannot leave the work tree.
func New(ctx context.Context, tree *gitstate.Worktree) *Source {
	return &Source{
		DigestPath: tree.DigestPath,
		ctx:        ctx,
		reader:     spec.NewReader(treeFiles(tree.Root)),
		forge:      sync.OnceValue(func() *forge.Client { return forge.New(os.Getenv) }),
		files:      sync.OnceValue(func() []string { return listFiles(ctx, tree) }),
	}
}

// Requirement resolves a REF to its present text.
func (s *Source) Requirement(ref spec.Ref) (spec.Requirement, error) {
	if ref.Remote() {
		return s.issues.Get(ref, s.issue)
	}
	return s.reader.Resolve(ref)
}

// Requirements lists the requirements under a REF.
func (s *Source) Requirements(ref spec.Ref) ([]spec.Requirement, error) {
	if ref.Remote() {
		issue, err := s.Requirement(ref)
		return []spec.Requirement{issue}, err
	}
	return s.reader.List(ref)
}

// Specs returns the reader of the work tree's documents.
func (s *Source) Specs() *spec.Reader { return s.reader }

func (s *Source) issue(ref spec.Ref) (spec.Requirement, error) {
	if s.Offline {
		return spec.Requirement{}, pin.ErrOffline
	}
	title, body, err := s.forge().Issue(s.ctx, string(ref))
	return spec.Requirement{Ref: ref, Title: title, Text: title + "\n" + spec.Normalize(body)}, err
}

// Moved looks for a requirement's text in its own file, then perhaps in the others.
func (s *Source) Moved(old pin.Requirement, anywhere bool) (spec.Requirement, bool) {
	if old.Ref.Remote() {
		return spec.Requirement{}, false
	}
	var others func() []string
	if anywhere {
		others = s.files
	}
	return s.reader.Locate(spec.Requirement{Ref: old.Ref, Text: old.Text}, others)
}

// Digest hashes a file or directory.
func (s *Source) Digest(path string) (gitstate.Digest, error) {
	return s.digests.Get(path, s.DigestPath)
}

// Artifact asks the forge about a CI artifact.
func (s *Source) Artifact(ref string) (pin.Artifact, error) {
	if s.Offline {
		return pin.Artifact{}, pin.ErrOffline
	}
	return s.artifacts.Get(ref, func(ref string) (pin.Artifact, error) { return s.forge().Artifact(s.ctx, ref) })
}

// listFiles lists where a requirement may have moved. It is best effort: a file
// that it misses makes the requirement gone rather than moved.
func listFiles(ctx context.Context, tree *gitstate.Worktree) []string {
	if tree.GitDir != "" {
		out, _ := git.Output(ctx, tree.Root, "ls-files", "-z", "-co", "--exclude-standard")
		return strings.Split(string(out), "\x00")
	}
	var files []string
	_ = fs.WalkDir(os.DirFS(tree.Root), ".", func(name string, _ fs.DirEntry, _ error) error {
		files = append(files, name)
		return nil
	})
	return files
}
