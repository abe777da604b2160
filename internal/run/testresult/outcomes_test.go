package testresult_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/claimpin/claimpin/internal/run/testresult"
)

func names(tests []testresult.Test) string {
	var all []string
	for _, test := range tests {
		all = append(all, test.Name)
	}
	return strings.Join(all, ",")
}

const storedTests = `tests 1 complete
!package example.com/m/broken did not build
=cart.test.js > 
pcart > adds
pcart > adds (twice)
scart > adds/removes
=example.com/m/cart.
pTestAdd
fTestAdd/empty	a_test.go:6: wrong
pTestAdd/empty#01
pTestAddAll
=shop.CartTest::
ptestAdds with data set "a.b" (1)
=test_add.Sums.
ptest_sub (i=1)
=tests/test_add.py::
pTestCart::test_total[1 2]
rtest_other
`

func stored(t testing.TB) *testresult.Outcomes {
	t.Helper()
	outcomes, err := testresult.ParseOutcomes([]byte(storedTests))
	if err != nil {
		t.Fatal(err)
	}
	return outcomes
}

func TestMatch(t *testing.T) {
	const add = "example.com/m/cart.TestAdd"
	const empty = add + "/empty," + add + "/empty#01"
	for pattern, want := range map[string]string{
		add:                    add + "," + empty,
		"TestAdd":              add + "," + empty,
		"cart.TestAdd":         add + "," + empty,
		"TestAdd/empty":        empty,
		"empty":                empty,
		"TestAdd*":             add + "," + empty + "," + add + "All",
		"m/*All":               add + "All",
		"adds":                 "cart.test.js > cart > adds",
		"cart › adds":          "cart.test.js > cart > adds",
		"cart":                 "cart.test.js > cart > adds,cart.test.js > cart > adds (twice),cart.test.js > cart > adds/removes",
		"testAdds":             `shop.CartTest::testAdds with data set "a.b" (1)`,
		"test_sub":             "test_add.Sums.test_sub (i=1)",
		"TestCart::test_total": "tests/test_add.py::TestCart::test_total[1 2]",
		"test_add.py::*":       "tests/test_add.py::TestCart::test_total[1 2],tests/test_add.py::test_other",
		// Neither a part of a word nor a suite is a test.
		"Add": "", "art.TestAdd": "", "TestAd": "", "test_add": "", "tests": "", "example.com/m": "", "cart.test.js": "", "": "",
	} {
		if got := names(stored(t).Match(pattern)); got != want {
			t.Errorf("%q matches %s, want %s", pattern, got, want)
		}
	}
}

func TestTheIndexFindsWhatAScanDoes(t *testing.T) {
	outcomes := stored(t)
	all := slices.Collect(outcomes.All())
	rapid.Check(t, func(rt *rapid.T) {
		name := rapid.SampledFrom(all).Draw(rt, "test").Name
		from := rapid.IntRange(0, len(name)).Draw(rt, "from")
		pattern := name[from:rapid.SampledFrom([]int{len(name), (from + len(name)) / 2}).Draw(rt, "to")]
		want := slices.DeleteFunc(slices.Clone(all), func(test testresult.Test) bool { return !test.Matches(pattern) })
		if got := names(outcomes.Match(pattern)); got != names(want) {
			rt.Fatalf("%q: got %s, want %s", pattern, got, names(want))
		}
	})
}

const maxTests = 600_000

// manyTests is the output of `go test -v` for a thousand tests in each package.
func manyTests(n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, "=== RUN   TestCase%d\n--- PASS: TestCase%d (0.00s)\n", i, i)
		if i%1000 == 999 {
			fmt.Fprintf(&out, "PASS\nok  \texample.com/shop/internal/p%d\t0.1s\n", i/1000)
		}
	}
	return out.String()
}

func TestAListThatIsFullSaysSoAndStillTakesFailures(t *testing.T) {
	result, _ := console(manyTests(maxTests+1000) + "=== RUN   TestLast\n--- FAIL: TestLast (0.00s)\nFAIL\nFAIL\tz\t0.1s\n")
	outcomes := result.TakeOutcomes(nil)
	last, _ := outcomes.Find("z.TestLast")
	if outcomes.Complete() || outcomes.Len() != maxTests+1 || last.Outcome != testresult.Failed || result.Passed != maxTests+1000 {
		t.Errorf("complete: %v, %d names, %d passed, last %v", outcomes.Complete(), outcomes.Len(), result.Passed, last)
	}
}

// Go prints the results of subtests only after that of their parent.
func TestEverySubtestOfALargeTableCounts(t *testing.T) {
	const rows = 110_000
	var starts, ends strings.Builder
	for i := range rows {
		fmt.Fprintf(&starts, "=== RUN   TestTable/%d\n", i)
		fmt.Fprintf(&ends, "    --- PASS: TestTable/%d (0.00s)\n", i)
	}
	result, _ := console("=== RUN   TestTable\n" + starts.String() + "=== RUN   TestTable/last\n" +
		"--- PASS: TestTable (0.00s)\n" + ends.String() + "    --- SKIP: TestTable/last (0.00s)\nPASS\nok  \tm\t0.1s\n")
	outcomes := result.TakeOutcomes(nil)
	last, _ := outcomes.Find("m.TestTable/last")
	if !outcomes.Complete() || outcomes.Len() != rows+2 || last.Outcome != testresult.Skipped {
		t.Errorf("complete: %v, %d names, last %v", outcomes.Complete(), outcomes.Len(), last)
	}
}

