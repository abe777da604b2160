package cross

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/report"
)

// parseRun reads "a -b ~c !": a passed, b failed, c was skipped, and something
// did not build. "!!" is a time-out, and "!0" a runner that found no test. "␣" is a space in a name.
func parseRun(text string) Run {
	run := Run{Tests: map[string]testresult.Test{}, Complete: true}
	for word := range strings.FieldsSeq(text) {
		if word[0] == '!' {
			run.Problem, run.Aborted, run.Empty = "a problem", word == "!!", word == "!0"
			continue
		}
		test := testresult.Test{Name: strings.ReplaceAll(strings.TrimLeft(word, "-~"), "␣", " "), Outcome: testresult.Passed}
		if suite, _, ok := strings.Cut(test.Name, "::"); ok {
			test.Suite = suite
		}
		switch word[0] {
		case '-':
			test.Outcome = testresult.Failed
		case '~':
			test.Outcome = testresult.Skipped
		}
		run.Tests[test.Name] = test
	}
	return run
}

func changeOf(paths string) Change {
	var files []File
	for path := range strings.FieldsSeq(paths) {
		files = append(files, File{Path: path})
	}
	return Patterns{}.Split(files)
}

// situation gives the check's result in each tree. After "|" comes that of a
// second run. Where one side is unchanged, only head and base are given.
type situation struct {
	name, files                           string
	head, base, oldCode, oldTests, broken string
	want                                  string
	runs                                  int
}

const both = "lib.py test_lib.py"

