package testresult_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/internal/run/testresult"
)

// listed gives the stored form on one line, without its first.
func listed(r testresult.Result) string {
	_, tests, _ := strings.Cut(string(r.TakeOutcomes(nil).Bytes()), "\n")
	return strings.ReplaceAll(strings.TrimSuffix(tests, "\n"), "\n", "|")
}

func TestNamesInReports(t *testing.T) {
	for _, c := range []struct{ name, report, want string }{
		{"pytest", `<testsuite name="pytest"><testcase classname="tests.test_a.TestB" name="test_c[1.5]"><failure message="wrong&#10;more"/></testcase></testsuite>`,
			"=tests/test_a.py::|fTestB::test_c[1.5]\twrong"},
		{"pytest reruns", `<testsuite name="pytest"><testcase classname="t" name="a"/><testcase classname="t" name="a"/><testcase classname="t" name="b"/><testcase classname="t" name="b"><failure/></testcase></testsuite>`,
			"=t.py::|ra|fb"},
		{"pytest cannot collect", `<testsuite name="pytest"><testcase classname="" name="tests.test_a"><error message="collection failure"/></testcase></testsuite>`,
			"!tests/test_a.py could not be collected"},
		{"pytest stopped", `<testsuite name="pytest"><testcase classname="t" name="a" time="0.1"/><testcase time="0.000"/></testsuite>`,
			"!a test case has no name, as pytest writes it when it is stopped part way|=t.py::|pa"},
		{"gotestsum", `<testsuite name="m/a"><testcase classname="m/a" name="TestA/x"><skipped/></testcase><testcase classname="m/a" name="TestA"/></testsuite>`,
			"=m/a.|sTestA|sTestA/x"},
		{"Surefire", `<testsuite name="a.B"><testcase classname="a.B" name="c"><flakyFailure/></testcase></testsuite>`, "=a.B.|rc"},
		{"Playwright", `<testsuite name="a.spec.js"><testcase classname="a.spec.js" name="g › t"/></testsuite>`, "=a.spec.js > |pg > t"},
		{"Bun", `<testsuite name="a.test.js"><testsuite name="g"><testsuite name="h"><testcase classname="h &gt; g" name="t" file="a.test.js"/></testsuite></testsuite></testsuite>`,
			"=a.test.js > |pg > h > t"},
		{"node", `<testsuites><testsuite name="g"><testcase classname="test" name="t"/></testsuite></testsuites>`, "pg > t"},
		{"TRX", `<TestRun><UnitTestResult testId="1" testName="Adds" outcome="Passed"/><UnitTestResult testId="2" testName="Adds" outcome="Failed"/>
<UnitTest id="1"><TestMethod className="Shop.A, Shop"/></UnitTest><UnitTest id="2"><TestMethod className="Shop.B"/></UnitTest></TestRun>`, "=Shop.A.|pAdds|=Shop.B.|fAdds"},
		{"CTRF", `{"results":{"tests":[{"name":"t","status":"passed","flaky":true,"suite":["g","h"],"filePath":"a.js"},{"name":"u","status":"failed","suite":7,"message":"wrong"}]}}`,
			"fu\twrong|=a.js > |rg > h > t"},
		{"tape", "TAP version 13\n# adds\nok 1 should be equal\n# subtracts\nnot ok 2 should be equal\n1..2\n", "padds > should be equal|fsubtracts > should be equal"},
	} {
		got, err := testresult.ParseReport(strings.NewReader(c.report))
		if err != nil || listed(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, listed(got), err, c.want)
		}
	}
}

// These shapes are written from the tools' manuals, and not captured.
func TestWrittenConsoles(t *testing.T) {
	for _, c := range []struct{ name, command, output, want string }{
		{"Surefire reruns", "", "[INFO] Results:\n[WARNING] Flakes: \n[WARNING] a.B.c\n[ERROR]   Run 1: B.c:1\n[INFO]   Run 2: PASS\n[WARNING] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, Flakes: 1\n",
			"maven 1/0/0; retried a.B.c"},
		{".NET's terminal logger", "", "Test summary: total: 3, failed: 1, succeeded: 2, skipped: 0, duration: 1.2s\n", "dotnet test 2/1/0"},
		{"Microsoft.Testing.Platform", "", "Test run summary: Passed!\n  total: 2\n  failed: 0\n  succeeded: 1\n  skipped: 1\n  duration: 1s\n", "dotnet test 1/0/1"},
		{"a flaky Bazel target", "", "//a:x   (cached) PASSED in 0.1s\n//a:y   FLAKY, failed in 1 out of 2 in 0.2s\n\nExecuted 1 out of 2 tests: 2 tests pass.\n",
			"bazel 2/0/0; retried //a:y; replayed //a:x (cached)"},
		{"the tail of Bazel", "", "Executed 0 out of 2 tests: 2 tests pass.\n", "bazel 0/0/0?; replayed Executed 0 out of 2 tests: 2 tests pass"},
		{"old Gradle", "gradle test", ":compileTestJava UP-TO-DATE\n:test UP-TO-DATE\nBUILD SUCCESSFUL in 1s\n", "0/0/0?; replayed :test UP-TO-DATE"},
		{"one of two Gradle tasks", "", "> Task :a:test\n> Task :b:integrationTest FROM-CACHE\nBUILD SUCCESSFUL in 1s\n", "gradle 0/0/0?; replayed :b:integrationTest FROM-CACHE"},
		{"a Gradle task without actions", "gradle test --rerun-tasks", "> Task :a:test\n> Task :test UP-TO-DATE\nBUILD SUCCESSFUL in 1s\n", "gradle 0/0/0?"},
		{"an Android module without tests", "", "> Task :a:testDebugUnitTest NO-SOURCE\n> Task :a:test UP-TO-DATE\n> Task :b:testDebugUnitTest\n> Task :b:checkstyleTest UP-TO-DATE\nBUILD SUCCESSFUL in 1s\n", "gradle 0/0/0?"},
		{"a cached build before a test", "turbo run test", "web:build: cache hit, replaying logs 01\nweb:test: cache miss, executing 02\nweb:test:   1 passing (1ms)\n", "mocha 1/0/0"},
		{"a tail behind a prefix", "pnpm -r test | tail -2", "packages/web test:   1 passing (1ms)\npackages/web test:   1 failing\n", "mocha 1/1/0"},
		{"jest --listTests", "npx jest --listTests | wc -l", "2\n", "jest 0/0/0"},
		{"npm's echo of it", "npm test", "> jest --listTests\n/src/a.test.js\n", "jest 0/0/0"},
		{"a binary that is compiled and then run", "go test -c -o t && ./t", "PASS\n", "0/0/0?"},
		{"a list and then a run", "go test -list . && go test", "TestA\nok  \tm\t0.1s\nPASS\nok  \tm\t0.1s\n", "go test 0/0/0?"},
		{"another command's -v", "go build -v && go test ./...", "ok  \tm\t0.1s\n", "go test 0/0/0?"},
		{"gotestsum with skipped subtests", "", "✓  a (1ms)\n=== Skipped\n=== SKIP: a TestA/x (0.00s)\nDONE 2 tests, 1 skipped in 0.1s\n", "gotestsum 0/0/2"},
		{"unittest cannot import", "", unittestError("test_a (unittest.loader._FailedTest.test_a)"), "unittest 0/1/0; test_a could not be imported"},
		{"unittest cannot set up", "", unittestError("setUpClass (m.T)"), "unittest 0/1/0; m.T.setUpClass failed"},
	} {
		if got, _ := console(c.output, c.command); describeFully(got) != c.want {
			t.Errorf("%s: got %s, want %s", c.name, describeFully(got), c.want)
		}
	}
}

