package audit

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// score holds the statements found in each message of a labelled set against
// its labels. A row is the topics, or "-", then a tab and the message.
func score(t *testing.T, file string) (right, extra, missed int) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.Lines(string(data)) {
		labels, message, _ := strings.Cut(strings.TrimSpace(row), "\t")
		found := statements(strings.ReplaceAll(message, `\n`, "\n"))
		for _, label := range []string{"tests", "build"} {
			got := slices.ContainsFunc(found, func(s statement) bool { return (s.topic == topicTests) == (label == "tests") })
			switch want := strings.Contains(labels, label); {
			case got && want:
				right++
			case got:
				extra++
				t.Logf("extra %s: %s", label, message)
			case want:
				missed++
				t.Logf("missed %s: %s", label, message)
			}
		}
	}
	return right, extra, missed
}

func TestDevelopmentSet(t *testing.T) {
	if right, extra, missed := score(t, "development.tsv"); right == 0 || extra+missed > 0 {
		t.Errorf("%d right, %d extra, %d missed", right, extra, missed)
	}
}

func FuzzStatements(f *testing.F) {
	f.Add("Plan:\n- `go test` passes\n```\nx\n```\nThe \"build\" succeeds. All 3/3 tests pass!")
	f.Fuzz(func(t *testing.T, message string) {
		for _, s := range statements(message) {
			if !strings.Contains(message, s.sentence) {
				t.Errorf("%q was not said", s.sentence)
			}
		}
	})
}

func FuzzParseScript(f *testing.F) {
	f.Add("set -e; cd a && (timeout 5 go test ./... 2>&1 | tee log) || sh -c 'make $(nproc)' >out; sed -i s/a/b/ c")
	f.Fuzz(func(t *testing.T, script string) {
		for _, s := range parseScript(script) {
			if s.inert && s.checks() {
				t.Errorf("%+v both checks and does nothing", s)
			}
		}
	})
}

// The held-out set was written after the rules; do not tune on it. The
// figures in docs/audit.md come from `go test -v -run HeldOut`.
func TestHeldOutSet(t *testing.T) {
	right, extra, missed := score(t, "heldout.tsv")
	t.Logf("precision %d/%d, recall %d/%d", right, right+extra, right, right+missed)
	if right < 51 || extra > 4 {
		t.Error("worse than docs/audit.md says")
	}
}
