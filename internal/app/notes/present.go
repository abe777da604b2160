package notes

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/internal/tree/git"

	"github.com/claimpin/claimpin/internal/app/notes/mention"
	"github.com/claimpin/claimpin/internal/base/textfile"
	"github.com/claimpin/claimpin/internal/state/pinsource"
)

// Source returns the present text of a file of the work tree.
func (b *Book) Source(path string) (string, error) { return readSource(b.tree.Root, path) }

// SourceAt returns the bytes that a file had in a commit, if git has them.
func (b *Book) SourceAt(ctx context.Context, commit, path string) ([]byte, bool) {
	return readBlob(ctx, b.tree.Root, commit, path)
}

func readBlob(ctx context.Context, root, commit, path string) ([]byte, bool) {
	if commit == "" {
		return nil, false
	}
	cmd := git.Command(ctx, root, "cat-file", "blob", commit+":"+path)
	out, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return nil, false
	}
	data, err := limit.ReadAll(out, MaxSourceBytes)
	_ = out.Close()
	return data, cmd.Wait() == nil && err == nil
}

func readSource(dir, path string) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	data, _, err := readLimited(root, path, MaxSourceBytes)
	if errors.Is(err, syscall.ENOTDIR) {
		return "", fs.ErrNotExist
	} else if err != nil {
		return "", err
	}
	return textfile.Decode(data)
}

// present is what a book's sources are like now.
type present struct {
	*pinsource.Source
	mentions *mention.Tree
	moves    *moves
	root     string
	// quoted holds the sources read so far, up to MaxSourceBytes in all.
	quoted      map[string]string
	quotedBytes int
}

func (b *Book) now(ctx context.Context) *present {
	if b.present == nil {
		b.present = &present{Source: pinsource.New(ctx, b.tree), mentions: mention.NewTree(ctx, b.tree.Root), moves: newMoves(ctx, b.tree.Root), root: b.tree.Root}
	}
	b.present.Offline = b.Offline
	return b.present
}

// source returns a file's text with its white space evened out.
func (p *present) source(path string) (string, error) {
	if text, ok := p.quoted[path]; ok {
		return text, nil
	}
	text, err := readSource(p.root, path)
	if err != nil {
		return "", err
	}
	p.quotedBytes += len(text)
	if p.quoted == nil || p.quotedBytes > MaxSourceBytes {
		p.quoted, p.quotedBytes = map[string]string{}, len(text)
	}
	p.quoted[path] = evenSpace(text)
	return p.quoted[path], nil
}

func evenSpace(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return out.String()
}
