package notes

import (
	"path/filepath"
	"testing"
)

func TestMentionsAreLookedUpByTheirEnds(t *testing.T) {
	p := newProject(t)
	p.write("pkg/auth/login.go", "")
	root := p.tree.Root
	files := newMentions(repo{t.Context(), root})
	files.past = func() map[string]string { return endings([]string{"pkg/old.go"}) }
	for m, want := range map[string]presence{
		"pkg/auth/login.go":                    exists,
		"auth/login.go":                        exists,
		"login.go":                             exists,
		"old.go":                               gone,
		filepath.ToSlash(root) + "/pkg/old.go": gone,
		"pkg/never.go":                         neverThere,
		"and/or":                               neverThere,
		"../sibling/a.go":                      neverThere,
		"/elsewhere/a.conf":                    neverThere,
	} {
		if _, got := files.look(m); got != want {
			t.Errorf("%v: got %d, want %d", m, got, want)
		}
	}
}
