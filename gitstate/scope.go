package gitstate

import (
	"slices"
	"strconv"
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
	// A pattern may match nothing.
	Extra []string `json:"extra,omitempty"`
	// Named lists files that count beside Include, even if they are excluded.
	// It matches no directory and no ignored file.
	Named []string `json:"named,omitempty"`
	// FollowLinks also counts what a chosen symlink leads to, if that lies in
	// the work tree and is not ignored.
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

// Key returns a text that only Equal scopes share, for use as a map's key.
func (scope Scope) Key() string {
	key := joinLists(scope.Include, scope.Exclude, scope.Outputs, scope.Generated, scope.Extra, scope.Named)
	key += strconv.FormatBool(scope.FollowLinks)
	for _, other := range scope.Also {
		key += "(" + other.Key() + ")"
	}
	return key
}

// joinLists writes each item behind its length, and ends each list.
func joinLists(lists ...[]string) string {
	var text []byte
	for _, list := range lists {
		for _, item := range list {
			text = append(strconv.AppendInt(text, int64(len(item)), 10), ':')
			text = append(text, item...)
		}
		text = append(text, ';')
	}
	return string(text)
}

// Select returns the inputs that scope chooses. An ignored path that the scope
// names is read when it is first selected, so select before the tree may change.
func (s *Snapshot) Select(scope Scope) (*Manifest, error) {
	return s.manifests.get(scope.Key(), func() (*Manifest, error) {
		r := resolver{snapshot: s, tree: s.tree}
		rules, err := r.resolve(scope)
		if err != nil {
			return nil, err
		}
		if err := r.addNamed(&rules); err != nil {
			return nil, err
		}
		start, err := rules.compile()
		if err != nil {
			return nil, err
		}
		// Scopes that come to the same rules share the work of digesting.
		key := "scope " + rules.key()
		digested, _ := s.digested.get(key+r.tree.Sum.String(), func() (*Manifest, error) {
			return s.digest(r.tree, start, key), nil
		})
		return &Manifest{
			top: digested.top, summary: digested.summary, snapshot: s, rules: rules,
			include: slices.Clone(scope.Include), named: r.named, mayCover: r.mayCover,
		}, nil
	})
}