func TestAReportOfRerunsWithoutItsConsole(t *testing.T) {
	const report = `<testsuite name="m"><testcase classname="m" name="TestA"><failure/></testcase><testcase classname="m" name="TestA"/>%s</testsuite>`
	for more, want := range map[string]string{
		"": "junit 1/0/0; retried m.TestA",
		`<testcase classname="m" name="TestB"><failure/></testcase>`: "junit 1/1/0; m.TestB; retried m.TestA",
	} {
		got, _ := testresult.ParseReport(strings.NewReader(fmt.Sprintf(report, more)))
		printed, _ := console("", "gotestsum --rerun-fails --junitfile r.xml >/dev/null")
		got.AddConsole(printed)
		if describeFully(got) != want {
			t.Errorf("got %s, want %s", describeFully(got), want)
		}
	}
}

func unittestError(title string) string {
	return strings.Repeat("=", 70) + "\nERROR: " + title + "\n" + strings.Repeat("-", 70) + "\nRan 1 test in 0.1s\nFAILED (errors=1)\n"
}

func TestUnittestNamesAmongOtherOutput(t *testing.T) {
	got, _ := console("test_a (m.T.test_a)\nAdds. ... ok\ntest_b (m.T.test_b) ... noise\nok\ntest_c (m.T.test_c) ... ok\nskipped 'why'\n" +
		"test_d (m.T) ... expected failure\n" + strings.Repeat("-", 70) + "\nRan 4 tests in 0.1s\nOK (skipped=1, expected failures=1)\n")
	if want := "=m.T.|ptest_a|ptest_b|stest_c|stest_d"; listed(got) != want {
		t.Errorf("got %s, want %s", listed(got), want)
	}
}

// Lines that lack a piece, as when two programs write at once, upset no reader.
func TestDamagedLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range captures(t) {
		output, _ := capture(t, name)
		for range *damageRounds {
			var damaged strings.Builder
			for line := range strings.Lines(output) {
				if random.IntN(4) == 0 {
					from := random.IntN(len(line))
					to := []int{len(line) - 1, from + random.IntN(len(line)-from)}[random.IntN(2)]
					line = line[:from] + line[to:]
				}
				damaged.WriteString(line)
			}
			result, _ := console(damaged.String(), commandOf[name])
			checkSane(t, result)
		}
	}
}

var damageRounds = flag.Int("damage-rounds", 10, "how often to damage each capture")

// Two tasks print side by side, so that their lines alternate.
func TestAnyRunBehindAPrefix(t *testing.T) {
	other, _ := capture(t, "go-v-pass")
	for _, name := range captures(t) {
		output, _ := capture(t, name)
		tool, _, _ := strings.Cut(name, "-")
		if strings.Contains(name, "-tty-") || tool == "pnpm" || tool == "turbo" || tool == "nx" {
			continue
		}
		alone, _ := console(output)
		for _, prefix := range [][2]string{{"apps/a test: ", "apps/b test: "}, {"a:test: ", "b:test: "}, {"a-1  | ", "b-1  | "}} {
			var mixed strings.Builder
			a, b := strings.Split(output, "\n"), strings.Split(other, "\n")
			for i := range max(len(a), len(b)) {
				for task, lines := range [][]string{a, b} {
					if i < len(lines) {
						mixed.WriteString(prefix[task] + lines[i] + "\n")
					}
				}
			}
			got, _ := console(mixed.String())
			if got.Fails() != alone.Fails() || got.Passed != alone.Passed+2 && !alone.RanNothing() {
				t.Errorf("%s behind %q: %s", name, prefix[0], describe(got))
			}
		}
	}
}
