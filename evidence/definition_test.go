package evidence

import (
	"os/exec"
	"strings"
	"testing"
)

// The encodings here are those that docs/format.md gives.
func TestIdentityEncoding(t *testing.T) {
	got := Definition{Command: []string{"go", "test"}, Dir: ".", Inputs: []string{"b", "a", "b"}}.Identity()
	const command = "2:2:go4:test2:5:false1:."
	if want := (Identity{digestOf([]byte(command)), digestOf([]byte(command + "2:1:a1:b0:0:0:1:0:0:"))}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyCommandAndDirectoryChangeTheCommandDigest(t *testing.T) {
	base := Definition{Command: []string{"a", "b"}, Dir: "."}
	seen := map[Identity]string{base.Identity(): "the base"}
	for name, c := range map[string]struct {
		edit    func(*Definition)
		command bool
	}{
		"words":     {func(d *Definition) { d.Command = []string{"a b"} }, true},
		"shell":     {func(d *Definition) { d.Shell = true }, true},
		"dir":       {func(d *Definition) { d.Dir = "x" }, true},
		"inputs":    {func(d *Definition) { d.Inputs = []string{"x"} }, false},
		"exclude":   {func(d *Definition) { d.Exclude = []string{"x"} }, false},
		"env":       {func(d *Definition) { d.Env = []string{"x"} }, false},
		"tools":     {func(d *Definition) { d.Tools = []string{"x"} }, false},
		"report":    {func(d *Definition) { d.Report = "x" }, false},
		"artifacts": {func(d *Definition) { d.Artifacts = []string{"x"} }, false},
		"cache":     {func(d *Definition) { d.Cache = CacheAllow }, false},
		"needs":     {func(d *Definition) { d.Needs = []string{"x"} }, false},
		"extra":     {func(d *Definition) { d.ExtraInputs = []string{"x"} }, false},
		"split":     {func(d *Definition) { d.Split = SplitGo }, false},
	} {
		d := base
		c.edit(&d)
		if other, clash := seen[d.Identity()]; clash || (d.Identity().Command != base.Identity().Command) != c.command {
			t.Errorf("%s: the identity is wrong (equal to that of %q)", name, other)
		}
		seen[d.Identity()] = name
	}
}

func TestThePackageDoesNotImportSigstore(t *testing.T) {
	imports, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(string(imports), "sigstore") {
		t.Errorf("a program that only captures runs has to build:\n%s", imports)
	}
}
