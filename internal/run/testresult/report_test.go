package testresult_test

import (
	"errors"
	"flag"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"

	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/run/testresult"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

const (
	junitMixed = `<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="99"><testsuite name="s">
<testcase classname="Sums" name="adds"><system-out><![CDATA[<failure/> ]]]></system-out></testcase>
<testsuite><testcase classname="Sums" name="négates &amp; &quot;more&quot;"><skipped/><failure message="a > b"/></testcase></testsuite>
<!-- <testcase name="gone"/> -->
<testcase name='later' status='notrun' />
</testsuite></testsuites>`
	trxMixed = `<?xml version="1.0"?>
<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>
<UnitTestResult testName="Rows" outcome="Passed"><InnerResults><UnitTestResult testName="Row 1" outcome="Timeout"/></InnerResults></UnitTestResult>
<UnitTestResult testName="Later" outcome="NotExecuted"/>
</Results><ResultSummary outcome="Failed"/></TestRun>`
	ctrfMixed = `{
"extra": {"tests": [{"status": "failed"}]},
"results": {"summary": {"failed": 7}, "tests": [
{"name": "adds", "status": "passed", "retryAttempts": [{"status": "failed"}]},
{"name": "négates", "status": "failed", "message": "\u001b[31m\"no\" \\"},
{"name": "later", "status": "pending"}]}}`
	goMixed = `{"Action":"start","Package":"m/a"}
{"Action":"run","Package":"m/a","Test":"TestAdd"}
{"Action":"output","Package":"m/a","Test":"TestAdd","Output":"{\"Action\":\"fail\"}\n"}
{"Action":"pass","Package":"m/a","Test":"TestAdd"}
{"Action":"skip","Package":"m/a","Test":"TestLater"}
{"Action":"run","Package":"m/a","Test":"TestHangs"}
{"Action":"fail","Package":"m/a"}`
	tapMixed = `TAP version 14
    not ok 1 - inner # TODO
    1..1
ok 1 - adds \# skip nothing
not ok 2 - négates
  ---
  output: |
    Bail out! quoted
  ...
not ok 3 - later # todo soon
1..3`
)

var mixed = map[string]string{
	junitMixed: `junit 1/1/1; Sums.négates & "more"`,
	trxMixed:   "trx 1/1/1; Row 1",
	ctrfMixed:  "ctrf 1/1/1; négates",
	goMixed:    "go test -json 1/1/1; m/a.TestHangs",
	tapMixed:   "tap 1/1/1; négates",
}

func TestReportsAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order textunicode.Endianness, bom textunicode.BOMPolicy) func(string) string {
		return func(s string) string {
			s, _ = textunicode.UTF16(order, bom).NewEncoder().String(s)
			return s
		}
	}
	for form, change := range map[string]func(string) string{
		"as is":          func(s string) string { return s },
		"BOM":            func(s string) string { return "\ufeff" + s },
		"CRLF":           func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") + "\r\n" },
		"CR":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"UTF-16LE":       utf16(textunicode.LittleEndian, textunicode.UseBOM),
		"UTF-16BE":       utf16(textunicode.BigEndian, textunicode.UseBOM),
		"bare UTF-16LE":  utf16(textunicode.LittleEndian, textunicode.IgnoreBOM),
		"bare UTF-16BE":  utf16(textunicode.BigEndian, textunicode.IgnoreBOM),
		"Latin-1":        func(s string) string { return strings.ReplaceAll(s, "é", "\xe9") },
		"stray lines":    func(s string) string { return "\n> app@1.0.0 test\nok then\n{\"level\":1}\n" + s + "\nDone in 2s.\n" },
		"trailing space": func(s string) string { return strings.ReplaceAll(s, "\n", " \n") },
	} {
		for report, want := range mixed {
			if form == "Latin-1" && report == ctrfMixed {
				want = strings.ReplaceAll(want, "é", "\ufffd") // JSON knows only Unicode
			}
			got, err := testresult.ParseReport(iotest.OneByteReader(strings.NewReader(change(report))))
			if err != nil || describe(got) != want {
				t.Errorf("%s: got %s, %v; want %s", form, describe(got), err, want)
			}
		}
	}
}

