// Package judge decides which of a task's items pass. It is pure: all that it
// knows comes from the records and from the answers of a Present, and it reads
// no file, clock or network itself.
package judge

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/tree/split"
	"github.com/claimpin/claimpin/report"
	"github.com/claimpin/claimpin/signing"
)

// Present is the observed state. It is asked only for what a verdict needs,
// and must give the same answer to the same question.
type Present interface {
	pin.Present
	Files
	// Requirements lists those under a REF.
	Requirements(spec.Ref) ([]spec.Requirement, error)
	// Variable is evidence.Variable.Holds.
	Variable(evidence.Variable) (holds, known bool)
	// Tool runs a probe. RanHere says that this machine signed a run with it;
	// without that, the answer may be ErrUntrustedProbe.
	Tool(dir, command string, ranHere bool) (evidence.Tool, error)
	// Executable hashes a program, or fails with fs.ErrNotExist.
	Executable(path string) (gitstate.Digest, error)
	// Program says which program a command would start now, if any, and whether that is the one at ran.
	Program(d evidence.Definition, ran string) (path string, same bool)
	HasBlob(gitstate.Digest) bool
	// HasListedSigner reports whether a signer in the config signed the record.
	HasListedSigner(*record.Record) bool
	// MatchTest looks a name up in the outcomes that a run stored in a blob.
	// Likely lists the names that may be asked for next.
	MatchTest(outcomes gitstate.Digest, name string, likely func() []string) (TestMatch, error)
	// FailingAtBase returns those of a run's failed tests that are known to fail
	// on the base's content too. Scope is the check's.
	FailingAtBase(*record.Record, gitstate.Scope) []string
	// Parts divides a split check, whose inputs are those in the scope.
	Parts(evidence.Definition, gitstate.Scope) (*split.Graph, error)
	// TasksWithRun returns the tasks that may hold a run of the check on that content.
	TasksWithRun(check string, content gitstate.Digest) []*ledger.Task
	// BorrowedContents returns the content keys of the runs that a task's exports borrowed for a check.
	BorrowedContents(task, check string) []gitstate.Digest
}

// Judge holds all that one judgement depends on. Use it for one moment only.
type Judge struct {
	Config  *config.Config
	Policy  Policy
	Present Present
	// Now matters only to max_age and to expiry dates.
	Now time.Time
	// Key is this machine's, or empty where it has none.
	Key signing.KeyID
	// SkipEnvironment leaves env and tools uncompared, for a caller that lacks
	// the shell in which checks are run. Each item that this affects says so.
	SkipEnvironment bool
	// Flags are added to each fix, so that it acts on the task that was judged.
	Flags []string
	// Root leads from where fixes are typed to the root, as "../"; there it is empty.
	Root string
	// TaskNow is set where a task is judged as of a checkpoint, to the task as it
	// is now: a later failure on the same content still counts.
	TaskNow *ledger.Task

	tasks   []*ledger.Task
	checks  map[string]*Check
	project *inputs.Project
}

// Task judges the records of a task since its last close.
func (j *Judge) Task(task *ledger.Task) *report.Report {
	j.begin(task)
	r := &report.Report{Task: task.Name}
	r.Items = slices.Concat(j.damage(task), j.effects(task))
	claims := j.claims(task)
	names := slices.Concat(task.Items(record.KindRun), j.requiredChecks())
	for _, claim := range claims {
		r.Items, names = append(r.Items, claim.item), append(names, claim.item.Checks...)
	}
	crosschecks := j.taskCrosschecks(task, claims)
	for _, item := range crosschecks {
		// An unknown crosscheck is left to a reviewer only if its check passes here.
		if item.AwaitsReview() {
			names = append(names, strings.TrimPrefix(item.ID, record.CrosscheckPrefix))
		}
	}
	r.Items = slices.Concat(r.Items, j.checkItems(names), crosschecks, j.requirements(task, task.Items(record.KindRequire), claims))
	addUnjudged(r, task)
	r.Finish()
	return r
}

// Item judges the one claim or effect with that ID, which must exist.
func (j *Judge) Item(task *ledger.Task, id string) report.Item {
	j.begin(task)
	if current := task.Latest(record.KindClaim, id); len(current) > 0 {
		return j.claim(MergeClaim(task, current))
	}
	return j.effect(task, EffectStep(task, id))
}

func (j *Judge) begin(tasks ...*ledger.Task) {
	if !slices.Equal(j.tasks, tasks) || j.checks == nil {
		j.tasks, j.checks = tasks, map[string]*Check{}
	}
}

func (j *Judge) requiredChecks() []string {
	return list.Filter(slices.Collect(maps.Keys(j.Config.Checks)), func(name string) bool { return j.Config.Checks[name].Required == config.Always })
}

func (j *Judge) checkItems(names []string) []report.Item {
	var items []report.Item
	for _, name := range list.SortedSet(names) {
		items = append(items, j.check(name).Item)
	}
	return items
}

func (j *Judge) fix(args ...string) report.Command {
	return report.Claimpin(slices.Concat(args, j.Flags)...)
}

// runFix returns the command that runs the named checks.
func (j *Judge) runFix(names ...string) report.Command {
	if j.Policy.Rerun != nil && slices.ContainsFunc(names, j.configured) {
		return j.Policy.Rerun
	}
	return j.fix(append([]string{"run"}, names...)...)
}

func (j *Judge) configured(check string) bool {
	_, ok := j.Config.Checks[check]
	return ok
}

// settled returns the item with its verdict: verified unless there is a reason.
func settled(item report.Item) report.Item {
	item.Settle(report.Verified)
	return item
}

// forTask returns a judge like j whose fixes act on the given task.
func (j *Judge) forTask(task *ledger.Task) *Judge {
	if task == j.tasks[0] {
		return j
	}
	other := *j
	other.Flags = []string{"--task", task.Name}
	return &other
}
