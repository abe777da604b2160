package config

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const everyKey = `exclude = ["docs/", './notes\*.md']
export = true

[checks.unit]
command = "go test ./..."
dir = 'svc\api\'
inputs = ["**/*.go", 'app/\[id\]/**', "."]
exclude = ["testdata"]
env = ["GOFLAGS"]
tools = ["go version"]
report = "out/*.xml"
artifacts = ["bin/server"]
timeout = "10m"
max_age = "1w2d"
min_tests = 3
required = true
cache = "allow"
needs = ["lint:größe"]
extra_inputs = ["./.env*"]

[checks."lint:größe"]
command = ["lint", ""]
required = "affected"

[gate]
require = ['docs\SPEC.md#retries/2', "github:o/r#7"]
protect = ["Makefile"]

[resume]
template = "./recovery.tmpl"

[hooks]
stop = "warn"

[retention]
logs = "30d"

[[signers]]
name = "release"
key = "ssh-ed25519 AAAA"

[[signers]]
identity = "ci@example.com"
issuer = "https://issuer.example.com"
trust_root = "root.json"
`

func TestEveryKey(t *testing.T) {
	const day = 24 * time.Hour
	want := &Config{
		Exists: true, Exclude: []string{"docs", "notes/*.md"}, Export: true,
		Checks: map[string]Check{
			"unit": {
				Script: "go test ./...", Dir: "svc/api", Inputs: []string{"**/*.go", `app/\[id\]/**`, "**"}, Exclude: []string{"testdata"},
				Env: []string{"GOFLAGS"}, Tools: []string{"go version"}, Report: "out/*.xml", Artifacts: []string{"bin/server"},
				Timeout: 10 * time.Minute, MaxAge: 9 * day, MinTests: 3, Required: Always,
				Cache: "allow", Needs: []string{"lint:größe"}, ExtraInputs: []string{".env*"},
			},
			"lint:größe": {Argv: []string{"lint", ""}, Dir: ".", Required: Affected},
		},
		Gate:      Gate{Require: []string{"docs/SPEC.md#retries/2", "github:o/r#7"}, Protect: []string{"Makefile"}},
		Resume:    Resume{Template: "recovery.tmpl"},
		Hooks:     Hooks{Stop: StopWarn},
		Retention: Retention{Logs: 30 * day},
		Signers: []Signer{
			{Name: "release", Key: "ssh-ed25519 AAAA"},
			{Identity: "ci@example.com", Issuer: "https://issuer.example.com", TrustRoot: "root.json"},
		},
	}
	for _, text := range []string{everyKey, "\ufeff" + strings.ReplaceAll(everyKey, "\n", "\r\n")} {
		got, err := Parse(FileName, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

const unit = "[checks.unit]\ncommand = 'true'\n"

// faults are configs that both the parser and the schema refuse.
var faults = []fault{
	{unit + "imputs = []", 3, "checks.unit.imputs", `did you mean "inputs"?`},
	{unit + "Timeout = '1s'", 3, "checks.unit.Timeout", `did you mean "timeout"?`},
	{unit + "max-age = '1s'", 3, "checks.unit.max-age", `did you mean "max_age"?`},
	{unit + "zebra = 1", 3, "checks.unit.zebra", "the keys here are command, dir"},
	{unit + "export = true", 3, "checks.unit.export", "top level"},
	{"\n[check.unit]\ncommand = 'true'", 2, "check", `did you mean "checks"?`},
	{"[checks]\ncommand = 'true'", 2, "checks.command", "[checks.unit]"},
	{"[checks.go.vet]\ncommand = 'true'", 1, "checks.go.vet", `[checks."go.vet"]`},
	{"[[checks]]\nname = 'unit'", 1, "checks", "must be a table"},
	{unit + "[checks.lint]\ndir = 'a'", 3, "checks.lint", `has no "command"`},
	{"[checks.'a b']\ncommand = 'true'", 1, `checks."a b"`, "contains ' '"},
	{"[checks.unit]\ncommand = []", 2, "checks.unit.command", "names no program"},
	{"[checks.unit]\ncommand = ' '", 2, "checks.unit.command", "empty"},
	{"[checks.unit]\ncommand = ['sleep', 1]", 2, "checks.unit.command", "list of strings"},
	{"checks.unit = { command = true }", 1, "checks.unit.command", "must be a string or"},
	{unit + "inputs = 'src'", 3, "checks.unit.inputs", `inputs = ["src"]`},
	{unit + "env = [\n'A',\n'B', # c,\n]\ninputs = [\n'a',\n'../b',\n]\ndir = '.'", 7, "checks.unit.inputs", "outside the work tree"},
	{unit + `dir = '..\x'`, 3, "checks.unit.dir", "outside the work tree"},
	{unit + `report = 'C:\out.xml'`, 3, "checks.unit.report", "absolute"},
	{"exclude = ['/docs']", 1, "exclude", "no leading /"},
	{"[gate]\nrequire = ['../SPEC.md#a']", 2, "gate.require", "outside"},
	{unit + "env = ['TOKEN=hunter2']", 3, "checks.unit.env", `the entry for "TOKEN" is`},
	{unit + "timeout = 600", 3, "checks.unit.timeout", `timeout = "10m"`},
	{unit + "timeout = '0s'", 3, "checks.unit.timeout", "longer than zero"},
	{unit + "max_age = '7 days'", 3, "checks.unit.max_age", "7d"},
	{unit + "min_tests = -1", 3, "checks.unit.min_tests", "not a number of tests"},
	{unit + "required = 'true'", 3, "checks.unit.required", "no quotes"},
	{unit + "required = [true]", 3, "checks.unit.required", "affected"},
	{unit + "cache = true", 3, "checks.unit.cache", `"allow"`},
	{unit + "split = true", 3, "checks.unit.split", `"pnpm"`},
	{unit + "evidence = 'test'", 3, "checks.unit.evidence", "belongs under [gate]"},
	{"[gate]\ncrosscheck = true", 2, "gate.crosscheck", "belongs under [checks.NAME]"},
	{unit + "split = 'yarn'", 3, "checks.unit.split", `"pnpm"`},
	{"[hooks]\nstop = false", 2, "hooks.stop", `"off"`},
	{"[signers]\nkey = 'k'", 1, "signers", "[[signers]]"},
	{"[[signers]]\nkey = 1\n[[signers]]\nkey = 'k'", 2, "signers.0.key", "must be a string"},
	{"[[signers]]\nkey = 'k'\n[[signers]]\nidentity = 'me'", 3, "signers.1", "both identity and issuer"},
	{"[[signers]]\nkey = 'k'\nissuer = 'i'", 2, "signers.0.key", "cannot stand with"},
}

// deeperFaults are beyond what a schema can see.
var deeperFaults = []fault{
	{"\n[checks.unit\n", 2, "", "expected"},
	{unit + `dir = "src\main"`, 3, "checks.unit.dir", "single quotes"},
	{unit + `dir = "src\test"`, 3, "checks.unit.dir", "write paths with /"},
	{unit + unit, 3, "", "keep one"},
	{"[checks.unit]\ncommand = “make”", 2, "checks.unit.command", "straight quotes"},
	{"export\u00a0= true", 1, "", "no-break space"},
	{"```toml\n" + unit + "```", 1, "", "Markdown fence"},
	{unit + "inputs = ['a/../../b']", 3, "checks.unit.inputs", "outside"},
	{unit + "inputs = ['src/[a']", 3, "checks.unit.inputs", "not a valid pattern"},
	{unit + "inputs = ['!docs']", 3, "checks.unit.inputs", "cannot be negated"},
	{unit + "artifacts = ['.']", 3, "checks.unit.artifacts", "every file an output"},
	{unit + "a = " + strings.Repeat("{a = ", 5000), 3, "", "levels deep"},
	{strings.Repeat("a.", 5000) + "a = 1", 1, "", "levels deep"},
	{"\x00\x01", 0, "", "not a text file"},
	{strings.Repeat("#", MaxSize+1), 0, "", "limit of 1 MiB"},
}

type fault struct {
	config    string
	line      int
	key, says string
}

func TestAFaultNamesItsLineKeyAndWayOut(t *testing.T) {
	for _, f := range append(faults, deeperFaults...) {
		_, err := Parse("base:claimpin.toml", []byte(f.config))
		var got *Error
		if !errors.As(err, &got) || got.Line != f.line || got.Key != f.key {
			t.Errorf("%.80q: got %v, want line %d and key %s", f.config, err, f.line, f.key)
			continue
		}
		for _, part := range []string{"base:claimpin.toml", f.says, "\nhint: "} {
			if !strings.Contains(err.Error(), part) {
				t.Errorf("%.80q: %q lacks %q", f.config, err, part)
			}
		}
	}
}

func TestStringsAndCommentsDoNotNest(t *testing.T) {
	deep := strings.Repeat("[.{", maxNesting)
	text := strings.ReplaceAll("# it's D\n[checks.a]\ncommand = ['D', \"\\\"D\", '''\n'D''']", "D", deep)
	if _, err := Parse(FileName, []byte(text)); err != nil {
		t.Error(err)
	}
}

func TestValidName(t *testing.T) {
	for name, want := range map[string]bool{
		"unit": true, "web/e2e:fast_1.2": true, "परीक्षण": true, "单元": true,
		"": false, "-x": false, "a b": false, "a\x1b": false, "a#b": false, "\xff": false, strings.Repeat("a", maxNameLength+1): false,
	} {
		if err := ValidName(name); (err == nil) != want {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everyKey)
	for _, fault := range faults {
		f.Add(fault.config)
	}
	f.Fuzz(func(t *testing.T, text string) {
		config, err := Parse(FileName, []byte(text))
		if err != nil {
			if !errors.As(err, new(*Error)) {
				t.Fatalf("%v is no *Error", err)
			}
			return
		}
		for name, check := range config.Checks {
			if (check.Script == "") == (len(check.Argv) == 0) {
				t.Errorf("%s has not exactly one command: %+v", name, check)
			}
			for _, path := range append(append(check.Inputs, check.Artifacts...), check.Dir, check.Report) {
				if strings.HasPrefix(path, "/") || strings.Contains("/"+path+"/", "/../") {
					t.Errorf("%q leaves the tree", path)
				}
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		if _, err := Parse(FileName, []byte(everyKey)); err != nil {
			b.Fatal(err)
		}
	}
}
