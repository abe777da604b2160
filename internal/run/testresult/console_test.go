package testresult_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/claimpin/claimpin/internal/run/testresult"
)

// describe gives "passed/failed/skipped", with "?" where these are lower
// bounds, then the failing tests and the problems.
func describe(r testresult.Result) string {
	text := fmt.Sprintf("%s %d/%d/%d", r.Format, r.Passed, r.Failed, r.Skipped)
	if !r.Counted {
		text += "?"
	}
	return strings.Join(slices.Concat([]string{text}, r.Names(testresult.Failed, 100), r.Problems), "; ")
}

// describeFully adds the retries and the replays.
func describeFully(r testresult.Result) string {
	text := describe(r)
	if r.Retried {
		text += "; retried " + strings.Join(r.Names(testresult.Flaky, 100), ",")
	}
	for _, replay := range r.Replays {
		text += "; replayed " + replay.What
	}
	return strings.TrimSpace(text)
}

// commandOf has the commands of the captures that are not read by their output alone.
var commandOf = map[string]string{
	"dotnet-list": "dotnet test --list-tests", "phpunit-list": "phpunit --list-tests", "ginkgo-dry-run": "ginkgo --dry-run",
	"gradle-tty-up-to-date": "./gradlew test", "rspec-names-pass": "bundle exec rspec", "rspec-names-fail": "rspec",
}

func console(output string, argv ...string) (testresult.Result, bool) {
	c := testresult.NewConsole(argv)
	_, _ = c.Write([]byte(output))
	return c.Result()
}

// capture returns a fixture's output, and whether its runner exited with 0.
func capture(t testing.TB, name string) (output string, exitedZero bool) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "console", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	status, output, _ := strings.Cut(string(data), "\n")
	return output, status == "exit 0"
}

func captures(t testing.TB) []string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join("testdata", "console", "*.txt"))
	if len(files) == 0 {
		t.Fatal("no fixtures")
	}
	for i, file := range files {
		files[i] = strings.TrimSuffix(filepath.Base(file), ".txt")
	}
	return files
}

