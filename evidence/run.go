package evidence

import (
	"time"

	"github.com/claimpin/claimpin/gitstate"
)

// Run is one execution of a check. Its JSON is part of the stored format.
type Run struct {
	Check      string     `json:"check"`
	Definition Definition `json:"definition"`
	// Redacted is set where secrets were taken out of Definition, which can
	// then no longer be executed. It stands in for the definition's identity.
	Redacted *Identity     `json:"redacted,omitempty"`
	Timeout  time.Duration `json:"timeout_ns,omitempty"`

	// ExitStatus is 128+N after signal N, and 124 after a time-out.
	ExitStatus  int       `json:"exit_status"`
	Signal      string    `json:"signal,omitempty"`
	TimedOut    bool      `json:"timed_out,omitempty"`
	Interrupted bool      `json:"interrupted,omitempty"`
	StartedAt   time.Time `json:"started_at"`
	FinishedAt  time.Time `json:"finished_at"`

	// Refusal is set where a sandbox seems to have made the command fail.
	Refusal *Refusal `json:"refusal,omitempty"`

	Inputs     Inputs      `json:"inputs"`
	Env        []Variable  `json:"env,omitempty"`
	Tools      []Tool      `json:"tools,omitempty"`
	Executable *Executable `json:"executable,omitempty"`
	// OtherCheckouts are ways by which the run may have used another worktree's code.
	OtherCheckouts []OtherCheckout `json:"other_checkouts,omitempty"`

	// Replays are the first results that a runner took from its cache.
	Replays []Replay `json:"replays,omitempty"`
	// OlderFiles are the first inputs that changed and kept an old time. Capture
	// leaves it empty, since that takes the manifest of an earlier run.
	OlderFiles []OlderFile `json:"older_files,omitempty"`
	// FailedLines are the first lines of a script after whose failure it went on.
	FailedLines []FailedLine `json:"failed_lines,omitempty"`

	// Log names the blob with the output; it is empty if there was none.
	Log gitstate.Digest `json:"log,omitempty"`
	// Reports are the report files that this run wrote.
	Reports []Report `json:"reports,omitempty"`
	// Tests is nil where neither a report nor the output said anything of tests.
	Tests     *Tests     `json:"tests,omitempty"`
	Artifacts []Artifact `json:"artifacts,omitempty"`
	// Parts are those that a run of a split check covered, sorted by name.
	Parts []Part `json:"parts,omitempty"`
}

// Identity returns the identity of the definition that was run.
func (r *Run) Identity() Identity {
	if r.Redacted != nil {
		return *r.Redacted
	}
	return r.Definition.Identity()
}

// Inputs pins the files on which a run depended.
type Inputs struct {
	// Rules is 2, or 0 for a run of the first release. That did not pin the files
	// that a command names, other checks' artifacts, or what a symlink leads to.
	Rules int `json:"rules,omitempty"`
	// Exclude and Outputs are all the patterns that left files out, the
	// project's as well as the definition's.
	Exclude []string `json:"exclude,omitempty"`
	Outputs []string `json:"outputs,omitempty"`
	// Scope is set where those and the definition do not describe the inputs.
	Scope *gitstate.Scope `json:"scope,omitempty"`
	// Before and After are Merkle roots. A run counts only if they are equal.
	Before gitstate.Digest `json:"before"`
	After  gitstate.Digest `json:"after"`
	Files  int             `json:"files"`
	// Shared identifies the inputs of a split check that belong to no package,
	// less its extra inputs. It only helps to find the run.
	Shared gitstate.Digest `json:"shared,omitempty"`
	// Written, Touched and Unreadable name the first few files that changed
	// during the run, were rewritten with the same bytes, or could not be read.
	Written    []string `json:"written,omitempty"`
	Touched    []string `json:"touched,omitempty"`
	Unreadable []string `json:"unreadable,omitempty"`
	// Hidden says that a sandbox hid some of the unreadable ones.
	Hidden bool `json:"hidden,omitempty"`
	// Produced are files that the command names and wrote, and so are no inputs.
	Produced []string `json:"produced,omitempty"`
	// Built are the artifacts of the needed checks, as the run found them.
	Built []Artifact `json:"built,omitempty"`
	// Unpinned are directories that the check runs in or names, which held
	// files but no input.
	Unpinned []string `json:"unpinned,omitempty"`
	// DiffersFromLock are directories of installed dependencies, such as
	// node_modules, that held other packages than their lock file asks for.
	DiffersFromLock []string `json:"differs_from_lock,omitempty"`
}

// Report is a test report as the run left it.
type Report struct {
	Path string `json:"path"`
	// Blob names the redacted copy.
	Blob gitstate.Digest `json:"blob,omitempty"`
	// Error says why the report could not be read to its end.
	Error string `json:"error,omitempty"`
}

// Artifact is a file or directory as the run left it.
type Artifact struct {
	Path string `json:"path"`
	// Digest is empty if the artifact was absent or unreadable.
	Digest gitstate.Digest `json:"digest,omitempty"`
	// Error says why an artifact that is there could not be read.
	Error string `json:"error,omitempty"`
}

// Tests is what a report or a runner's output said.
type Tests struct {
	Format string `json:"format"`
	// Counted is false where the runner gave no numbers.
	Counted bool `json:"counted"`
	Passed  int  `json:"passed"`
	Failed  int  `json:"failed"`
	Skipped int  `json:"skipped"`
	// ByPart says that each test is known to belong to one of the run's parts.
	ByPart bool `json:"by_part,omitempty"`
	// Failing names the first failed tests, and Problems the first failures
	// outside any test.
	Failing  []string `json:"failing,omitempty"`
	Problems []string `json:"problems,omitempty"`
	// Retried is set where the runner ran a failed test again, and Flaky names
	// the first tests that then passed.
	Retried bool     `json:"retried,omitempty"`
	Flaky   []string `json:"flaky,omitempty"`
	// Outcomes names a blob with the full name and the outcome of each test.
	// Runs that the first release stored have none.
	Outcomes gitstate.Digest `json:"outcomes,omitempty"`

	// Seen names a blob that lists, one a line, the tests that ran in this or
	// an earlier run, and MostRan is the highest count among those runs.
	Seen    gitstate.Digest `json:"seen,omitempty"`
	MostRan int             `json:"most_ran,omitempty"`
	// Lost names the first tests that ran before and are now skipped or gone.
	Lost []string `json:"lost,omitempty"`
}

// Ran returns the number of tests that were not skipped.
func (t *Tests) Ran() int { return t.Passed + t.Failed }