func TestReportOddities(t *testing.T) {
	huge := strings.Repeat(`log \" \u00e9 `, 300_000)
	for _, c := range []struct{ name, report, want, wantErr string }{
		{"raw control bytes", "<testsuite><testcase name=\"\x1b[31ma\x1b[0m\"><error>\x00\x1b 1 < 2 & 3</error></testcase></testsuite>", "junit 0/1/0; a", ""},
		{"huge text", "<testsuite><testcase name='a' x='" + huge + "'>" + huge + "</testcase></testsuite>", "junit 1/0/0", ""},
		{"namespace", `<j:testsuite xmlns:j="x"><j:testcase><j:failure/></j:testcase></j:testsuite>`, "junit 0/1/0", ""},
		{"joined files", `<testsuite><testcase/></testsuite><?xml version="1.0"?><testsuite><testcase name="b" status="failed"/></testsuite>`, "junit 1/1/0; b", ""},
		{"error in a suite", `<testsuite><error message="no database"/><testcase/></testsuite>`, "junit 1/0/0; error outside any test case: no database", ""},
		{"failure in the summary only", `<testsuite name="s" errors="1"><testcase/></testsuite>`, "junit 1/0/0; the summary of s reports a failure that no test case shows", ""},
		{"flaky pass", `<testsuite failures="1"><testcase><flakyFailure/></testcase></testsuite>`, "junit 1/0/0", ""},
		{"no cases", `<testsuites tests="4"/>`, "junit 0/0/0", ""},
		{"cut after a failure", "<testsuite>\n<testcase name='a'><failure><![CDATA[\nboom", "junit 0/1/0; a", "cut off at line 3, inside <failure>"},
		{"crossed tags", "banner\n<testsuite>\n<testcase></testsuite>", "junit 0/0/0", "line 3: <testcase> is closed by </testsuite>"},
		{"an end that is also empty", "<testcase></testcase/>", "junit 0/0/0", "</testcase/> is not a tag"},
		{"too deep", strings.Repeat("<testsuite>", 2000), "junit 0/0/0", "nest more than 1000 deep"},
		{"aborted run", `<TestRun><UnitTestResult outcome="Passed"/><ResultSummary outcome="Aborted"/></TestRun>`, "trx 1/0/0; the run's outcome is Aborted, though no test case failed", ""},
		{"no outcome", `<TestRun><UnitTestResult testName="a"/></TestRun>`, "trx 0/1/0; a", ""},
		{"huge message", `{"results":{"tests":[{"message":"` + huge + "\x1b\n" + `","status":"passed"}]}}`, "ctrf 1/0/0", ""},
		{"joined CTRF", `{"results":{"tests":[{"status":"passed"}]}}` + "\n" + `{"results":{"tests":[{"status":"failed"}]}}`, "ctrf 1/1/0", ""},
		{"CTRF summary only", `{"results":{"summary":{"failed":1},"tests":[]}}`, "ctrf 0/0/0; the summary reports a failure that no test case shows", ""},
		{"CTRF summary in quotes", `{"results":{"summary":{"failed":"0"},"tests":[{"status":"passed"}]}}`, "ctrf 1/0/0", ""},
		{"odd status", `{"results":{"tests":[{"name":"a","status":"broken"}]}}`, "ctrf 0/0/0", `the status "broken"`},
		{"other JSON", `{"results":{"count":1}}`, " 0/0/0?", "no results.tests"},
		{"huge event", `{"Action":"output","Package":"a","Output":"` + huge + "\"}\n" + `{"Action":"pass","Package":"a"}`, "go test -json 0/0/0", ""},
		{"TestMain fails", `{"Action":"pass","Package":"a","Test":"T"}` + "\n" + `{"Action":"fail","Package":"a"}`, "go test -json 1/0/0; package a failed outside any test", ""},
		{"build failure as text", "FAIL\tb [build failed]\n" + `{"Action":"pass","Package":"a"}`, "go test -json 0/0/0; package b did not build", ""},
		{"no package result", `{"Action":"pass","Package":"a","Test":"T"}`, "go test -json 1/0/0", "cut off at line 1, before package a has a result"},
		{"cut in the next package", `{"Action":"pass","Package":"a"}` + "\n" + `{"Acti`, "go test -json 0/0/0", "cut off at line 2"},
		{"plan not met", "1..3\nok 1\nok 2\n", "tap 2/0/0; the plan is 3 tests, but 2 reported", ""},
		{"bail-out", "1..3\nok 1\nBail out! no database\n", "tap 1/0/0; Bail out! no database", ""},
		{"all skipped", "1..0 # SKIP no network\n", "tap 0/0/0", ""},
		{"joined TAP", "ok 1\n1..1\nok 1\nok 2\n1..2\n1..1\nnot ok 1\n", "tap 3/1/0; test 1", ""},
		{"node suite of skips", "TAP version 13\n    ok 1 - a # SKIP\nok 1 - suite\n1..1\n# pass 0\n", "tap 0/0/1", ""},
		{"node file without a match", "TAP version 13\n1..0\n# Subtest: a.js\nok 1 - a.js\n1..1\n# pass 1\n", "tap 0/0/1", ""},
		{"group of skips in braces", "1..1\nok 1 - a.js {\n    1..1\n    ok 1 - a # SKIP\n}\n", "tap 0/0/1", ""},
		{"a pass after a group of skips", "1..2\nok 1 - a {\n    ok 1 # SKIP\n}\nok 2 - b\n", "tap 2/0/0", ""},
		{"no plan", "ok 1\nok 2\n", "tap 2/0/0", "cut off at line 2, before the plan"},
		{"empty", " \n", " 0/0/0?", "the file is empty"},
		{"HTML", "<html><body>502</body></html>", " 0/0/0?", `it starts with "<html>`},
		{"no half of a word is kept", "1..1\nnot ok 1 - token " + strings.Repeat("s", 1400), "tap 0/1/0; token …" + digest.Short("token "+strings.Repeat("s", 1400)), ""},
		{"plain go test", "ok  \tm/a\t0.1s\n", " 0/0/0?", "not a JUnit"},
	} {
		got, err := testresult.ParseReport(strings.NewReader(c.report))
		if describe(got) != c.want || (err == nil) != (c.wantErr == "") || err != nil && !strings.Contains(err.Error(), c.wantErr) {
			t.Errorf("%s: got %s, %v; want %s, %s", c.name, describe(got), err, c.want, c.wantErr)
		}
	}
}