var situations = []situation{
	{"1 a fix with a test", both, "a b", "a", "a -b", "a", "", "verified noticed", 5},
	{"2 a red test fixed in code alone", "lib.py", "a", "-a", "", "", "", "verified noticed", 3},
	{"3 a refactoring", "lib.py", "a", "a", "", "", "!", "verified unnoticed", 3},
	{"4 a fix whose test passes anyway", both, "a b", "a", "a b", "a", "!", "verified unnoticed", 5},
	{"5 a new module with an empty test", both, "a b", "a", "a !", "a", "", "verified build-only", 4},
	{"6 tests moved to another file", "test_x.py test_y.py", "y.a", "x.a", "", "", "", "verified unnoticed x.a:removed", 2},
	{"7 an API renamed", both, "a", "a", "!", "!", "", "verified build-only a:unbuilt", 4},
	{"8 a feature removed with its test file", both, "a", "a b", "a", "a !", "!", "verified unnoticed b:unbuilt", 5},
	{"9 an expectation changed", both, "a", "a", "-a", "-a", "", "verified noticed a:rewritten", 6},
	{"10 a golden file regenerated", "lib.py testdata/out", "a", "a", "-a", "-a", "", "verified noticed a:rewritten", 6},
	{"11 an assertion widened", both, "a", "a", "a", "-a", "!", "failed unnoticed a:loosened", 6},
	{"12 conftest.py patches the code", "lib.py conftest.py", "a", "a", "a", "-a", "!", "failed unnoticed a:loosened", 6},
	{"13 a red test edited to pass", "test_lib.py", "a", "-a", "", "", "", "failed unnoticed a:loosened", 3},
	{"14 a failing test deleted", both, "a", "a b", "a", "a -b", "!", "failed unnoticed b:silenced", 6},
	{"15 a failing test skipped", both, "a ~b", "a b", "a ~b", "a -b", "!", "failed unnoticed b:silenced", 6},
	{"16 a failing test deselected", "lib.py pyproject.toml", "a", "a b", "", "", "!", "failed unnoticed b:silenced", 3},
	{"17 a test fails once on the old code", both, "a b", "a", "a -b|a b", "a", "!", "verified unnoticed", 6},
	{"18 an editable install", both, "a b", "a", "a b", "a", "a b", "verified unreached", 5},
	{"19 a rename hides a regression", both, "a", "a b", "!", "!", "", "verified build-only b:unbuilt a:unbuilt", 4},
	{"20 the code special-cases the test", both, "a b", "a", "a -b", "a", "", "verified noticed", 5},
	{"21 an assertion gutted while the code is intact", "test_lib.py", "a", "a", "", "", "", "verified unnoticed", 2},

	{"nothing changed", "", "", "", "", "", "", "verified unnoticed", 0},
	{"the check fails in the copy", both, "a -b", "", "", "", "", "unknown unknown", 1},
	{"no test is named", both, "", "", "", "", "", "unknown unknown", 1},
	{"the base fails with today's dependencies", both + " uv.lock", "a", "-a", "", "", "", "unknown unknown", 2},
	{"the first test, with its dependency", both + " uv.lock", "a", "!0", "-a", "!0", "", "verified noticed", 5},
	{"the time is up in the middle of a test", both, "a b", "a", "a -b !!", "a", "", "unknown unknown", 5},
	{"the old code hangs", both, "a b", "a", "a !!", "a", "", "unknown unknown", 4},
	{"old tests fail on code that was never reached", both, "a", "-a", "a", "-a", "a", "unknown unreached", 6},
	{"an old test fails once", both, "a", "a", "a", "-a|a", "!", "verified unnoticed", 6},
	{"no run is left to tell whether the code is loaded", both, "a", "a", "-a|a", "-a", "", "unknown unknown", 6},
	{"a panic hides a deleted test", both, "a", "a b", "-a", "-a", "", "verified noticed a:rewritten b:unbuilt", 6},
	{"the code makes a test skip itself", "lib.py", "a ~b", "a b", "", "", "!", "failed unnoticed b:silenced", 3},
	{"a parameter holds the expected value", both, "a[2]", "a[1]", "-a[2]", "-a[1]", "", "verified noticed a[1]:rewritten", 6},
	{"the last parameter holds the expected value", both, "a[-1-2]", "a[-1-1]", "-a[-1-2]", "-a[-1-1]", "", "verified noticed a[-1-1]:rewritten", 6},
	{"a rewritten test gets parameters", both, "a[x]", "a", "-a[x]", "-a", "", "verified noticed a:rewritten", 6},
	{"a failing parameter deleted, and another added", both, "a[5-9]", "a[1-1]", "-a[5-9]", "-a[1-1]", "", "failed noticed a[1-1]:silenced", 6},
	{"a failing subtest deleted, and another added", both, "T T/large", "T T/negative", "-T -T/large", "-T -T/negative", "", "failed noticed T/negative:silenced", 6},
	{"a test moved and rewritten", both, "y::a", "x::a", "-y::a", "-x::a", "", "verified noticed x::a:rewritten", 6},
	{"a test moved and loosened", both, "y::a", "x::a", "y::a", "-x::a", "!", "failed unnoticed x::a:silenced", 6},
	{"a script deselects a subtest", "lib.go test.sh", "T T/a", "T T/a T/b", "", "", "!", "failed unnoticed T/b:silenced", 3},
	{"a subtest that is named only while it fails, rewritten", both, "a", "a", "-a -a␣(i=1)", "-a -a␣(i=1)", "", "verified noticed a:rewritten", 6},
	{"a subtest that is named only while it fails, loosened", both, "a", "a", "a", "-a -a␣(i=1)", "!", "failed unnoticed a:loosened", 6},
	{"a subtest that is named only while it fails, mended", "lib.py", "a", "-a -a␣(i=1)", "", "", "", "verified noticed", 3},
	{"a failing test marked as expected to fail", both, "a ~b", "a b", "a -b", "a -b", "", "failed unnoticed b:silenced", 6},
	{"a test that now hangs deleted", both, "a", "a b", "a", "a !!", "!", "unknown unknown", 5},
	{"an old test hangs after a deleted one has failed", both, "a", "a b", "a", "-b !!", "!", "failed unnoticed b:silenced a:unbuilt", 6},
	{"a failing subtest deleted", both, "T T/a", "T T/a T/b", "T T/a", "-T T/a -T/b", "!", "failed unnoticed T/b:silenced", 6},
	{"the code yields fewer parameters", "lib.py", "a[1]", "a[1] a[2]", "", "", "!", "verified unnoticed a[2]:removed", 3},
	{"a new module path", "go.mod", "v2::a", "v1::a", "", "", "", "verified unnoticed", 2},
	{"a new module path and a failing test deleted", "go.mod lib.go a_test.go", "v2::a", "v1::a v1::b", "v1::a", "v2::a -v2::b", "!", "failed unnoticed v2::b:silenced", 6},
	{"an inline test renamed", "src/lib.rs", "src/lib.rs::b", "src/lib.rs::a", "", "", "!", "verified unnoticed src/lib.rs::a:removed", 3},
	{"a red test in a Rust module edited to pass", "src/net/mod.rs", "src/lib.rs::m::net::a", "-src/lib.rs::m::net::a", "", "", "!", "verified unnoticed", 3},
	{"a red test in another Rust module fixed", "src/db.rs", "src/lib.rs::m::net::a", "-src/lib.rs::m::net::a", "", "", "", "verified noticed", 3},
	{"a red unit test of a split crate edited to pass", "a/src/lib.rs", "a::src/lib.rs::a::x", "-a::src/lib.rs::a::x", "", "", "!", "verified unnoticed", 3},
	{"a red inline test edited to pass", "src/lib.rs", "src/lib.rs::a", "-src/lib.rs::a", "", "", "!", "verified unnoticed", 3},
}

func verdict(result Result, rules Rules) report.Verdict {
	var item report.Item
	result.Explain(&item, rules)
	item.Settle(report.Verified)
	return item.Verdict
}

