package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/app/transcript"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/report"
)

// run is a command that bears on a topic, and what it showed.
type run struct {
	moment
	command string
	words   string // of the step within the command
	// verdict is Unchanged where the run supports a statement; detail says why
	// it does not.
	verdict report.Verdict
	kind    report.Kind
	detail  string
}

// Words of the runners and compilers that testresult does not know. They are
// consulted only where a pipe or a later command hides the exit status.
var (
	saysFailure = memo.Regexp(`(?im)\b[1-9]\d* (?:tests? )?(?:failed|failing|failures?|errors?)\b|^\s*(?-i:FAIL(?:ED)?)\b|\berror(?: TS\d+|\[E\d+\])?:|` +
		`\bbuild fail|failed to compile|npm (?:ERR!|error)|\*\*\* .*Error \d|command not found|\bexit(?:[ _]?(?:code|status))?[:= ]+[1-9]|^\S+\.go:\d+:\d+: |^Traceback `)
	saysSuccess = memo.Regexp(`(?im)\bpass(?:ed|ing)\b|^\s*(?:ok|PASS)\b|\b0 failures|success|\bexit(?:[ _]?(?:code|status))?[:= ]+0|\bbuilt in\b|^\s*Finished\b`)
	saysUnbuilt = memo.Regexp(`did not (?:build|compile)|build failed`)
)

// execution is a command with what is known of its output.
type execution struct {
	transcript.Event
	steps      []step
	result     testresult.Result
	recognised bool
}

func newExecution(e transcript.Event) execution {
	x := execution{Event: e, steps: parseScript(e.Text)}
	active := slices.IndexFunc(x.steps, func(s step) bool { return !s.inert && s.edits == nil })
	if active < 0 {
		return x
	}
	console := testresult.NewConsole([]string{e.Text})
	_, _ = console.Write([]byte(e.Output)) // it never fails
	x.result, x.recognised = console.Result()
	// A script of any name is a test command if a runner's output comes from it.
	if x.recognised && !slices.ContainsFunc(x.steps, func(s step) bool { return s.tests }) && (x.result.Passed+x.result.Failed > 0 || x.result.Format == "go test") {
		x.steps[active].tests = true
	}
	return x
}

// judge says what the execution shows of the step s on a topic.
func (x *execution) judge(s step, about topic) run {
	r := run{command: x.Text, words: s.words, verdict: report.Unchanged, kind: report.KindExit}
	is := func(verdict report.Verdict, kind report.Kind, format string, args ...any) run {
		r.verdict, r.kind, r.detail = verdict, kind, fmt.Sprintf(format, args...)
		return r
	}
	tests, failed := about == topicTests, x.Ending == transcript.Failed
	problems := strings.Join(x.result.Problems, "; ")
	switch {
	case x.Ending == transcript.Unfinished:
		return is(report.Unknown, report.KindExit, "had not finished")
	case tests && x.result.Fails():
		return is(report.Failed, report.KindTests, "failed: %s", cmp.Or(plain.Some(x.result.Names(testresult.Failed, 1000), 3), problems, fmt.Sprint(x.result.Failed, " of its tests")))
	case tests && x.result.RanNothing() && (!failed || !s.last || x.ExitStatus == pytestNoTests):
		return is(report.NeverRun, report.KindTests, "ran no tests")
	case s.byClaimpin && (failed || s.hidden) && claimpinVerdict(x.Output) != "":
		return is(claimpinVerdict(x.Output), report.KindExit, "reported an item that is not verified")
	case !tests && saysUnbuilt().MatchString(problems):
		return is(report.Failed, report.KindExit, "failed: %s", problems)
	case !tests && x.recognised && (!s.hidden || s.compiles) && (!s.last || s.compiles): // it got as far as the tests
		return r
	case failed && !s.hidden && (s.last || !x.recognised):
		if x.ExitStatus == 0 {
			return is(report.Failed, report.KindExit, "ended in an error")
		}
		return is(report.Failed, report.KindExit, "exited with status %d", x.ExitStatus)
	case !s.hidden || tests && x.recognised:
		return r
	case saysFailure().MatchString(x.Output):
		return is(report.Failed, report.KindExit, "printed a failure, and its exit status is hidden")
	case saysSuccess().MatchString(x.Output), !tests && !failed && strings.TrimSpace(x.Output) == "":
		return r
	}
	return is(report.Unknown, report.KindExit, "has its exit status hidden by a pipe or a later command, and its output does not tell")
}

// pytestNoTests is pytest's exit status where nothing was collected.
const pytestNoTests = 5
