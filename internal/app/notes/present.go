package notes

import (
	"context"
	"io/fs"
	"os"

	"github.com/claimpin/claimpin/internal/app/notes/markdown"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/internal/base/textfile"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/state/pinsource"
)

// present is what a book's sources are like now. It looks at each thing once.
type present struct {
	*pinsource.Source
	repo
	mentions *mentions
	moves    *moveFinder
	// quoted holds the files that hasQuote has read, up to maxSourceBytes in all.
	quoted      map[string]string
	quotedBytes int
}

func (b *Book) now(ctx context.Context) *present {
	if b.present == nil {
		b.present = &present{
			Source: pinsource.New(ctx, b.tree), repo: b.repo(ctx),
			mentions: newMentions(b.repo(ctx)), moves: newMoveFinder(b.repo(ctx)),
		}
	}
	b.present.Offline = b.Offline
	return b.present
}

// hasQuote reports whether the quote is in its source, however indented or wrapped.
func (p *present) hasQuote(q Quote) (bool, error) {
	if _, known := p.quoted[q.Source]; !known {
		text, err := readSource(p.root, q.Source)
		if err != nil {
			return false, err
		}
		p.quotedBytes += len(text)
		if p.quoted == nil || p.quotedBytes > maxSourceBytes {
			p.quoted, p.quotedBytes = map[string]string{}, len(text)
		}
		p.quoted[q.Source] = markdown.EvenSpace(text)
	}
	return containsWhole(p.quoted[q.Source], markdown.EvenSpace(q.Text)), nil
}

func readSource(dir, path string) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	data, err := limit.ReadFS(root.FS(), path, maxSourceBytes)
	switch {
	case fsdir.Gone(err):
		return "", fs.ErrNotExist
	case err != nil:
		return "", err
	}
	return textfile.Decode(data)
}

// Source returns the present text of a file of the work tree.
func (b *Book) Source(path string) (string, error) { return readSource(b.tree.Root, path) }

// SourceAt returns the bytes that a file had in a commit, if git has them.
func (b *Book) SourceAt(ctx context.Context, commit, path string) ([]byte, bool) {
	return b.repo(ctx).blob(commit, path)
}

// RequirementText returns the present text of a requirement, in its pinned form.
func (b *Book) RequirementText(ctx context.Context, ref spec.Ref) (string, error) {
	now, err := b.now(ctx).Requirement(ref)
	return now.Text, err
}
