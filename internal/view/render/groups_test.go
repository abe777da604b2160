package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/claimpin/claimpin/report"
)

func edited(path, check string) report.Reason {
	return report.Reason{Verdict: report.Changed, Kind: report.KindInput, Subject: path, Detail: "was edited", Fix: report.Claimpin("run", check)}
}

func judged(itemType report.Type, id string, reasons ...report.Reason) report.Item {
	item := report.Item{Type: itemType, ID: id, Reasons: reasons}
	item.Settle(report.Verified)
	return item
}

func from(check string, reason report.Reason) report.Reason {
	reason.Check = check
	return reason
}

func TestGroupsTellEachCauseOnce(t *testing.T) {
	reworded := func(claim string) report.Reason {
		return report.Reason{Verdict: report.Changed, Kind: report.KindRequirement, Subject: "S#a", Detail: "was reworded", Fix: report.Claimpin("confirm", claim)}
	}
	failure := func(check string) report.Reason {
		return report.Reason{Verdict: report.Failed, Kind: report.KindExit, Detail: "exited with status 1", Fix: report.Claimpin("run", check)}
	}
	requirement := judged(report.TypeRequirement, "S#b", report.Reason{Verdict: report.NeverRun, Kind: report.KindRequirement, Subject: "S#b"})
	requirement.Claims = []string{"plain"}
	var got []string
	for _, group := range Groups([]report.Item{
		judged(report.TypeCheck, "e2e", failure("e2e")),
		judged(report.TypeCheck, "smoke", failure("smoke")),
		judged(report.TypeClaim, "plain", from("unit", edited("a.go", "unit"))),
		judged(report.TypeClaim, "one", reworded("one"), from("unit", edited("a.go", "unit"))),
		judged(report.TypeClaim, "two", reworded("two")),
		judged(report.TypeCheck, "lint", edited("a.go", "lint"), edited("b.go", "lint")),
		judged(report.TypeCheck, "unit", edited("a.go", "unit")),
		requirement,
		judged(report.TypeCheck, "fine"),
	}) {
		var members []string
		for _, m := range group.Members {
			members = append(members, strings.TrimSpace(m.Label+" "+m.ID+" "+m.Remark))
		}
		got = append(got, fmt.Sprintf("%s | %s | %s", strings.Join(group.CauseLines(9), ", "), strings.Join(members, ", "), group.Fix))
	}
	want := []string{
		"exited with status 1 | failed e2e | claimpin run e2e",
		"exited with status 1 | failed smoke | claimpin run smoke",
		"input a.go was edited, input b.go was edited | changed lint, changed unit, changed plain, stale S#b its claim plain only needs a rerun | claimpin run lint unit",
		"requirement S#a was reworded | changed one also waits for check unit, changed two | claimpin confirm one two",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
