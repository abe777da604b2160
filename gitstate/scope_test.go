package gitstate_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/tree/selection"
)

const project = `git init -q; printf '.env*\nout\nnode_modules\n*.o\n' >.gitignore; mkdir -p src/gen docs out shared web node_modules/a
	touch src/a.go src/a.o src/gen/kept.go docs/x.md README.md shared/s.sh shared/t.sh web/w.js
	ln -s ../shared web/lib; commit
	touch src/gen/new.go out/bin .env.local node_modules/.lock node_modules/a/package.json node_modules/a/index.js`

func split(text string) []string { return strings.Fields(text) }

func TestWhatAScopeAddsToItsIncludes(t *testing.T) {
	t.Parallel()
	snapshot := newTree(t, project).scan()
	docs, generated := split("docs"), split("src/gen out")
	for name, c := range map[string]struct {
		scope gitstate.Scope
		want  string
	}{
		"extra, ignored":        {gitstate.Scope{Include: docs, Extra: split(".env* absent node_modules/.lock")}, ".env.local docs/x.md node_modules/.lock"},
		"extra, deep glob":      {gitstate.Scope{Include: docs, Extra: split("**/package.json")}, "docs/x.md node_modules/a/package.json"},
		"extra, excluded":       {gitstate.Scope{Exclude: split("**"), Extra: split("src"), Outputs: split("src/gen")}, "src/a.go src/a.o"},
		"extra, behind a link":  {gitstate.Scope{Include: docs, Extra: split("web/lib/s.sh")}, "docs/x.md web/lib/s.sh"},
		"named":                 {gitstate.Scope{Exclude: split("**"), Named: split("README.md src src/a.o docs/*.md absent claimpin.toml")}, "README.md docs/x.md"},
		"named, behind a link":  {gitstate.Scope{Include: docs, Named: split("web/lib/s.sh")}, "docs/x.md shared/s.sh web/lib"},
		"named in another case": {gitstate.Scope{Exclude: split("**"), Named: split("readme.MD DOCS/*.Md Web/LIB/S.sh")}, "README.md docs/x.md shared/s.sh web/lib"},
		"named output":          {gitstate.Scope{Include: docs, Named: split("README.md"), Outputs: split("*.md")}, "docs/x.md"},
		"generated, tracked":    {gitstate.Scope{Exclude: split("docs shared web .* *.md"), Generated: generated}, "src/a.go src/gen/kept.go"},
		"generated, included":   {gitstate.Scope{Include: split("src/** o*/b*"), Generated: generated}, "out/bin src/a.go src/gen/kept.go src/gen/new.go"},
		"generated, own":        {gitstate.Scope{Include: split("src/** out/**"), Generated: generated, Outputs: generated}, "src/a.go"},
		"links kept":            {gitstate.Scope{Include: split("web")}, "web/lib web/w.js"},
		"links followed":        {gitstate.Scope{Include: split("web"), Exclude: split("**/t.sh"), FollowLinks: true}, "shared/s.sh web/lib web/w.js"},
		"also": {
			gitstate.Scope{Include: docs, Exclude: split("src"), Outputs: split("src/gen/new.go"), Also: []gitstate.Scope{{Include: split("src"), Exclude: split("**/a.*")}}},
			"docs/x.md src/gen/kept.go",
		},
	} {
		m := must(snapshot.Select(c.scope))
		var files []string
		for file := range m.Files() {
			files = append(files, file.Path)
			if !m.Covers(file.Path) {
				t.Errorf("%s: does not cover its own %s", name, file.Path)
			}
		}
		if got := strings.Join(files, " "); got != c.want || m.Len() != len(files) {
			t.Errorf("%s: chose %q (%d), want %q", name, got, m.Len(), c.want)
		}
	}
}

func TestCovers(t *testing.T) {
	t.Parallel()
	snapshot := newTree(t, project).scan()
	asked := split("README.md claimpin.toml gone.sh docs/gone.md shared/s.sh shared/t.sh src/gen/gone.go src/gen/new.go web/lib")
	for _, c := range []struct {
		scope gitstate.Scope
		want  string
	}{
		{gitstate.Scope{Include: split("web/lib/s.sh")}, "shared/s.sh web/lib"},
		{gitstate.Scope{Include: split("web"), FollowLinks: true}, "shared/s.sh shared/t.sh web/lib"},
		{gitstate.Scope{Include: split("web/w.js"), Named: split("gone.sh docs")}, "gone.sh"},
		{gitstate.Scope{Include: split("web/w.js"), Named: split("Gone.sh readme.md")}, "README.md gone.sh"},
		{gitstate.Scope{Exclude: split("**/*.md shared web"), Generated: split("src/gen")}, "gone.sh src/gen/gone.go"},
	} {
		m := must(snapshot.Select(c.scope))
		got := slices.DeleteFunc(slices.Clone(asked), func(path string) bool { return !m.Covers(path) })
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v covers %v, want %s", c.scope, got, c.want)
		}
	}
	m := (*selection.Selection)(must(snapshot.Select(gitstate.Scope{Include: split("lib/*/a.go"), Named: split("tools/run.sh")})))
	if !m.CoversBelow("lib/sub") || !m.CoversBelow("tools") || m.CoversBelow("other") {
		t.Error("only lib/sub and tools may hold inputs")
	}
}

