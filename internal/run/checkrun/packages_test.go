package checkrun

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/internal/tree/split"
)

func tap(name string) string { return "TAP version 13\nok 1 - " + name + "\n1..1\n" }

func prefixed(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+prefix) + "\n"
}

func rustTests(name string) string {
	return "running 1 test\ntest " + name + " ... ok\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n"
}

func TestEachTestIsGivenToItsPackage(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a POSIX shell")
	}
	const (
		libA   = "     Running unittests src/lib.rs (target/debug/deps/a-01)\n"
		libB   = "     Running unittests src/lib.rs (target/debug/deps/b-02)\n"
		api    = "     Running tests/api.rs (target/debug/deps/api-03)\n"
		goFail = "--- FAIL: TestX (0.00s)\nFAIL\nFAIL\ta\t0.01s\nok  \tb\t0.01s\nFAIL\n"
	)
	for _, c := range []struct {
		name            string
		tool            split.Tool
		command, output string
		want            string // each test's package and last word, then the packages that passed alone
	}{
		{"npm", split.NPM, "npm test", "> a@1.0.0 test\n> node\n" + tap("x") + "> b@1.0.0 test\n> node\n" + tap("y"), "a:x b:y"},
		{"npm without versions", split.NPM, "npm test", "> test\n> node\n" + tap("x") + "> test\n> node\n" + tap("y"), "a:x b:y"},
		{"npm leaves one out", split.NPM, "npm test", "> test\n> node\n" + tap("y"), "unknown"},
		{"npm without headers", split.NPM, "npm test", tap("x") + tap("y"), "unknown"},
		{"pnpm", split.PNPM, "pnpm test", prefixed("p/b test:unit: ", tap("y")) + prefixed(".../a test:unit: ", tap("x")), "a:x b:y"},
		{"cargo", split.Cargo, "cargo test", libA + rustTests("x") + api + rustTests("y") + libB + rustTests("x") + api + rustTests("z"), "a:x a:y b:x b:z"},
		{"cargo's headers overtake", split.Cargo, "cargo test", libA + libB + rustTests("x") + rustTests("y"), "a:x b:y"},
		{"cargo's headers lag", split.Cargo, "cargo test", rustTests("x") + rustTests("y") + libA + libB, "a:x b:y"},
		{"cargo without a harness", split.Cargo, "cargo test", libA + api + libB + rustTests("x") + rustTests("y"), "unknown"},
		{"go", split.Go, "go test", goFail, "a:TestX +b"},
		{"go, and a step that never ran", split.Go, "go test && lint", goFail, "a:TestX"},
		{"go, and another package's failure", split.Go, "go test", goFail + "FAIL\tc [build failed]\n", "a:TestX"},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := t.TempDir()
			program := strings.Fields(c.command)[0]
			files := map[string]string{"output": c.output, program: "#!/bin/sh\ncat output; ! grep -q FAIL output\n"}
			for _, file := range []string{"p/a/src/lib.rs", "p/a/tests/api.rs", "p/b/src/lib.rs", "p/b/tests/api.rs"} {
				files[file] = ""
			}
			for name, text := range files {
				_ = os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700)
				if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			ran, err := Run(t.Context(), Spec{
				Command: []string{"./" + c.command}, Shell: true, Root: root, Dir: ".", AllowCache: true,
				Split: Split{Tool: c.tool, Packages: []testresult.Package{{Suite: "a", Dir: "p/a"}, {Suite: "b", Dir: "p/b"}}},
			})
			if err != nil {
				t.Fatal(err)
			}
			if got := describeShares(ran); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func describeShares(ran *Result) string {
	if ran.Packages == nil {
		return "unknown"
	}
	var words []string
	for test := range ran.Outcomes.All() {
		words = append(words, fmt.Sprintf("%s:%s", testresult.PackageOf(test.Suite), test.Name[strings.LastIndexAny(test.Name, ".: ")+1:]))
	}
	slices.Sort(words)
	for _, suite := range slices.Sorted(maps.Keys(ran.Packages)) {
		if ran.Packages[suite].PassedAlone {
			words = append(words, "+"+suite)
		}
	}
	return strings.Join(words, " ")
}
