package record

import (
	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// Claim is a sentence with all that it rests on. It replaces the earlier
// claims with its ID, and already holds the pins that it inherits from them.
type Claim struct {
	ID    string `json:"id"`
	Text  string `json:"text"`
	Guess bool   `json:"guess,omitempty"`
	// Supersedes is the ID of another claim that this one replaces.
	Supersedes   string            `json:"supersedes,omitempty"`
	Checks       []CheckPin        `json:"checks,omitempty"`
	Requirements []pin.Requirement `json:"requirements,omitempty"`
	Files        []pin.File        `json:"files,omitempty"`
	Evidence     []pin.Evidence    `json:"evidence,omitempty"`
	// Uncited names those of Files and Evidence that the claim no longer cites.
	// They were broken when it was restated, so they stay until a confirm.
	Uncited []string `json:"uncited,omitempty"`
	// Abandoned are checks that a replaced claim cited and this one does not.
	Abandoned []CheckPin `json:"abandoned,omitempty"`
	// Tests are names or patterns of tests in the runs of Checks. With them,
	// the claim goes by those tests and not by the whole run.
	Tests []string `json:"tests,omitempty"`
	// AbandonedTests are tests that a replaced claim cited and this one does not.
	AbandonedTests []string `json:"abandoned_tests,omitempty"`
	// FailsBefore asks for a crosscheck in which one of Tests, or without them
	// any test, failed on the old code.
	FailsBefore bool `json:"fails_before,omitempty"`
	// Confirmed is set on the record that a confirm wrote.
	Confirmed *Confirmation `json:"confirmed,omitempty"`
}

// CheckPin is the command that a check had when a claim came to rest on it.
type CheckPin struct {
	Name string `json:"name"`
	// Command is evidence.Identity.Command. It is empty for a check that did
	// not exist yet, whose first run then pins it.
	Command gitstate.Digest `json:"command,omitempty"`
	// Shown is that command for people.
	Shown string `json:"shown,omitempty"`
	// Inputs is the content of the check's newest run at that time.
	Inputs gitstate.Digest `json:"inputs,omitempty"`
}

// CommandLine returns a definition's command as a person would type it.
func CommandLine(d evidence.Definition) string {
	line := report.Command(d.Command).String()
	if d.Shell {
		line = d.Command[0]
	}
	if d.Dir != "." {
		line += " (in " + d.Dir + ")"
	}
	return line
}

// Confirmation says what a confirm accepted.
type Confirmation struct {
	Changes []string `json:"changes,omitempty"`
	// WithoutEdit says that a requirement had changed and no input had.
	WithoutEdit bool `json:"without_edit,omitempty"`
}

// Todo is something that remains unresolved.
type Todo struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Require asks for a verified claim on each requirement under a REF.
type Require struct {
	Ref spec.Ref `json:"ref"`
}

// Drop retires the earlier records about an item.
type Drop struct {
	ID string `json:"id"`
	// Type and Verdict are the item's at that moment; a todo or a guess has none.
	Type    report.Type    `json:"type,omitempty"`
	Verdict report.Verdict `json:"verdict,omitempty"`
	Why     string         `json:"why,omitempty"`
	// NoTests marks a check in which no test ran, so that dropping it hid no result.
	NoTests bool `json:"no_tests,omitempty"`
}

// EffectOutcome is what is known of an external write.
type EffectOutcome string

// The outcomes of an effect.
const (
	Started EffectOutcome = "started"
	Unclear EffectOutcome = "unknown"
	Done    EffectOutcome = "done"
	NotDone EffectOutcome = "not-done"
)

// Witness is what told an outcome.
type Witness string

// The witnesses of an outcome.
const (
	ByExit   Witness = "exit"
	ByProbe  Witness = "probe"
	ByPerson Witness = "statement"
)

// Effect is one step in the life of an external write. Each step repeats the
// description, so that the newest says all.
type Effect struct {
	Name        string   `json:"name"`
	Command     []string `json:"command"`
	Dir         string   `json:"dir"`
	Destination string   `json:"destination,omitempty"`
	Probe       string   `json:"probe,omitempty"`
	// ProbeRedacted says that Probe lost a secret and cannot be executed.
	ProbeRedacted bool `json:"probe_redacted,omitempty"`
	// Content holds the work tree's Merkle root before the command and, if
	// that differs, after it.
	Content []gitstate.Digest `json:"content"`
	Outcome EffectOutcome     `json:"outcome"`
	Witness Witness           `json:"witness,omitempty"`
	// Status is that of the command or the probe, whichever is the witness.
	Status int             `json:"status,omitempty"`
	Log    gitstate.Digest `json:"log,omitempty"`
}

// CommandDigest is equal for effects with one command and directory.
func (e *Effect) CommandDigest() gitstate.Digest {
	return evidence.Definition{Command: e.Command, Dir: e.Dir}.Identity().Command
}

// Checkpoint is a task at one moment. It covers its ancestors; the lists here
// repeat what a reader of this record alone would want to know.
type Checkpoint struct {
	// Content is the Merkle root of the whole work tree.
	Content gitstate.Digest `json:"content"`
	Summary string          `json:"summary,omitempty"`
	Next    string          `json:"next,omitempty"`
	// SummaryFrom and NextFrom are set where the text was carried forward.
	SummaryFrom  *report.Moment       `json:"summary_from,omitempty"`
	NextFrom     *report.Moment       `json:"next_from,omitempty"`
	Requirements []RequirementVersion `json:"requirements,omitempty"`
	Runs         []RunSummary         `json:"runs,omitempty"`
}

// RequirementVersion is the SHA-256 of a requirement's text.
type RequirementVersion struct {
	Ref    spec.Ref        `json:"ref"`
	Digest gitstate.Digest `json:"digest"`
}

// RunSummary is the run on which a check's verdict rested.
type RunSummary struct {
	Check     string              `json:"check"`
	Run       ID                  `json:"run"`
	Command   []string            `json:"command"`
	Status    int                 `json:"exit_status"`
	Verdict   report.Verdict      `json:"verdict"`
	Artifacts []evidence.Artifact `json:"artifacts,omitempty"`
}

// Close retires a task's records.
type Close struct {
	// Retires lists them, so that they stay retired after some are collected.
	Retires []ID `json:"retires"`
	// Unverified names the items that were not verified.
	Unverified []string `json:"unverified,omitempty"`
}
