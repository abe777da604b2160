package notes

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/state/store"
)

// addPins pins the draft's sources that the note does not have yet.
func (b *Book) addPins(p *present, n *Note, d Draft) error {
	for _, typed := range d.Files {
		file, err := pinFile(p, typed)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(n.Files, func(f pin.File) bool { return f.Path == file.Path }) {
			n.Files = with(n.Files, file)
		}
	}
	for _, ref := range d.Requirements {
		now, err := p.Requirement(ref)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(n.Requirements, func(r pin.Requirement) bool { return r.Ref == now.Ref }) {
			n.Requirements = with(n.Requirements, pin.Of(now))
		}
	}
	for _, quote := range d.Quotes {
		var source string
		var err error
		if quote.Source, err = cleanPath(quote.Source); err == nil {
			source, err = p.source(quote.Source)
		}
		if err != nil {
			return fmt.Errorf("quote: %w", err)
		}
		if quote.Text = evenSpace(quote.Text); !containsWhole(source, quote.Text) {
			return hint.Wrap(fmt.Errorf("%s does not have the quote %q", quote.Source, plain.Cut(quote.Text, 120)),
				"copy whole words from the file; only white space may differ")
		}
		n.Quotes = with(n.Quotes, quote)
	}
	return nil
}

func pinFile(p *present, typed string) (pin.File, error) {
	path, err := cleanPath(typed)
	if err != nil {
		return pin.File{}, err
	}
	if path == "." || path == Dir || path == store.TreeDir {
		return pin.File{}, hint.Wrap(fmt.Errorf("%s holds the notes, so writing one would change it", path), "pin the files that the lesson is about")
	}
	digest, err := p.Digest(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = hint.Wrap(fmt.Errorf("cannot pin %s: it does not exist", path), "name a file or directory of the work tree")
	}
	return pin.File{Path: path, Digest: digest}, err
}

// pinChanges writes the note's pins, and the present commit if they are fresh.
func (b *Book) pinChanges(n *Note, fresh bool) []change {
	var changes []change
	if head, err := b.tree.Head(); fresh && err == nil {
		changes = append(changes, change{"commit", text(head.Commit)})
	}
	return append(changes,
		change{"files", list(n.Files, func(f pin.File) *yaml.Node { return pinned("path", f.Path, "digest", string(f.Digest)) })},
		change{"requirements", list(n.Requirements, func(r pin.Requirement) *yaml.Node { return pinned("ref", string(r.Ref), "text", r.Text) })},
		change{"quotes", list(n.Quotes, func(q Quote) *yaml.Node { return pinned("source", q.Source, "text", q.Text) })},
	)
}
