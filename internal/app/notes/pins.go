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
	"github.com/claimpin/claimpin/report"
)

// addPins pins the draft's sources that the note does not have yet.
func addPins(p *present, n *Note, d Draft, paths Resolver) error {
	for _, typed := range d.Files {
		path, err := paths.Path(typed)
		if err != nil {
			return err
		}
		file, err := pinFile(p, path)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(n.Files, func(f pin.File) bool { return f.Path == file.Path }) {
			n.Files = with(n.Files, file)
		}
	}
	for _, typed := range d.Requirements {
		ref, err := paths.Ref(typed)
		if err != nil {
			return err
		}
		now, err := p.Requirement(ref)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(n.Requirements, func(r pin.Requirement) bool { return r.Ref == now.Ref }) {
			n.Requirements = with(n.Requirements, pin.Of(now))
		}
	}
	for _, quote := range d.Quotes {
		path, err := paths.Path(quote.Source)
		if err != nil {
			return err
		}
		source, err := p.source(path)
		if err != nil {
			return fmt.Errorf("quote: %w", err)
		}
		quote = Quote{path, evenSpace(quote.Text)}
		if !containsWhole(source, quote.Text) {
			return hint.Wrap(fmt.Errorf("%s does not have the quote %q", quote.Source, plain.Cut(quote.Text, 120)),
				"copy whole words from the file; only white space may differ")
		}
		n.Quotes = with(n.Quotes, quote)
	}
	return nil
}

// unpin removes the pins on whole files. A pin that is broken stays, or an
// update could clear an alarm that only Confirm may.
func unpin(p *present, n *Note, typed []string, paths Resolver) error {
	for _, name := range typed {
		path, err := paths.Path(name)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(n.Files, func(f pin.File) bool { return f.Path == path })
		if at < 0 {
			return hint.Wrap(fmt.Errorf("note %s does not pin the file %s", n.Name, path), fmt.Sprintf("`%s` lists its pins", report.Claimpin("note", "show", n.Name)))
		}
		if now, err := p.Digest(path); err != nil || now != n.Files[at].Digest {
			return hint.Wrap(fmt.Errorf("%s is not as note %s pinned it", path, n.Name), fmt.Sprintf("%s, first run `%s`", rereadAdvice, report.Claimpin("note", "confirm", n.Name)))
		}
		n.Files = slices.Concat(n.Files[:at], n.Files[at+1:])
	}
	return nil
}

func pinFile(p *present, path string) (pin.File, error) {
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
		change{"files", sequence(n.Files, func(f pin.File) *yaml.Node { return pinned("path", f.Path, "digest", string(f.Digest)) })},
		change{"requirements", sequence(n.Requirements, func(r pin.Requirement) *yaml.Node { return pinned("ref", string(r.Ref), "text", r.Text) })},
		change{"quotes", sequence(n.Quotes, func(q Quote) *yaml.Node { return pinned("source", q.Source, "text", q.Text) })},
	)
}
