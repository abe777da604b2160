package inputs

import (
	"slices"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

func TestNamedPaths(t *testing.T) {
	for _, c := range []struct{ dir, script, named, not string }{
		{".", "sh ./test.sh", "test.sh", ""},
		{"web", "node ../tools/run.js --config=ci.json", "tools/run.js,web/ci.json", "ci.json"},
		{".", `grep -q x "read me.md" other\ file <in.txt >out.txt 2>>err.txt`, "read me.md,other file,in.txt", "out.txt,err.txt"},
		{".", `cd web && sh -c 'cat $(cat list.txt)|wc'`, "web/list.txt", ""},
		{".", "markdownlint '**/*.md' --ignore CHANGES.md *", "**/*.md", "CHANGES.md,*"},
		{".", "pytest docs/test_a.py::test_b # not this.py\nsh next.sh", "docs/test_a.py,next.sh", "this.py"},
		{".", `python -c "open('a.md')"`, "a.md", ""},
		{".", "mkdir -p out; cat /etc/passwd ../secret [", `\[`, "out,passwd,../secret"},
		{"web", `sh /home/me/app/ci/test.sh "$(pwd)/a.sh" ${ROOT}/run 'C:\app\b.ps1' /app/Makefile /tmp`, "ci/test.sh,web/a.sh,run,b.ps1,Makefile", "tmp"},
		{".", "cd /home/me/app/web && sh test.sh", "web/test.sh", ""},
		{".", "lint a.md,b.md spec.rb:12 @args.txt -fci.mk docs:lint --ignore=c.md,d.md", "a.md,b.md,spec.rb,args.txt,ci.mk", "docs,d.md"},
	} {
		got := namedPaths(evidence.Definition{Command: []string{c.script}, Shell: true, Dir: c.dir})
		for want := range strings.SplitSeq(c.named, ",") {
			if !slices.Contains(got, want) {
				t.Errorf("%s: %q lacks %s", c.script, got, want)
			}
		}
		for unwanted := range strings.SplitSeq(c.not, ",") {
			if slices.Contains(got, unwanted) {
				t.Errorf("%s: %q has %s", c.script, got, unwanted)
			}
		}
	}
}

// FuzzNamedPaths holds that no command yields a pattern which a scope would refuse.
func FuzzNamedPaths(f *testing.F) {
	f.Add("web", `cd .. && sh -c "cat '{a,../../b}' [x" > y`)
	f.Fuzz(func(t *testing.T, dir, script string) {
		named := namedPaths(evidence.Definition{Command: []string{script}, Shell: true, Dir: dir})
		if _, err := pathglob.Compile(named); err != nil {
			t.Fatal(err)
		}
	})
}

func TestNeedsBringTheirInputsAndArtifacts(t *testing.T) {
	c, err := config.Parse(config.FileName, []byte(`
checks.e2e   = {command = "true", inputs = ["e2e"], needs = ["build", "gen"]}
checks.build = {command = "true", inputs = ["src"], needs = ["gen"], artifacts = ["bin"], report = "build.xml"}
checks.gen   = {command = "true", inputs = ["schema"], artifacts = ["src/gen.go"]}
checks.send  = {command = "cat build.xml"}`))
	if err != nil {
		t.Fatal(err)
	}
	e2e := c.Checks["e2e"].Definition()
	if got := Needs(c, e2e); !slices.Equal(got, []string{"gen", "build"}) {
		t.Errorf("needs %v", got)
	}
	scope := Of(c, e2e)
	if len(scope.Also) != 2 || scope.Also[0].Include[0] != "schema" || !slices.Equal(scope.Extra, []string{"bin", "src/gen.go"}) {
		t.Errorf("scope %+v", scope)
	}
	if send := Of(c, c.Checks["send"].Definition()); !slices.Equal(scope.Outputs, []string{"build.xml"}) || len(send.Outputs) > 0 {
		t.Error("a report must count only for the check that names it")
	}
}
