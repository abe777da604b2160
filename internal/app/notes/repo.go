package notes

import (
	"context"
	"strings"

	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// repo asks git about the work tree. Notes also work without git, so a command
// that fails gives an empty answer.
type repo struct {
	ctx  context.Context
	root string
}

func (b *Book) repo(ctx context.Context) repo { return repo{ctx, b.tree.Root} }

// line returns a command's one line of output.
func (r repo) line(args ...string) string {
	out, _ := git.Output(r.ctx, r.root, args...)
	return strings.TrimSpace(string(out))
}

// fields returns the output of a command that was given -z.
func (r repo) fields(args ...string) []string {
	out, _ := git.Output(r.ctx, r.root, args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

// blob returns the bytes that a file had in a commit, if git has them.
func (r repo) blob(commit, path string) ([]byte, bool) {
	if commit == "" {
		return nil, false
	}
	cmd := git.Command(r.ctx, r.root, "cat-file", "blob", commit+":"+path)
	out, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return nil, false
	}
	data, err := limit.ReadAll(out, maxSourceBytes)
	_ = out.Close()
	return data, cmd.Wait() == nil && err == nil
}

func (r repo) ignores(file string) bool { return r.line("check-ignore", "--", file) != "" }