func TestNoCutOfAFailingReportPasses(t *testing.T) {
	for report := range mixed {
		for size := range len(report) {
			got, err := testresult.ParseReport(strings.NewReader(report[:size]))
			if err == nil && !got.Fails() && !got.RanNothing() {
				t.Errorf("%q passes as %s", report[:size], describe(got))
			}
		}
	}
}

func TestReadErrorsAreReturned(t *testing.T) {
	broken := errors.New("disk error")
	for report := range mixed {
		for _, head := range []string{"", report[:len(report)-3] + strings.Repeat(" ", 2<<20)} {
			_, err := testresult.ParseReport(io.MultiReader(strings.NewReader(head), iotest.ErrReader(broken)))
			if !errors.Is(err, broken) {
				t.Errorf("%.20q: got %v", head, err)
			}
		}
	}
}

func TestAdd(t *testing.T) {
	var sum testresult.Result
	sum.Add(testresult.Result{Format: "junit", Counted: true, Skipped: 1})
	if !sum.RanNothing() {
		t.Errorf("only skips: %s", describe(sum))
	}
	sum.Add(testresult.Result{Format: "tap", Passed: 2})
	sum.Add(testresult.Result{Format: "junit", Counted: true, Failed: 1})
	if got := describe(sum); got != "junit, tap 2/1/1?" {
		t.Errorf("got %s", got)
	}
}

// checkSane holds for any input: names and problems are safe to print.
func checkSane(t *testing.T, r testresult.Result) {
	t.Helper()
	if min(r.Passed, r.Failed, r.Skipped) < 0 {
		t.Errorf("negative count: %s", describe(r))
	}
	outcomes, texts := r.TakeOutcomes(nil), r.Problems
	if outcomes == nil {
		t.Fatal("the outcomes cannot be stored")
	}
	for test := range outcomes.All() {
		texts = append(texts, test.Name, test.Failure)
		if _, ok := outcomes.Find(test.Name); !ok {
			t.Errorf("%q is not found by its name", test.Name)
		}
	}
	for _, text := range texts {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) || len(text) > 4000 {
			t.Errorf("not printable: %q", text)
		}
	}
}

func FuzzParseReport(f *testing.F) {
	for report := range mixed {
		f.Add(report)
	}
	f.Fuzz(func(t *testing.T, report string) {
		result, _ := testresult.ParseReport(strings.NewReader(report))
		checkSane(t, result)
	})
}

func BenchmarkJUnit(b *testing.B) {
	report := "<testsuite>" + strings.Repeat(`<testcase classname="com.example.SumsTest" name="adds" time="0.01"><system-out>started</system-out></testcase>`+"\n", 100_000) + "</testsuite>"
	b.SetBytes(int64(len(report)))
	for b.Loop() {
		if _, err := testresult.ParseReport(strings.NewReader(report)); err != nil {
			b.Fatal(err)
		}
	}
}