func FuzzParseOutcomes(f *testing.F) {
	f.Add(storedTests, "cart*a")
	f.Fuzz(func(t *testing.T, text, pattern string) {
		outcomes, err := testresult.ParseOutcomes([]byte(text))
		if err != nil {
			return
		}
		for _, test := range outcomes.Match(pattern) {
			if test.Outcome == 0 {
				t.Errorf("%q has no outcome", test.Name)
			}
		}
	})
}

// BenchmarkOutcomes is what `verify` does for a hundred claims on 200,000 tests.
func BenchmarkOutcomes(b *testing.B) {
	result, _ := console(manyTests(200_000))
	data := result.TakeOutcomes(nil).Bytes()
	for b.Loop() {
		outcomes, _ := testresult.ParseOutcomes(data)
		for i := range 100 {
			if len(outcomes.Match(fmt.Sprint("TestCase", i*1999))) != 1 {
				b.Fatal("no match")
			}
		}
	}
}

func TestOddNames(t *testing.T) {
	const (
		goEnd       = "PASS\nok  \tm\t0.1s\n"
		pytestStart = "=== test session starts ===\n"
	)
	for _, c := range []struct{ name, output, want string }{
		{
			"a Go subtest that ends in dashes",
			"=== RUN   TestA\n=== RUN   TestA/x\n=== RUN   TestA/---\n--- PASS: TestA (0.00s)\n    --- PASS: TestA/x (0.00s)\n    --- SKIP: TestA/--- (0.00s)\n" + goEnd,
			"=m. pTestA sTestA/--- pTestA/x",
		},
		{
			"Go tests that start after output without a line end",
			"setting up=== RUN   TestA\n--- PASS: TestA (0.00s)\n=== RUN   TestB\n..=== RUN   TestB/x\n--- PASS: TestB (0.00s)\n    --- SKIP: TestB/x (0.00s)\n" + goEnd,
			"=m. pTestA sTestB sTestB/x",
		},
		{
			"another Go run behind a prefix",
			"=== RUN   TestA\ninner: === RUN   TestB\ninner: --- SKIP: TestB (0.00s)\n--- PASS: TestA (0.00s)\n" + goEnd,
			"=m. pTestA",
		},
		{
			"a file that pytest skips, and skipped subtests",
			pytestStart + "collecting ... collected 2 items / 1 skipped\n" +
				"a.py::test_a[1] SUBSKIPPED(i=0) (no)     [ 50%]\na.py::test_a[1] PASSED [ 50%]\n" +
				"a.py::test_b SUBPASSED[x y]   [100%]\na.py::test_b SUBSKIPPED[z] (no) [100%]\na.py::test_b PASSED [100%]\n" +
				"=== 2 passed, 3 skipped, 1 subtests passed in 0.1s ===\n",
			"=a.py:: stest_a[1] stest_a[1] (i=0) ptest_b stest_b [z]",
		},
		{
			"the same with workers",
			pytestStart + "2 workers [2 items]\n[gw0] [ 50%] SUBSKIPPED(i='0') a.py::test_a\n[gw1] [100%] PASSED a.py::test_b\n" +
				"[gw0] [100%] PASSED a.py::test_a\n=== 2 passed, 2 skipped in 0.1s ===\n",
			"=a.py:: stest_a stest_a (i='0') ptest_b",
		},
		{
			"a test that pytest calls passed, though a subtest failed",
			pytestStart + "a.py::T::test_a SUBFAILED(i=1) [100%]\na.py::T::test_a PASSED [100%]\n=== short test summary info ===\n" +
				"SUBFAILED(i=1) a.py::T::test_a - wrong\n=== 1 failed, 1 passed in 0.1s ===\n",
			"=a.py:: fT::test_a\twrong",
		},
		{
			"a file that Jest skips, and a group that ends in a brace",
			"PASS ./a.test.js\n  first\n    ✓ one\n  GET /users/{id}\n    ✓ two\n" +
				"Test Suites: 1 skipped, 1 passed, 1 of 2 total\nTests:       1 skipped, 2 passed, 3 total\n",
			"=a.test.js >  pGET /users/{id} > two pfirst > one",
		},
		{
			"cargo test --nocapture",
			"running 2 tests\ntest a ... hi\nok\ntest b ... \nFAILED\nfailures:\n    b\ntest result: FAILED. 1 passed; 1 failed; 0 ignored\n",
			"pa fb",
		},
		{
			"a test that Vitest skips with a note",
			" ↓ a.test.js > adds 1ms [why]\n Test Files  1 passed (1)\n      Tests  1 skipped (1)\n   Duration  1s (tests 1ms)\n",
			"=a.test.js >  sadds",
		},
		{
			"Mocha's groups, beside an object that a test prints",
			"  first\n{\n  a: [ 1 ],\n  b: { c: [Object] }\n}\n    ✔ one\n  GET /users/{id}\n    ✔ two\n  2 passing (1ms)\n",
			"pGET /users/{id} > two pfirst > one",
		},
	} {
		result, _ := console(c.output)
		got := strings.ReplaceAll(string(result.TakeOutcomes(nil).Bytes()), "\n", " ")
		if want := "tests 1 complete " + c.want + " "; got != want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, want)
		}
	}
}

func TestTheReportOfADryRunShowsNoTest(t *testing.T) {
	result, _ := testresult.ParseReport(strings.NewReader(`<testsuite><testcase name="adds"/></testsuite>`))
	printed, _ := console("", "mocha --dry-run --reporter xunit --reporter-option output=report.xml")
	result.AddConsole(printed)
	if !result.RanNothing() || result.TakeOutcomes(nil).Len() > 0 {
		t.Errorf("got %s", describe(result))
	}
}
