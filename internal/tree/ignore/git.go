package ignore

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// listAfter is the number of questions after which listing the whole tree once
// is cheaper than going on asking about one name at a time.
const listAfter = 2000

// gitMatcher keeps one `git check-ignore` running for all questions of a scan.
type gitMatcher struct {
	rules *Rules
	asked int
	// unignored only saves questions. A name that is missing from it is still
	// asked about, for it may have appeared since the listing.
	unignored *pathList

	cmd       *exec.Cmd
	questions io.WriteCloser
	answers   *bufio.Reader
	stderr    bytes.Buffer
	err       error
}

func (g *gitMatcher) ignored(dir string, names []fsdir.Name) ([]bool, error) {
	g.asked += len(names)
	if g.asked > listAfter && g.unignored == nil && g.err == nil {
		g.err = g.listUnignored()
	}
	var open []int
	var questions []byte
	for i, name := range names {
		if path := dir + name.Name; g.unignored == nil || !g.unignored.holds(path, name.IsDir) {
			open = append(open, i)
			questions = append(questions, "./"+path+"\x00"...) // "./" keeps a leading colon from being magic
		}
	}
	ignored := make([]bool, len(names))
	if len(open) > 0 && g.cmd == nil && g.err == nil {
		g.err = g.start()
	}
	if len(open) == 0 || g.err != nil {
		return ignored, g.err
	}
	// Writing apart from reading keeps both pipes from filling. A failed write
	// shows as a missing answer.
	go func() { _, _ = g.questions.Write(questions) }()
	for _, i := range open {
		var fields [4]string // source, line, pattern, path
		for f := range fields {
			var err error
			if fields[f], err = g.answers.ReadString(0); err != nil {
				err = cmp.Or(g.cmd.Wait(), err)
				g.err, g.cmd = git.Explain(g.cmd, err, g.stderr.Bytes()), nil
				return nil, g.err
			}
		}
		ignored[i] = fields[2] != "\x00" && !strings.HasPrefix(fields[2], "!")
	}
	return ignored, nil
}

func (g *gitMatcher) start() error {
	cmd := g.rules.command("check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching")
	cmd.Env = append(cmd.Env, "GIT_FLUSH=1")
	cmd.Stderr = &g.stderr
	questions, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return git.Explain(cmd, err, nil)
	}
	g.cmd, g.questions, g.answers = cmd, questions, bufio.NewReader(answers)
	return nil
}

// listUnignored hides the index from git, so that every file is untracked and
// the ignore rules alone decide.
func (g *gitMatcher) listUnignored() error {
	cmd := g.rules.command("ls-files", "-z", "--others", "--exclude-standard")
	cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+filepath.Join(g.rules.loc.GitDir, "claimpin-no-such-index"))
	out, err := git.Run(cmd)
	list := newPathList(out, false)
	g.unignored = &list
	return err
}

func (g *gitMatcher) close() {
	if g.cmd != nil {
		_ = g.questions.Close()
		_ = g.cmd.Wait() // status 1 only says that nothing was ignored
	}
}