func TestRealRunners(t *testing.T) {
	table, err := os.ReadFile(filepath.Join("testdata", "console", "want.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{}
	for row := range strings.Lines(string(table)) {
		name, result, _ := strings.Cut(strings.TrimSpace(row), "\t")
		want[name] = result
	}
	for _, name := range captures(t) {
		output, exitedZero := capture(t, name)
		result, _ := console(output, commandOf[name])
		if got := describeFully(result); got != want[name] {
			t.Errorf("%s\t%s\nwant %s", name, got, want[name])
		}
		if !exitedZero && !result.Fails() && !result.RanNothing() {
			t.Errorf("%s: the runner failed, and its output passes", name)
		}
	}
}

func tail(output string, n int) string {
	lines := slices.Collect(strings.Lines(output))
	return strings.Join(lines[max(0, len(lines)-n):], "")
}

// A tail that still holds the runner's verdict gives that verdict, and no
// tail of a quiet passing run is a failure.
func TestTails(t *testing.T) {
	shortest := map[string]int{
		"go-fail": 1, "go-v-fail": 1, "go-build-failed": 1, "go-v-exit": 1, "go-json-fail": 1,
		"pytest-fail": 1, "pytest-q-fail": 1, "pytest-broken": 1, "pytest-tty-fail": 1, "unittest-fail": 1,
		"cargo-fail": 1, "cargo-broken": 1, "jest-fail": 4, "jest-broken": 5, "vitest-fail": 4, "vitest-unhandled": 5,
		"node-fail": 5, "maven-q-fail": 2, "maven-tty-fail": 2, "tap-bats-fail": 3,
		"gotestsum-fail": 1, "ginkgo-fail": 1, "nextest-fail": 1, "bun-fail": 2, "deno-fail": 1, "playwright-fail": 4, "mocha-fail": 10,
		"rspec-fail": 2, "phpunit-fail": 1, "ctest-fail": 3, "gradle-fail": 2, "dotnet-fail": 1, "dotnet-names-fail": 5, "pytest-stopped": 2,
	}
	for _, name := range captures(t) {
		output, _ := capture(t, name)
		for n := 1; n <= strings.Count(output, "\n"); n++ {
			result, _ := console(tail(output, n))
			if from, ok := shortest[name]; ok && n >= from && !result.Fails() {
				t.Errorf("%s | tail -n %d: the failure is lost: %s", name, n, describe(result))
			}
			if strings.HasSuffix(name, "-pass") && name != "jest-tty-pass" && result.Fails() {
				t.Errorf("%s | tail -n %d: false alarm: %s", name, n, describe(result))
			}
		}
	}
}

// Any two runs in one log add up: neither hides nor invents a failure.
func TestTwoRunsInOneLog(t *testing.T) {
	names, random := captures(t), rand.New(rand.NewPCG(1, 1))
	results, outputs := map[string]testresult.Result{}, map[string]string{}
	for _, name := range names {
		outputs[name], _ = capture(t, name)
		results[name], _ = console(outputs[name])
	}
	for _, first := range names {
		for _, second := range names {
			// What gotestsum passes on from `go test` cannot be told from a run before it.
			passesOn := strings.HasPrefix(second, "gotestsum-verbose") || strings.HasPrefix(second, "gotestsum-quiet")
			if !*allPairs && random.IntN(20) > 0 || passesOn && strings.Contains(results[first].Format, "go test") {
				continue
			}
			a, b := results[first], results[second]
			got, _ := console(outputs[first] + "\n" + outputs[second])
			// Beside a test that ran, a parent that ran nothing is counted as the runner does.
			hasIdleParent := a.RanNothing() && a.Skipped > 0 || b.RanNothing() && b.Skipped > 0
			if got.Fails() != (a.Fails() || b.Fails()) {
				t.Errorf("%s, then %s: %s", first, second, describe(got))
			} else if !got.Fails() && got.Passed != a.Passed+b.Passed && !hasIdleParent {
				t.Errorf("%s, then %s: miscounted: %s", first, second, describe(got))
			}
		}
	}
}

var allPairs = flag.Bool("all-pairs", false, "join every two captures, not one pair in twenty")

// A runner that shows its start vouches for whatever its tests print.
func TestAnyRunInsideAPassingTest(t *testing.T) {
	outers := map[string][2]string{
		"go test":    {"=== RUN   TestWrapper\n", "--- PASS: TestWrapper (0.00s)\nPASS\nok  \tm\t0.1s\n"},
		"pytest":     {"=== test session starts ===\ntest_a.py \n", ".\n=== 1 passed in 0.1s ===\n"},
		"cargo test": {"running 1 test\n", "test a ... ok\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n"},
	}
	for runner, outer := range outers {
		for _, name := range captures(t) {
			inner, _ := capture(t, name)
			if name == "pytest-exit" && runner == "pytest" || name == "pytest-terse-fail" && runner == "pytest" {
				continue // these have no summary of their own that can be told from the outer one
			}
			if strings.HasPrefix(name, "ginkgo-") && strings.HasSuffix(name, "no-match") && runner == "go test" {
				continue // a Go test that starts an empty suite has run nothing
			}
			got, _ := console(outer[0] + inner + "\n" + outer[1])
			if got.Fails() || got.RanNothing() {
				t.Errorf("%s inside %s: %s", name, runner, describe(got))
			}
		}
	}
}

func TestOddOutput(t *testing.T) {
	const nodeFile = "✔ a.test.js (40ms)\nℹ pass 1\nℹ fail 0\nℹ duration_ms 50\n"
	unittestEnd := strings.Repeat("-", 70) + "\nRan 2 tests in 0.001s\n\nOK (skipped=2)\n"
	unittestPass, _ := capture(t, "unittest-pass")
	for _, c := range []struct{ name, command, output, want string }{
		{"a tail after another runner", "sh -c a; pytest -q | tail -1", unittestPass + "1 failed in 0.1s\n", "unittest, pytest 1/1/1"},
		{"the same line from a test", "python3 -m unittest", unittestPass + "1 failed in 0.1s\n", "unittest 1/0/1"},
		{"go test | head", "", "=== RUN   TestA\n--- PASS: TestA (0.00s)\n=== RUN   TestB\n", "go test 0/0/0?; go test started, but the output ends before its summary"},
		{"a go test binary", "", "=== RUN   TestA\n--- PASS: TestA (0.00s)\nPASS\n", "go test 1/0/0"},
		{"a failing go test binary", "", "=== RUN   TestA\n--- FAIL: TestA (0.00s)\nFAIL\n", "go test 0/1/0; TestA"},
		{"coverage of a package without tests", "", "\tm/a\t\tcoverage: 0.0% of statements\n", "go test 0/0/0"},
		{"a progress bar before the summary", "", "10%\r90%\r\x1b[2K2 passed in 1.5s\r\n", "pytest 2/0/0"},
		{"a spinner before the summary", "", "⠙\x1b[1G\x1b[0KNo tests found, exiting with code 0\n", "jest 0/0/0"},
		{"a huge line", "", strings.Repeat("x", 1<<20) + "\n1 failed in 1s", "pytest 0/1/0"},
		{"pytest interrupted", "", "!!! KeyboardInterrupt !!!\n=== 1 passed in 1s ===\n", "pytest 1/0/0; pytest stopped early: KeyboardInterrupt"},
		{"unittest from Python 3.12", "", "Ran 0 tests in 0.000s\n\nNO TESTS RAN\n", "unittest 0/0/0"},
		{"more skipped subtests than tests", "", ".ss\n" + unittestEnd, "unittest 1/0/2"},
		{"the same with -v", "", "test_a (m.A.test_a) ... ok\n" + unittestEnd, "unittest 1/0/2"},
		{"dots that a skipped module prints", "", "...\nss\n" + unittestEnd, "unittest 0/0/2"},
		{"a node filter", "node --test --test-name-pattern=x", nodeFile, "node --test 0/0/0"},
		{"a node script of bare assertions", "node --test", nodeFile, "node --test 1/0/0"},
		{"a filter that reads like a subcommand", "vitest run list", " Test Files  1 passed (1)\n      Tests  2 passed (2)\n   Duration  1s (tests 1ms)\n", "vitest 2/0/0"},
		{"TAP without numbers", "", "1..2\nok\nnot ok - b\n", "tap 1/1/0; b"},
		{"TAP, then a script's own ok", "", "1..1\nok 1\nok done\n", "tap 1/0/0"},
		{"TAP that stops", "", "TAP version 13\nok 1\n", "tap 1/0/0; the TAP output ends before its plan"},
		{"a Jest display that is erased", "", "Test Suites: 0 of 1 total\nTests: 1 passed, 1 total\nTime: 1 s\n\x1b[1A\nTest Suites: 1 passed, 1 total\nTests: 2 passed, 2 total\n", "jest 2/0/0"},
	} {
		if got, _ := console(c.output, c.command); describe(got) != c.want {
			t.Errorf("%s: got %s, want %s", c.name, describe(got), c.want)
		}
	}
}

func TestUnknownOutputHasNoResult(t *testing.T) {
	for _, output := range []string{
		"", "ok\n", "OK\n", "PASS\n", "ok 200\n", "1..5\n", "checking\nFAIL\nretrying\n", "FAILED to connect, retrying\n",
		"3 files copied in 0.2s\n", "0 errors in 1s\n", "Tests: all good\n", "error: none\n", "Ran 3 tests in total\n",
		"not ok to delete this\n", `{"Action":"fail"}` + "\n", "[INFO] BUILD SUCCESS\n", "# fail 3\n", "running 3 tests\nall good\n",
		"  1 failed\n", "  3 skipped\n", "checked\nall\n  2 failing\n", " 1 fail\n", "DONE\n", "DONE 3 files in 1s\n", "FAIL! try again\n",
		"Failed to connect\n", "  Failed login [retrying]\n", "3 examples\n", "ok | fine\n", "> Task :build\nBUILD SUCCESSFUL in 1s\n",
		"PHPUnit 9.6.7 by Sebastian Bergmann and contributors.\n", "bun test validates it\n", "Running 3 jobs using 2 workers\n",
		"running 3 tests from the list\n", "Running 3 tests using 2 workers\nall good\n", "bun test v9.0\nRan 3 tests across 1 file.\n",
		"Starting 3 jobs across 2 hosts\n", "db-1  | FAIL: no such table\ndb-1  | retrying\n", "// FAILED in review\n",
	} {
		if result, known := console(output); known {
			t.Errorf("%q is read as %s", output, describe(result))
		}
	}
}

// Each file in testdata/names is the stored form of the capture of that name.
func TestNames(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join("testdata", "names", "*.txt"))
	if len(files) == 0 {
		t.Fatal("no fixtures")
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".txt")
		output, _ := capture(t, name)
		result, _ := console(output, commandOf[name])
		got := result.TakeOutcomes(nil).Bytes()
		if *update {
			if err := os.WriteFile(file, got, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		want, _ := os.ReadFile(file)
		if diff := cmp.Diff(string(want), string(got)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

var update = flag.Bool("update", false, "rewrite the files in testdata/names")

func TestChunksAndLineEndsChangeNothing(t *testing.T) {
	names := captures(t)
	rapid.Check(t, func(rt *rapid.T) {
		output, _ := capture(t, rapid.SampledFrom(names).Draw(rt, "capture"))
		want, _ := console(output)
		end := rapid.SampledFrom([]string{"\n", "\r\n", "\x1b[0m\n"}).Draw(rt, "line end")
		c := testresult.NewConsole(nil)
		for chunk := range slices.Chunk([]byte(strings.ReplaceAll(output, "\n", end)), rapid.IntRange(1, 200).Draw(rt, "size")) {
			_, _ = c.Write(chunk)
		}
		got, _ := c.Result()
		if diff := cmp.Diff(describe(want)+string(new(want).TakeOutcomes(nil).Bytes()), describe(got)+string(new(got).TakeOutcomes(nil).Bytes())); diff != "" {
			rt.Fatal(diff)
		}
	})
}

func FuzzConsole(f *testing.F) {
	for _, name := range captures(f) {
		output, _ := capture(f, name)
		f.Add(output)
	}
	f.Fuzz(func(t *testing.T, output string) {
		result, _ := console(output)
		checkSane(t, result)
	})
}

func BenchmarkConsole(b *testing.B) {
	for name, output := range map[string]string{
		"log":   strings.Repeat("2026-01-02 15:04:05 INFO request handled path=/api/items status=200 took=3ms\n", 20_000),
		"short": strings.Repeat("word 1\n", 200_000),
		"go":    manyTests(20_000),
		"jest":  "PASS a.test.js\n  group\n" + strings.Repeat("    ✓ does what it should do (2 ms)\n", 40_000),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(output)))
			for b.Loop() {
				console(output)
			}
		})
	}
}
