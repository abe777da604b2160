package baseline

import (
	"errors"
	"testing"
)

func TestDefaultBase(t *testing.T) {
	const remote = "git update-ref refs/remotes/origin/trunk fix~1; git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk"
	for _, c := range []struct{ name, script, branch, commit string }{
		{"main has moved on", moveMain, "main", "main~1"},
		{"on main", moveMain + "; git checkout -q main", "main", "HEAD"},
		{"master", moveMain + "; git branch -m main master", "master", "master~1"},
		{"the remote's HEAD", moveMain + "; echo z >z; commit; " + remote, "origin/trunk", "fix~1"},
		{"on the remote's default branch", moveMain + "; " + remote + "; git checkout -qb trunk", "origin/trunk", "HEAD"},
	} {
		root := repository(t, "")
		want := DefaultBase{Branch: c.branch, Commit: sh(t, root, c.script+"; git rev-parse "+c.commit), OnBranch: c.commit == "HEAD"}
		if got, err := Default(t.Context(), root); got != want || err != nil {
			t.Errorf("%s: got %+v, %v; want %+v", c.name, got, err, want)
		}
	}
	root := repository(t, "")
	sh(t, root, "git branch -m main other")
	if _, err := Default(t.Context(), root); !errors.Is(err, ErrNoDefault) {
		t.Errorf("without a default branch: %v", err)
	}
}
