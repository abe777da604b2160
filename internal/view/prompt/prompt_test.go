package prompt

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/claimpin/claimpin/report"
)

func busyReport() *report.Report {
	r := &report.Report{
		Task: "main", Checkpoint: &report.Checkpoint{ID: "abcdef012345", Summary: strings.Repeat("längé ", 500), Next: "Ship"},
		Guesses: []report.Entry{{ID: "dns", Text: "DNS"}}, Todos: []report.Entry{{ID: "docs", Text: "Docs"}},
		Items: []report.Item{{Type: report.TypeEffect, ID: "publish", Verdict: report.Unknown, Destination: "registry"}},
	}
	for i := range 20 {
		r.Items = append(r.Items,
			report.Item{Type: report.TypeCheck, ID: fmt.Sprint("good-", i), Verdict: report.Verified, Run: &report.Run{Trust: report.TrustLocal}},
			report.Item{Type: report.TypeClaim, ID: fmt.Sprint("bad-", i), Text: `Say "done"`, Verdict: report.Failed, Fix: report.Claimpin("run", "unit")})
	}
	r.Finish()
	return r
}

func builtinTemplate(t *testing.T) *Template {
	t.Helper()
	template, err := Parse("built-in", builtin)
	if err != nil {
		t.Fatal(err)
	}
	return template
}

func TestBoundIsKeptAndVerifiedItemsGoFirst(t *testing.T) {
	template, r := builtinTemplate(t), busyReport()
	whole, err := template.Render(r, Extras{}, 0)
	if err != nil || !strings.Contains(whole, `claim bad-0 "Say \"done\""`) || strings.Contains(whole, "Left out") {
		t.Fatalf("%v\n%s", err, whole)
	}
	for limit := 1; limit < len(whole); limit += 97 {
		text, err := template.Render(r, Extras{}, limit)
		switch {
		case err != nil || len(text) > limit || !utf8.ValidString(text):
			t.Fatalf("limit %d: %d bytes, %v", limit, len(text), err)
		case strings.Contains(text, "good-") && strings.Count(text, "claim bad-") < 20:
			t.Fatalf("limit %d: a verified item outlasted a failed one:\n%s", limit, text)
		case limit > 150 && !strings.Contains(text, "verified item") && !strings.Contains(text, "…"):
			t.Fatalf("limit %d: it does not say what is left out:\n%s", limit, text)
		case strings.Contains(text, "You are resuming") && !strings.Contains(text, "publish"):
			t.Fatalf("limit %d: the unclear effect is gone:\n%s", limit, text)
		}
	}
}

func TestExampleTemplatesRenderFullAndEmptyReports(t *testing.T) {
	paths, _ := filepath.Glob("../../../examples/prompts/*.tmpl")
	if len(paths) == 0 {
		t.Fatal("there are no example templates")
	}
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		template, err := Parse(path, string(data))
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range []*report.Report{busyReport(), {Task: "main"}} {
			if text, err := template.Render(r, Extras{}, 0); err != nil || !strings.Contains(text, "main") || strings.Contains(text, "<no value>") {
				t.Errorf("%s: %v\n%s", path, err, text)
			}
		}
	}
}