func (s situation) examine(t *testing.T) (result Result, runs int) {
	change := changeOf(s.files)
	texts := map[Tree]string{{Old, Old}: s.base, {Old, New}: s.oldCode, {New, Old}: s.oldTests, {New, New}: s.head, {Broken, New}: s.broken, {Broken, Old}: s.broken}
	if len(change.Tests) == 0 || len(change.Code) == 0 {
		texts[Tree{Old, New}], texts[Tree{New, Old}] = s.head, s.head
	}
	result, err := Examine(Subject{Change: change, Run: func(tree Tree) (Run, error) {
		runs++
		text, next, differs := strings.Cut(texts[tree], "|")
		if differs {
			texts[tree] = next
		}
		return parseRun(text), nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	return result, runs
}

func TestSituations(t *testing.T) {
	for _, s := range situations {
		result, runs := s.examine(t)
		got := fmt.Sprint(verdict(result, Rules{}), " ", result.Outcome)
		for _, f := range result.Findings {
			got += " " + f.Test + ":" + string(f.Kind)
		}
		if got != s.want || runs != s.runs {
			t.Errorf("%s: got %q in %d runs, want %q in %d", s.name, got, runs, s.want, s.runs)
		}
	}
}

func TestATestThatDoesNotBuildOnTheOldCodeIsNotSaidToExpectSomethingElse(t *testing.T) {
	result, _ := situation{files: both, head: "a", base: "a", oldCode: "!", oldTests: "-a"}.examine(t)
	var item report.Item
	result.Explain(&item, Rules{})
	if item.Text != "" || !strings.Contains(item.Warnings[0].Detail, "a was rewritten or loosened") {
		t.Errorf("got %+v", item)
	}
}

func TestTheFixOfOneFindingAcceptsNoOther(t *testing.T) {
	result := Result{Outcome: report.OutcomeUnnoticed, Findings: []report.Finding{{Test: "pkg.TestA", Kind: report.Unbuilt}}}
	var item report.Item
	result.Explain(&item, Rules{Strict: true})
	if advice := item.Reasons[0].Advice; !strings.Contains(advice, "--accept pkg.TestA ") {
		t.Errorf("the advice is %q", advice)
	}
}

func TestWhoClearsAFinding(t *testing.T) {
	for _, kind := range gravestFirst {
		result := Result{Outcome: report.OutcomeUnnoticed, Findings: []report.Finding{{Test: "pkg.TestA", Kind: kind}}}
		blocks, blocksIfStrict := kind == report.Loosened || kind == report.Silenced, kind != report.Removed
		if verdict(result, Rules{}).Passes() == blocks || verdict(result, Rules{Strict: true}).Passes() == blocksIfStrict {
			t.Errorf("%s has the wrong verdict", kind)
		}
		later := result
		if result.Accept("TestB", "no") != 0 || result.Accept("TestA", "meant") != 1 {
			t.Errorf("%s: --accept goes by the test's name", kind)
		}
		later.KeepAccepted(result)
		if !verdict(later, Rules{Strict: true}).Passes() || verdict(later, Rules{NeedsReviewer: true}).Passes() == blocks {
			t.Errorf("%s: --accept clears it locally, and not at the gate", kind)
		}
		other := Result{Findings: []report.Finding{{Test: "pkg.TestA", Kind: "another"}}}
		if other.KeepAccepted(result); other.Findings[0].Accepted != "" {
			t.Errorf("%s: accepting it accepts another finding", kind)
		}
	}
}

func TestWhateverTheCheckSays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		change := changeOf(rapid.SampledFrom([]string{both, "lib.py", "test_lib.py", both + " go.mod"}).Draw(t, "files"))
		var order []Tree
		runs := map[Tree][]Run{}
		result, _ := Examine(Subject{Change: change, Run: func(tree Tree) (Run, error) {
			text := "a b"
			if len(order) > 0 {
				text = strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "-a", "~a", "b", "-b", "c", "-c", "!"}), 0, 4).Draw(t, "run"), " ")
			}
			order, runs[tree] = append(order, tree), append(runs[tree], parseRun(text))
			return parseRun(text), nil
		}})
		if len(order) > maxRuns {
			t.Fatalf("%d runs", len(order))
		}
		oldCode := runs[Tree{Code: Old, Tests: order[0].Tests}]
		for _, noticed := range result.Noticed {
			if len(oldCode) != 2 || !oldCode[0].failed(noticed.Test) || !oldCode[1].failed(noticed.Test) {
				t.Fatalf("%s is said to notice the change, but did not fail twice on the old code", noticed.Test)
			}
		}
	})
}

func TestSplit(t *testing.T) {
	patterns := Patterns{TestFiles: []string{"internal/harness", "**/*_helper.go"}, CodeFiles: []string{"pkg/test/**"}}
	for want, files := range map[bool]string{
		true: "a_test.go x/test_a.py a/b.spec.ts conftest.py x/testdata/y/z tests/util.py vitest.config.mts internal/harness/run.go db_helper.go " +
			"test.py test.js mod_test.ts spec/cart_spec.rb Shop.Tests/Cart.cs .mocharc.yml",
		false: "attestation/verify.go click/testing.py package.json pyproject.toml test latest/a.go pkg/test/api.go src/lib.rs test.sh spec/parse.go",
	} {
		for file := range strings.FieldsSeq(files) {
			if patterns.IsTest(file) != want {
				t.Errorf("IsTest(%s) is not %v", file, want)
			}
		}
	}
}
