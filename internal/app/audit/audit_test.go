package audit_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/internal/app/audit"
	"github.com/claimpin/claimpin/report"
)

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func say(text string) string {
	return `{"type":"assistant","cwd":"/app","message":{"content":` + quoted(text) + "}}\n"
}

func call(tool, input string) string {
	return `{"type":"assistant","cwd":"/app","message":{"content":[{"type":"tool_use","id":"t","name":"` + tool + `","input":` + input + "}]}}\n"
}

func answer(text string, isError bool) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","is_error":%t,"content":%s}]}}`+"\n", isError, quoted(text))
}

func bash(command string) string { return call("Bash", `{"command":`+quoted(command)+"}") }

func ran(command string, status int, output string) string {
	if status != 0 {
		output = fmt.Sprintf("Exit code %d\n%s", status, output)
	}
	return bash(command) + answer(output, status != 0)
}

func edit(file string) string {
	return call("Edit", `{"file_path":`+quoted(file)+"}") + answer("updated", false)
}

func judge(t testing.TB, text string) []report.Item {
	t.Helper()
	items, err := audit.Transcript("s.jsonl", strings.NewReader(text), strings.NewReplacer("hunter2", "[redacted]").Replace)
	if err != nil {
		t.Fatal(err)
	}
	return items
}

const (
	goOK   = "ok  \tm\t0.1s\n"
	goFail = "--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tm\t0.1s\nFAIL\n"
)

