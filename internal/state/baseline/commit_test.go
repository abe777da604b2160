package baseline

import (
	"strings"
	"testing"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/digest"
)

func TestACommitEqualsAnEarlierOneWithItsEdits(t *testing.T) {
	root := repository(t, "")
	earlier := sh(t, root, "git rev-parse HEAD")
	head := sh(t, root, "echo new >src/a; rm src/deep/b; echo x >>test.sh; commit; git rev-parse HEAD")
	commit := OpenCommit(t.Context(), root, head)
	defer commit.Close()
	file := func(path, text string) gitstate.DirtyFile {
		return gitstate.DirtyFile{Path: path, Digest: gitstate.Digest(digest.Hex([]byte(text)))}
	}
	deleted := gitstate.DirtyFile{Path: "src/deep/b"}
	for name, c := range map[string]struct {
		commit string
		dirty  []gitstate.DirtyFile
		want   bool
	}{
		"itself":                  {head, nil, true},
		"an edit outside":         {head, []gitstate.DirtyFile{file("notes", "x")}, true},
		"an edit inside":          {head, []gitstate.DirtyFile{file("src/a", "x")}, false},
		"all its edits":           {earlier, []gitstate.DirtyFile{file("src/a", "new\n"), deleted}, true},
		"some of its edits":       {earlier, []gitstate.DirtyFile{deleted}, false},
		"another edit of a file":  {earlier, []gitstate.DirtyFile{file("src/a", "other\n"), deleted}, false},
		"a commit that is absent": {strings.Repeat("1", len(head)), nil, false},
		"an option for a commit":  {"--all", nil, false},
	} {
		if got := commit.Equals(c.commit, c.dirty, func(path string) bool { return strings.HasPrefix(path, "src/") }); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
	if distance, ok := commit.Distance(earlier); distance != 1 || !ok {
		t.Errorf("its parent is at %d, %v", distance, ok)
	}
}
