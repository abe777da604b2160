package gitstate

import (
	"fmt"
	"slices"

	"github.com/claimpin/claimpin/internal/tree/filetree"
	"github.com/claimpin/claimpin/internal/tree/selection"
)

// Scope chooses some of a snapshot's inputs with doublestar globs. A pattern
// that matches a directory matches all below it. The zero Scope chooses all.
// Its JSON is part of the stored format.
type Scope struct {
	// Include lists what counts; if empty, everything does. A pattern without
	// wildcards counts even if it is ignored or excluded. Below a directory
	// named that way, ignore rules and other excludes still apply, unless the
	// directory is ignored itself or holds nothing but ignored files.
	Include []string `json:"include,omitempty"`
	// Exclude lists what does not count.
	Exclude []string `json:"exclude,omitempty"`
	// Outputs lists what a command writes. It never counts, whatever the other
	// fields say.
	Outputs []string `json:"outputs,omitempty"`
	// Generated lists what other commands write. Where Include is empty, such a
	// file counts only if git tracks it. Otherwise it counts if Include matches
	// it, even if it is ignored.
	Generated []string `json:"generated,omitempty"`
	// Extra lists what counts beside Include, even if it is ignored or excluded.
	// A pattern may match nothing. One that names a symlink to a directory of the
	// work tree also matches what is behind it.
	Extra []string `json:"extra,omitempty"`
	// Named lists files that count beside Include, even if they are excluded.
	// It matches no directory and no ignored file. A path that is not there in
	// this letter case names the file that has it in another, on every system.
	Named []string `json:"named,omitempty"`
	// FollowLinks also counts what a chosen symlink leads to, if that lies in
	// the work tree. An ignored target counts only if it is a file, and the
	// link is in Extra or is named by Include without wildcards.
	FollowLinks bool `json:"follow_links,omitempty"`
	// Also lists scopes whose files count too.
	Also []Scope `json:"also,omitempty"`
}

// Equal reports whether two scopes have the same patterns in the same order.
func (scope Scope) Equal(other Scope) bool {
	return slices.Equal(scope.Include, other.Include) && slices.Equal(scope.Exclude, other.Exclude) &&
		slices.Equal(scope.Outputs, other.Outputs) && slices.Equal(scope.Generated, other.Generated) &&
		slices.Equal(scope.Extra, other.Extra) && slices.Equal(scope.Named, other.Named) &&
		scope.FollowLinks == other.FollowLinks && slices.EqualFunc(scope.Also, other.Also, Scope.Equal)
}

// Select returns the inputs that scope chooses. An ignored path that the scope
// names is read when it is first selected, so select before the tree may change.
func (s *Snapshot) Select(scope Scope) (*Manifest, error) {
	return s.manifests.get(fmt.Sprintf("%#v", scope), func() (*Manifest, error) {
		r := resolver{snapshot: s, tree: s.tree, origin: selection.Origin{Omit: s.options.Omit}}
		rules, err := r.resolve(scope)
		if err != nil {
			return nil, err
		}
		if err := r.addNamed(&rules); err != nil {
			return nil, err
		}
		selected, err := s.digest(r.tree, rules)
		if err != nil {
			return nil, err
		}
		return (*Manifest)(selected.From(r.origin)), nil
	})
}

// digest lets the scopes that come to the same rules share their work, with
// earlier scans too.
func (s *Snapshot) digest(tree *filetree.Dir, rules selection.Rules) (*selection.Selection, error) {
	key := "scope " + rules.Key()
	return s.digested.get(key+tree.Sum.String(), func() (*selection.Selection, error) {
		known, _ := s.shared.summaries.get(key, func() (*selection.Summaries, error) {
			return selection.NewSummaries(s.options.Cache.Part(key)), nil
		})
		return selection.New(tree, rules, known)
	})
}
