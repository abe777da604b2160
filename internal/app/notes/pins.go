package notes

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/claimpin/claimpin/internal/app/notes/markdown"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/report"
)

// editPins lets go of the files that the draft unpins, and pins its sources.
// A source that the note has already keeps its old pin.
func (b *Book) editPins(p *present, n *Note, d Draft, paths Resolver) error {
	for _, typed := range d.Unpin {
		if err := n.unpinFile(p, typed, paths); err != nil {
			return err
		}
	}
	for _, typed := range d.Files {
		if err := n.addFile(p, typed, paths); err != nil {
			return err
		}
	}
	for _, typed := range d.Requirements {
		if err := n.addRequirement(p, typed, paths); err != nil {
			return err
		}
	}
	for _, typed := range d.Quotes {
		if err := n.addQuote(p, typed, paths); err != nil {
			return err
		}
	}
	if n.Commit == "" && len(d.Files)+len(d.Requirements)+len(d.Quotes) > 0 {
		n.Commit = b.headCommit()
	}
	return nil
}

// unpinFile refuses a pin that is broken, or an update could clear an alarm that only Confirm may.
func (n *Note) unpinFile(p *present, typed string, paths Resolver) error {
	file, err := paths.Path(typed)
	if err != nil {
		return err
	}
	at := n.indexOfFile(file)
	if at < 0 {
		return hint.Wrap(fmt.Errorf("note %s does not pin the file %s", n.Name, file), fmt.Sprintf("`%s` lists its pins", report.Claimpin("note", "show", n.Name)))
	}
	now, err := p.Digest(file)
	if err != nil || now != n.Files[at].Digest {
		return hint.Wrap(fmt.Errorf("%s is not as note %s pinned it", file, n.Name), fmt.Sprintf("%s, first run `%s`", rereadAdvice, n.fixes().Confirm))
	}
	n.Files = slices.Delete(n.Files, at, at+1)
	return nil
}

func (n *Note) indexOfFile(file string) int {
	return slices.IndexFunc(n.Files, func(f pin.File) bool { return f.Path == file })
}

func (n *Note) addFile(p *present, typed string, paths Resolver) error {
	file, err := paths.Path(typed)
	if err != nil {
		return err
	}
	pinned, err := n.pinOf(p, file)
	if err == nil && n.indexOfFile(file) < 0 {
		n.Files = append(n.Files, pinned)
	}
	return err
}

// pinOf pins a file as it is now. It refuses one that saving the note would change.
func (n *Note) pinOf(p *present, file string) (pin.File, error) {
	const way = "pin the files that the lesson is about"
	switch file {
	case ".", store.TreeDir, Dir:
		return pin.File{}, hint.Wrap(fmt.Errorf("%s holds the notes, so writing one would change it", file), way)
	case path.Join(Dir, n.FileName), path.Join(Dir, IndexFile):
		return pin.File{}, hint.Wrap(fmt.Errorf("writing the note would change %s", file), way)
	}
	digest, err := p.Digest(file)
	if errors.Is(err, fs.ErrNotExist) {
		err = hint.Wrap(fmt.Errorf("cannot pin %s: it does not exist", file), "name a file or directory of the work tree")
	}
	return pin.File{Path: file, Digest: digest}, err
}

func (n *Note) addRequirement(p *present, typed string, paths Resolver) error {
	ref, err := paths.Ref(typed)
	if err != nil {
		return err
	}
	now, err := p.Requirement(ref)
	if err == nil && !slices.ContainsFunc(n.Requirements, func(r pin.Requirement) bool { return r.Ref == now.Ref }) {
		n.Requirements = append(n.Requirements, pin.Of(now))
	}
	return err
}

func (n *Note) addQuote(p *present, typed Quote, paths Resolver) error {
	source, err := paths.Path(typed.Source)
	if err != nil {
		return err
	}
	quote := Quote{source, markdown.EvenSpace(typed.Text)}
	found, err := p.hasQuote(quote)
	switch {
	case err != nil:
		return fmt.Errorf("quote from %s: %w", source, err)
	case !found:
		return hint.Wrap(fmt.Errorf("%s does not have the quote %q", source, plain.Cut(quote.Text, maxShownQuoteBytes)),
			"copy whole words from the file; only white space may differ")
	}
	n.Quotes = appendNew(n.Quotes, quote)
	return nil
}
