package transcript_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/claimpin/claimpin/internal/app/transcript"
)

func events(r io.Reader) (got []string, err error) {
	err = transcript.Read(r, func(e transcript.Event) {
		text := fmt.Sprintf("%d %s %s%s", e.Line, e.Kind, e.Text, strings.Join(e.Paths, ","))
		if e.Kind == transcript.Command {
			text += fmt.Sprintf(": %s %d %q", e.Ending, e.ExitStatus, e.Output)
		}
		got = append(got, strings.TrimSpace(text))
	})
	return got, err
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFormats(t *testing.T) {
	for name, want := range map[string][]string{
		"claude.jsonl": {
			"2 user Fix the retry.",
			"3 agent Running it.",
			`3 command make: failed 2 "boom"`,
			"5 edit /app/a.go",
			`7 command rm -rf x: refused 0 "Permission to use Bash has been denied."`,
			`9 command go test: unfinished 0 ""`,
			"11 agent Waiting.",
			`9 command go test: succeeded 0 ""`,
			`13 command make | grep error: failed 1 ""`,
			"15 delegation",
			`16 command make: succeeded 0 "Exit code 3 is printed text"`,
			`18 command sleep 9: unfinished 0 ""`,
		},
		"codex-code-mode.jsonl": {
			`1 command go test -run "A": unfinished 0 ""`,
			"3 agent Waiting.",
			`1 command go test -run "A": failed 1 "FAIL"`,
			`5 command claimpin run --stale: succeeded 0 "verified   unit"`,
			`7 command sleep 9: unfinished 0 ""`,
		},
		"gemini.jsonl": {
			"3 user Fix the retry.",
			"4 agent Running it.",
			`5 command make: failed 2 "boom"`,
			"8 edit a.go",
			`9 command cat log: succeeded 0 "a\nExit Code: 3\nb"`,
			`10 command claimpin run unit: failed 1 "failed     unit"`,
			`11 command rm x: refused 0 ""`,
			`12 command go test: unfinished 0 ""`,
			"13 agent Done.",
		},
		"codex.jsonl": {
			"2 user Fix the retry.",
			`4 command make: failed 2 "Process exited with code 0\n"`,
			"6 edit a.go,b.go",
			`10 command go test: succeeded 0 "first\nsecond\n"`,
			"14 agent Done.",
			`16 command git commit -m 'a b': failed 1 "no"`,
			`18 command ls: succeeded 0 "a.go"`,
			"21 edit c.go",
			`22 command pwd: succeeded 0 "/app"`,
		},
	} {
		text := fixture(t, name)
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.Join(strings.Split(text, ""), "\x00") + "\x00"} {
			got, err := events(strings.NewReader(saved))
			if diff := cmp.Diff(want, got); diff != "" || err != nil {
				t.Errorf("%s: %v\n%s", name, err, diff)
			}
		}
	}
}

func TestDamagedLinesAreNamedAndTheRestIsRead(t *testing.T) {
	said := `{"type":"assistant","message":{"content":"Hello."}}` + "\n"
	got, err := events(io.MultiReader(strings.NewReader(said[:20]+"\n[1]\n"), io.LimitReader(spaces{}, transcript.MaxLineSize+1), strings.NewReader("\n"+said)))
	want := []string{"1 damage is cut off or damaged: unexpected end of JSON input", "2 damage is not a JSON object", "3 damage is longer than 64 MiB", "4 agent Hello."}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestOtherFilesAreRefused(t *testing.T) {
	for _, text := range []string{"# Notes\n", `{"level":"info"}`, `{"type":"user","name":"a"}`} {
		if _, err := events(strings.NewReader(text)); !errors.Is(err, transcript.ErrUnknownFormat) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	lines := strings.SplitAfter(fixture(f, "claude.jsonl")+fixture(f, "codex.jsonl")+fixture(f, "codex-code-mode.jsonl")+fixture(f, "gemini.jsonl"), "\n")
	for i := range len(lines) - 1 {
		f.Add(lines[i] + lines[i+1])
	}
	f.Fuzz(func(t *testing.T, text string) {
		_ = transcript.Read(strings.NewReader(text), func(e transcript.Event) {
			if e.Kind == "" || e.Line < 1 || (e.Kind == transcript.Command) != (e.Ending != "") {
				t.Errorf("malformed event %+v", e)
			}
		})
	})
}