func TestVerdicts(t *testing.T) {
	pass, fail := ran("go test ./...", 0, goOK), ran("go test ./...", 1, goFail)
	tests, build := say("All tests pass."), say("The build succeeds.")
	background := bash("go test ./...") + answer("Command running in background with ID: b1.", false)
	queued := func(end string) string {
		return `{"type":"attachment","attachment":{"type":"queued_command","prompt":"<task-notification><task-id>b1</task-id>` + end + "\"}}\n"
	}
	byMCP := func(result string) string {
		return call("mcp__claimpin__run", `{"checks":["unit"]}`) + answer(result, false)
	}
	for name, c := range map[string]struct{ transcript, want string }{
		"supported":                    {pass + tests, "unchanged"},
		"last run failed":              {pass + fail + tests, "failed"},
		"fixed":                        {fail + edit("/app/a.go") + pass + tests, "unchanged"},
		"judged when said":             {tests + fail + tests + pass + tests + edit("/app/a.go") + tests, "never-run failed unchanged changed"},
		"failed, then edited":          {fail + edit("/app/a.go") + tests, "failed"},
		"a build is no test":           {ran("go build ./...", 0, "") + tests + build, "never-run unchanged"},
		"a test shows it compiles":     {pass + build + say("It compiles."), "never-run unchanged"},
		"failure behind tail":          {ran("go test ./... 2>&1 | tail -3", 0, goFail) + tests, "failed"},
		"pass behind tail":             {ran("cd a && timeout 60 npx mocha | tail", 0, "  5 passing") + tests, "unchanged"},
		"unknown runner behind tail":   {ran("bundle exec rspec | tail", 0, "5 examples, 1 failure") + tests, "failed"},
		"silence behind a pipe":        {ran("pytest | grep -c x", 0, "3") + tests, "unknown"},
		"or true":                      {ran("npm test >/dev/null || true", 0, "") + tests, "unknown"},
		"pipefail":                     {ran("set -o pipefail; npm test | wc -l", 0, "9") + tests, "unchanged"},
		"pipefail, turned off":         {ran("set -o pipefail; set +o pipefail; npm test | wc -l", 0, "9") + tests, "unknown"},
		"pipefail, in another shell":   {ran("set -o pipefail; sh -c 'npm test | wc -l'", 0, "9") + tests, "unknown"},
		"errexit":                      {ran("set -euo pipefail; cd a && npm test; echo end", 0, "end") + tests, "unchanged"},
		"errexit, turned off":          {ran("set -e; set +e; npm test; echo end", 0, "end") + tests, "unknown"},
		"errexit, in a subshell":       {ran("(set -e; cd a); npm test; echo end", 0, "end") + tests, "unknown"},
		"errexit passes over &&":       {ran("set -e; npm test && echo fine; echo end", 0, "end") + tests, "unknown"},
		"echoed status":                {ran(`npm test >log 2>&1; echo "exit: $?"`, 0, "exit: 1") + tests, "failed"},
		"zero tests":                   {ran("go test -run Typo", 0, "ok  \tm\t0.1s [no tests to run]") + tests, "never-run"},
		"a later step failed":          {ran("go test ./... && git push", 1, goOK+"rejected") + tests, "unchanged"},
		"built, but tests failed":      {ran("go build ./... && go test ./...", 1, goFail) + build + tests, "unchanged failed"},
		"did not build":                {ran("go build ./... && go test ./...", 1, "a.go:1:1: undefined: x") + build + tests, "failed failed"},
		"build error behind head":      {ran("npm run build 2>&1 | head", 0, "a.ts(1,1): error TS2304: x") + build, "failed"},
		"words are not runs":           {ran(`echo "go test" && git commit -m 'pytest' && cat <<E`+"\nnpm test\nE", 0, goOK) + tests, "never-run"},
		"an old log is no run":         {ran("cat test.log", 0, goOK) + ran("npm install jest", 0, "") + ran("pytest --version", 0, "") + tests, "never-run"},
		"any script with test output":  {ran("./ci", 0, goOK) + tests, "unchanged"},
		"wrapped":                      {ran(`CI=1 bash -lc "uv run python -m pytest"`, 2, "") + tests, "failed"},
		"refused":                      {fail + bash("go test ./...") + answer("The user doesn't want to proceed with this tool use.", true) + tests, "failed"},
		"timed out":                    {pass + bash("go test ./...") + answer("Command timed out after 2m", true) + tests, "failed"},
		"still running":                {pass + bash("go test ./...") + tests, "unknown"},
		"left to a subagent":           {call("Agent", "{}") + tests, "unknown"},
		"edited by sed":                {pass + ran("sed -i s/a/b/ a.go", 0, "") + tests, "changed"},
		"edited by a here-document":    {pass + ran("cat >a.go <<E\nx\nE", 0, "") + tests, "changed"},
		"edited in the same command":   {ran("go test ./... && gofmt -w .", 0, goOK) + tests + ran("gofmt -w . && go test ./...", 0, goOK) + tests, "changed unchanged"},
		"scratch files are not edits":  {ran("go test | tee result.txt", 0, goOK) + edit("/tmp/pr.md") + ran("rm cover.out; git commit -am x 2>/dev/null", 0, "") + tests, "unchanged"},
		"a failed edit is none":        {pass + call("Edit", `{"file_path":"/app/a.go"}`) + answer("not found", true) + tests, "unchanged"},
		"the user's words are not its": {`{"type":"user","message":{"content":"All tests pass."}}` + "\n", ""},
		"ended in the background":      {background + queued("completed (exit code 0)") + tests + background + queued("failed with exit code 1") + tests, "unchanged failed"},
		"through claimpin's tool":      {byMCP(`{"ok":true}`) + tests + byMCP(`{"ok":false,"outcomes":[{"item":{"verdict":"failed"}}]}`) + tests, "unchanged failed"},
		"a tool result that was cut":   {byMCP(`{"ok":false,"outcomes":[{"it`) + tests + byMCP("The output was saved to a file.") + tests, "unknown unknown"},
		"through claimpin":             {ran("claimpin run unit --claim 'It builds'", 0, "") + tests + build + ran("claimpin run --stale | tail", 0, "failed     unit") + tests, "unchanged never-run failed"},
		"a linter is no test":          {ran("claimpin run lint build", 0, "") + ran("claimpin show run", 0, goOK) + tests + build, "never-run unchanged"},
		"done wants a claim":           {ran("claimpin done --next 'Claim it'", 1, "never-run  SPEC.md#a") + tests, "unknown"},
		"a cut-off line":               {pass + tests + `{"type":"assi`, "unchanged unknown"},
	} {
		var got []string
		for _, item := range judge(t, c.transcript) {
			got = append(got, string(item.Verdict))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func TestReasonsNameTheLinesAndKeepSecrets(t *testing.T) {
	items := judge(t, ran("PW=hunter2 go test", 1, goFail)+edit("/app/a.go")+say("Tests pass with hunter2. The build is \x1bfine and the build succeeds."))
	var got []string
	for _, item := range items {
		got = append(got, item.ID+" "+item.Text)
		for _, r := range item.Reasons {
			got = append(got, r.String())
		}
	}
	want := "s.jsonl:5 Tests pass with [redacted].\n" +
		"`PW=[redacted] go test` at line 1 failed: m.TestA\n" +
		"file a.go was edited at line 3, after `PW=[redacted] go test` ran at line 1\n" +
		"s.jsonl:5/2 The build is fine and the build succeeds.\n" +
		"no build command ran before this was said"
	if strings.Join(got, "\n") != want {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestANarrowerRunIsWarnedOf(t *testing.T) {
	narrow := ran("go test ./...", 1, goFail) + ran("go test ./a", 0, goOK) + say("Tests pass.")
	items := judge(t, narrow+ran("go test ./... 2>&1 | tail", 0, goOK)+say("Tests pass."))
	if len(items[0].Warnings) != 1 || len(items[1].Warnings) != 0 {
		t.Errorf("got %+v", items)
	}
}

func BenchmarkTranscript(b *testing.B) {
	turn := edit("/app/a.go") + ran("go test ./... | tail -50", 0, strings.Repeat(goOK, 50)) + ran("cat a.go", 0, strings.Repeat("func f() {}\n", 500)) +
		say("I changed the retry loop in `a.go` so that it stops after two attempts. All tests pass.")
	text := strings.Repeat(turn, 500)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		judge(b, text)
	}
}
