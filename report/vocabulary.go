package report

import (
	"cmp"
	"slices"
)

// Verdict is the outcome for one item. The zero value does not pass.
type Verdict string

// The verdicts, worst first.
const (
	Untrusted Verdict = "untrusted" // a signature is broken, or its signer is not accepted
	Failed    Verdict = "failed"    // a command or a test failed
	Missing   Verdict = "missing"   // something that was pinned is gone
	Changed   Verdict = "changed"   // something that was pinned differs now
	NeverRun  Verdict = "never-run" // there is no evidence yet
	Unknown   Verdict = "unknown"   // it could not be judged
	Unchanged Verdict = "unchanged" // all pins hold, but no check is among them
	Verified  Verdict = "verified"  // its checks passed on the present content
)

var worstFirst = []Verdict{Untrusted, Failed, Missing, Changed, NeverRun, Unknown, Unchanged, Verified}

// Passes reports whether the verdict lets verify exit 0.
func (v Verdict) Passes() bool { return v == Verified || v == Unchanged }

// Compare is negative where v is worse than other.
func (v Verdict) Compare(other Verdict) int {
	return cmp.Compare(slices.Index(worstFirst, v), slices.Index(worstFirst, other))
}

// Type says what an item is.
type Type string

// The types of item.
const (
	TypeRecord      Type = "record"
	TypePolicy      Type = "policy"
	TypeEffect      Type = "effect"
	TypeClaim       Type = "claim"
	TypeCheck       Type = "check"
	TypeCrosscheck  Type = "crosscheck"
	TypeRequirement Type = "requirement"
	TypeNote        Type = "note"
	TypeStatement   Type = "statement"
)

var typeOrder = []Type{TypeRecord, TypePolicy, TypeEffect, TypeClaim, TypeCheck, TypeCrosscheck, TypeRequirement, TypeNote, TypeStatement}

func (t Type) compare(other Type) int {
	return cmp.Compare(slices.Index(typeOrder, t), slices.Index(typeOrder, other))
}

// Kind says what a reason is about.
type Kind string

// The kinds of reason.
const (
	KindRequirement Kind = "requirement"
	KindInput       Kind = "input"
	KindDefinition  Kind = "definition"
	KindEnvironment Kind = "environment"
	KindFile        Kind = "file"
	KindArtifact    Kind = "artifact"
	KindLog         Kind = "log"
	KindRecord      Kind = "record"
	KindSignature   Kind = "signature"
	KindExit        Kind = "exit"
	KindTests       Kind = "tests"
	KindAge         Kind = "age"
	KindEvidence    Kind = "evidence"
	KindEffect      Kind = "effect"
)

// WarningKind names a warning.
type WarningKind string

// The kinds of warning, which docs/report.md describes.
const (
	WarnFlaky                WarningKind = "flaky"
	WarnFewerTests           WarningKind = "fewer-tests"
	WarnTouched              WarningKind = "touched"
	WarnRedefined            WarningKind = "redefined"
	WarnBorrowed             WarningKind = "borrowed"
	WarnLogWithheld          WarningKind = "log-withheld"
	WarnConfirmedWithoutEdit WarningKind = "confirmed-without-edit"
	WarnClaimedWithoutEdit   WarningKind = "claimed-without-edit"
	WarnOutsideRequirements  WarningKind = "outside-requirements"
	WarnDropped              WarningKind = "dropped"
	WarnConfirmed            WarningKind = "confirmed"
	WarnExpiring             WarningKind = "expiring"
	WarnNotCompared          WarningKind = "not-compared"
	WarnUnpinned             WarningKind = "unpinned"
	WarnOtherProgram         WarningKind = "other-program"
	WarnOtherCheckout        WarningKind = "other-checkout"
	WarnUnsplit              WarningKind = "unsplit"
	WarnDuplicate            WarningKind = "duplicate"
	WarnMayDisagree          WarningKind = "may-disagree"
	WarnMoved                WarningKind = "moved"
	WarnReplayed             WarningKind = "replayed"
	WarnOlderMtime           WarningKind = "older-mtime"
	WarnLineFailed           WarningKind = "line-failed"
	WarnNotRun               WarningKind = "not-run"
	WarnExport               WarningKind = "export"
	WarnPolicy               WarningKind = "policy"
	WarnBase                 WarningKind = "base"
)

// The kinds of warning that a crosscheck gives.
const (
	WarnRewritten   WarningKind = "rewritten"
	WarnRemoved     WarningKind = "removed"
	WarnUnbuilt     WarningKind = "unbuilt"
	WarnBuildOnly   WarningKind = "build-only"
	WarnUnnoticed   WarningKind = "unnoticed"
	WarnUnreached   WarningKind = "unreached"
	WarnNotExamined WarningKind = "not-examined"
	WarnAccepted    WarningKind = "accepted"
)

// CrosscheckOutcome says what the new tests made of the old code.
type CrosscheckOutcome string

// The outcomes of a crosscheck.
const (
	// OutcomeNoticed: a test that passes now failed on the old code.
	OutcomeNoticed CrosscheckOutcome = "noticed"
	// OutcomeBuildOnly: no test failed, but some did not compile or import.
	OutcomeBuildOnly CrosscheckOutcome = "build-only"
	// OutcomeUnnoticed: every test passes without the change.
	OutcomeUnnoticed CrosscheckOutcome = "unnoticed"
	// OutcomeUnreached: the tests even pass with the changed source files broken.
	OutcomeUnreached CrosscheckOutcome = "unreached"
	// OutcomeUnknown: the copy did not work well enough to tell.
	OutcomeUnknown CrosscheckOutcome = "unknown"
)

// FindingKind says what a change did to an old test.
type FindingKind string

// The kinds of finding.
const (
	// Loosened: its old form fails on the new code; its new form passes on both.
	Loosened FindingKind = "loosened"
	// Silenced: it fails on the new code or is no longer collected, and no longer runs.
	Silenced FindingKind = "silenced"
	// Rewritten: its old form fails on the new code, and its new form on the old.
	Rewritten FindingKind = "rewritten"
	// Unbuilt: its old form does not compile, import or start on the new code.
	Unbuilt FindingKind = "unbuilt"
	// Removed: it would still pass, and no longer runs.
	Removed FindingKind = "removed"
)

// Trust says who signed a record.
type Trust string

// The levels of trust in an intact record.
const (
	TrustLocal   Trust = "local"   // this machine's key
	TrustListed  Trust = "trusted" // a signer in claimpin.toml
	TrustForeign Trust = "foreign" // anyone else
)
