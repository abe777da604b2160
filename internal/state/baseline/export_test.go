package baseline

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestExportWritesAsACheckoutWouldAndLeavesTheRepositoryAlone(t *testing.T) {
	root, dir := repository(t, ""), filepath.Join(t.TempDir(), "old")
	const state = "find .git -type f -exec cksum {} + | sort"
	sh(t, root, `echo 'src/a eol=crlf' >.gitattributes; chmod +x test.sh; ln -s src link; commit
		echo 'src/a -text' >.gitattributes; git config core.splitIndex true
		mkdir -p .git/hooks; printf '#!/bin/sh\ntouch %s/.git/hooked\n' "$PWD" >.git/hooks/post-index-change; chmod +x .git/hooks/*`)
	before := sh(t, root, state)
	if err := open(t, root, "HEAD").Tip.Export(t.Context(), dir, []string{"src/a", "test.sh", "link"}); err != nil {
		t.Fatal(err)
	}
	if got := sh(t, dir, `test -x test.sh; test ! -e src/deep; readlink link; tr '\r' R <src/a`); got != "src\naR" {
		t.Errorf("got %q", got)
	}
	if after := sh(t, root, state); after != before {
		t.Errorf("the repository was written to: %s", cmp.Diff(before, after))
	}
}

func TestDigestCoversOnlyTheChosenFiles(t *testing.T) {
	root := repository(t, "")
	sh(t, root, "echo x >>test.sh; commit; echo x >>src/a; commit")
	digest := func(commit string) string {
		return open(t, root, commit).Tip.Digest(func(path string) bool { return strings.HasPrefix(path, "src/") })
	}
	if digest("main") != digest("HEAD~1") || digest("main") == digest("HEAD") {
		t.Error("the digest does not follow the files under src alone")
	}
}
