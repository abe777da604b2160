package task

import (
	"slices"
	"time"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// inherit gives a draft the pins of the claim that it replaces, in place of its
// own. So stating a claim again clears nothing: only confirm does.
func (op *operation) inherit(draft *record.Claim, old record.Claim) {
	oldChecks := slices.Concat(old.Checks, old.Abandoned)
	// A check that the old claim cited before it existed has no pinned command.
	pinnedChecks := list.Filter(oldChecks, func(p record.CheckPin) bool { return p.Command != "" })
	draft.Checks = preferOld(draft.Checks, pinnedChecks, checkName)
	draft.Abandoned = without(oldChecks, draft.Checks, checkName)
	draft.Requirements = slices.Concat(old.Requirements, without(draft.Requirements, old.Requirements, requirementRef))
	draft.Files = preferOld(draft.Files, old.Files, filePath)
	draft.Evidence = preferOld(draft.Evidence, old.Evidence, evidenceRef)
	op.keepBrokenPins(draft, old)
	inheritTests(draft, old)
}

// keepBrokenPins keeps the files and CI artifacts that the draft no longer
// cites, unless they are known to be intact.
func (op *operation) keepBrokenPins(draft *record.Claim, old record.Claim) {
	for _, p := range without(old.Files, draft.Files, filePath) {
		if reasons := p.Judge(op.Present, report.KindFile, pin.Fixes{}); len(reasons) > 0 {
			draft.Files, draft.Uncited = append(draft.Files, p), append(draft.Uncited, p.Path)
		}
	}
	for _, p := range without(old.Evidence, draft.Evidence, evidenceRef) {
		if reasons, _ := p.Judge(op.Present, time.Now(), pin.Fixes{}); len(reasons) > 0 {
			draft.Evidence, draft.Uncited = append(draft.Evidence, p), append(draft.Uncited, p.Ref)
		}
	}
}

// withoutUncited returns a claim less the pins that keepBrokenPins kept.
func withoutUncited(claim record.Claim) record.Claim {
	claim.Files = list.Filter(claim.Files, func(p pin.File) bool { return !slices.Contains(claim.Uncited, p.Path) })
	claim.Evidence = list.Filter(claim.Evidence, func(p pin.Evidence) bool { return !slices.Contains(claim.Uncited, p.Ref) })
	return claim
}

func checkName(p record.CheckPin) string        { return p.Name }
func requirementRef(p pin.Requirement) spec.Ref { return p.Ref }
func filePath(p pin.File) string                { return p.Path }
func evidenceRef(p pin.Evidence) string         { return p.Ref }

// preferOld replaces each pin by the old ones that have its key, if there are any.
func preferOld[Pin any, Key comparable](pins, old []Pin, key func(Pin) Key) []Pin {
	var kept []Pin
	for _, p := range pins {
		same := list.Filter(old, func(o Pin) bool { return key(o) == key(p) })
		if len(same) == 0 {
			same = []Pin{p}
		}
		kept = append(kept, same...)
	}
	return kept
}

// without returns the pins whose keys none of the others has.
func without[Pin any, Key comparable](pins, others []Pin, key func(Pin) Key) []Pin {
	return list.Filter(pins, func(p Pin) bool {
		return !slices.ContainsFunc(others, func(o Pin) bool { return key(o) == key(p) })
	})
}