func TestANameThatIsThereMeansNoOtherSpelling(t *testing.T) {
	t.Parallel()
	w := newTree(t, "git init -q; touch a.md A.md")
	if got := paths(must(w.scan().Select(gitstate.Scope{Exclude: split("**"), Named: split("a.md")}))); !slices.Equal(got, split("a.md")) {
		t.Errorf("chose %v", got)
	}
}

func TestWhatIgnoredLinksAmongExtraInputsLeadTo(t *testing.T) {
	t.Parallel()
	snapshot := newTree(t, `git init -q; printf '.env*\nenvs\ndata*\n' >.gitignore; mkdir envs data; touch envs/dev envs/other seen
		ln -s dev envs/now; ln -s envs/now .env; ln -s ../x .env.out; ln -s .git/HEAD .env.git; ln -s . .env.root
		ln -s envs data.link; ln -s ../seen data/seen; ln -s . data/loop`).scan()
	for pattern, want := range map[string]string{
		".env*":            ".env .env.git .env.out .env.root envs/dev envs/now",
		"data.link":        "data.link/dev data.link/now data.link/other",
		"data.link/**/o*r": "data.link/other",
		"data":             "data/loop data/seen seen",
	} {
		scope := gitstate.Scope{Exclude: split("**"), Extra: []string{pattern}, FollowLinks: true}
		if got := strings.Join(paths(must(snapshot.Select(scope))), " "); got != want {
			t.Errorf("%s chose %q, want %q", pattern, got, want)
		}
	}
}

func TestAnExtraInputThatAppearsChangesTheRoot(t *testing.T) {
	t.Parallel()
	w := newTree(t, "repo; echo '.env*' >.gitignore; ln -s /etc outside")
	scope := gitstate.Scope{Extra: split(".env* outside/passwd")}
	before := must(w.scan().Select(scope))
	if before.Root() != all(w.scan()).Root() {
		t.Error("extra inputs that match nothing in the work tree must leave the root alone")
	}
	w.sh("touch .env")
	if got := changes(before, must(w.scan().Select(scope))); got != "added .env" {
		t.Errorf("got %q", got)
	}
}

func TestTrackingAGeneratedFileIsSeenThroughTheCache(t *testing.T) {
	t.Parallel()
	w := newTree(t, "repo; touch gen.go")
	for _, step := range []struct {
		script string
		want   bool
	}{{"true", false}, {"git add gen.go", true}, {"git rm -q --cached gen.go", false}} {
		w.sh(step.script)
		for range 3 {
			if got := must(w.scan().Select(gitstate.Scope{Generated: split("gen.go")})).Covers("gen.go"); got != step.want {
				t.Errorf("after %s: counts is %v", step.script, got)
			}
			settle()
		}
	}
}

func TestLinksThatLoopOrLeaveAreOnlyText(t *testing.T) {
	t.Parallel()
	w := newTree(t, `repo; ln -s loop d/loop; ln -s /etc d/out; ln -s ../.. d/up; ln -s "$PWD/e" d/abs; ln -s ../a.txt e/next`)
	got := paths(must(w.scan().Select(gitstate.Scope{Include: split("d"), FollowLinks: true})))
	if want := split("a.txt d/abs d/b.txt d/loop d/out d/up e/c.txt e/next"); !slices.Equal(got, want) {
		t.Errorf("chose %v, want %v", got, want)
	}
}

// The gate's "affected" goes by Covers, and verify by the root. If they
// disagreed, a change could merge unchecked.
func TestCoversExactlyWhatChangesTheRoot(t *testing.T) {
	seeded(t, "150")
	w := newTree(t, project)
	before := w.scan()
	after := map[string]*gitstate.Snapshot{}
	for _, file := range split("README.md docs/x.md shared/s.sh src/a.go src/gen/kept.go src/gen/new.go web/w.js") {
		w.sh("echo edit >" + file)
		after[file] = w.scan()
		w.sh(": >" + file)
	}
	patterns := rapid.SliceOfN(rapid.SampledFrom(split("** *.md **/*.md docs docs/x.md src/** src/a.go */*.{go,js} web shared")), 0, 2)
	someScope := rapid.Custom(func(t *rapid.T) gitstate.Scope {
		return gitstate.Scope{
			Include: patterns.Draw(t, "include"), Exclude: patterns.Draw(t, "exclude"), Outputs: patterns.Draw(t, "outputs"),
			Named: patterns.Draw(t, "named"), FollowLinks: rapid.Bool().Draw(t, "links"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		scope := someScope.Draw(t, "scope")
		scope.Also = rapid.SliceOfN(someScope, 0, 1).Draw(t, "also")
		if len(scope.Include) == 0 && rapid.Bool().Draw(t, "generated") {
			scope.Generated = split("src/gen")
		}
		m := must(before.Select(scope))
		for file, edited := range after {
			if changed := must(edited.Select(scope)).Root() != m.Root(); changed != m.Covers(file) {
				t.Fatalf("an edit to %s changes the root: %v, but Covers says %v", file, changed, !changed)
			}
		}
	})
}
