// Package exchange moves a task's records between machines: in files, through
// a git remote, and with further signatures.
//
// Whatever the way, the same records travel, and what arrives is checked and
// then kept as it came. Nothing that was sent or received is ever changed.
package exchange

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/report"
	"github.com/claimpin/claimpin/signing"
)

// outgoing is the records that travel with the current task.
type outgoing struct {
	// nodes says how much of the manifests is sent.
	nodes   nodeBudget
	project *project.Project
	task    *ledger.Task
	// records are the task's own, oldest first, and then runs of other tasks.
	records []*record.Record
	// deciding are the runs on which the checks' verdicts now rest.
	deciding []*record.Record
	// counting are those, with the newest runs that were judged beside them.
	counting []*record.Record
}

// selectOutgoing chooses the records. alsoSent reports whether the reader gets
// the export at a path beside them.
func selectOutgoing(ctx context.Context, present *observe.Present, alsoSent func(path string) bool) (*outgoing, error) {
	p := present.Project
	task, err := p.LoadTask(ctx)
	if err != nil {
		return nil, err
	}
	o := &outgoing{project: p, task: task, nodes: nodeBudget{bytes: nodesInFile}}
	// Records that a close retired are not sent. The close lists them, so no reader misses them.
	for _, r := range task.All {
		if r.Close != nil {
			o.records = append(o.records, r)
		}
	}
	o.records = append(o.records, task.SinceClose...)
	compared, err := o.findDeciding(ctx, present)
	if err != nil {
		return nil, err
	}
	o.records = append(o.records, o.matchingRuns(slices.Concat(task.SinceClose, compared))...)
	if len(o.records) == 0 {
		return nil, fault.New(fault.ErrNotFound, "task "+task.Name+" has no records", "run a check first, or choose a task from `claimpin task list` with --task")
	}
	return o, o.refuseHiddenDamage(alsoSent)
}

func noFile(string) bool { return false }

// findDeciding finds the deciding runs, and returns them with all that the judge
// compared with them. It need not ask a forge or run a probe: a run that another
// environment would choose has the same definition and content, so it is sent too.
func (o *outgoing) findDeciding(ctx context.Context, present *observe.Present) ([]*record.Record, error) {
	if _, err := present.Snapshot(); err != nil {
		return nil, err
	}
	j, err := present.FilesOnly().Judge()
	if err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for _, item := range j.Task(o.task).Items {
		if item.Type == report.TypeCheck {
			names[item.ID] = true
		}
	}
	for name, check := range o.project.Config.Checks {
		if check.Required != config.NotRequired { // the gate may ask for more than verify does
			names[name] = true
		}
	}
	var compared []*record.Record
	// Where an artifact is absent, a run rests on the run of the needed check that wrote it.
	for _, name := range inputs.InOrder(o.project.Config, slices.Sorted(maps.Keys(names))) {
		if check := j.Check(o.task, name); check.Run != nil {
			o.deciding = append(o.deciding, check.Deciding()...)
			o.counting = append(o.counting, check.Counting...)
			compared = append(compared, check.Matching...)
		}
	}
	return append(compared, o.deciding...), ctx.Err()
}

// matchingRuns returns the other tasks' runs that share definition and content with
// one of the given records. Without them, a failure could be left behind by
// running the check again under another task's name.
func (o *outgoing) matchingRuns(records []*record.Record) []*record.Record {
	type runKey struct {
		check               string
		definition, content gitstate.Digest
	}
	keyOf := func(r *record.Record) runKey {
		return runKey{r.Run.Check, r.Run.Identity().Definition, record.ContentKey(r.Run)}
	}
	found := map[record.ID]*record.Record{}
	byKey := map[runKey][]*record.Record{}
	for _, r := range records {
		if r.Run != nil {
			byKey[keyOf(r)] = append(byKey[keyOf(r)], r)
		}
	}
	type otherCheck struct {
		task  *ledger.Task
		check string
	}
	others := map[otherCheck]bool{}
	for key := range byKey {
		for _, other := range o.project.Store.TasksWithRun(key.check, key.content) {
			others[otherCheck{other, key.check}] = true
		}
	}
	for other := range others {
		for _, run := range other.task.RunsToBorrow(other.check) {
			overlaps := func(r *record.Record) bool { return record.Overlap(r.Run, run.Run) }
			if run.Task != o.task.Name && !run.Run.Interrupted && slices.ContainsFunc(byKey[keyOf(run)], overlaps) {
				found[run.ID] = run
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *record.Record) int { return cmp.Compare(a.ID, b.ID) })
}

// leaveOutExportedPasses spares a committed export the other tasks' passes that
// lie beside it already, unless a verdict rests on them. Otherwise each task that
// ran a check on the same content would repeat all the tasks before it.
func (o *outgoing) leaveOutExportedPasses() {
	needed := map[record.ID]bool{}
	for _, r := range slices.Concat(o.deciding, o.counting) {
		needed[r.ID] = true
	}
	o.records = slices.DeleteFunc(o.records, func(r *record.Record) bool {
		return r.Task != o.task.Name && o.project.Store.IsExported(r) && !needed[r.ID] && judge.Passed(r.Run)
	})
}

// refuseHiddenDamage keeps a damaged record from vanishing on the way, which
// would make the copy look better than the original. A reader notices the gap
// if a later record names the damaged one, or if the damaged file is also sent.
func (o *outgoing) refuseHiddenDamage(alsoSent func(path string) bool) error {
	heads := o.task.Heads()
	for _, d := range o.task.UndroppedDamage() {
		if d.Bundle && !alsoSent(d.Path) || !d.Bundle && slices.Contains(heads, d.ID) {
			return fault.New(fault.ErrDamaged, d.Path+" "+d.Detail+", and a reader would not notice that it is left out",
				"`claimpin verify` says how to clear it")
		}
	}
	return nil
}

// signedRecord is a record's envelope and, for a run, that of its test result. Each
// has the signatures of all the copies here.
type signedRecord struct {
	record   *record.Record
	envelope *signing.Envelope
	// result is nil for what is not a run. It is unsigned for a run that came
	// without one: this machine does not vouch for what it did not see.
	result *signing.Envelope
}

func (o *outgoing) signedRecords(ctx context.Context) ([]signedRecord, error) {
	paths := o.project.Store.BundlesOf(o.task.Name)
	for _, r := range o.records {
		paths = append(paths, r.Bundles...)
	}
	known := contentsOf(o.project.Store, list.SortedSet(paths))
	complete := func(e *signing.Envelope) *signing.Envelope {
		if other := known.envelopes[record.IDOf(e.Payload)]; other != nil {
			e.Merge(other)
		}
		return e
	}
	key, err := o.project.Key()
	if err != nil {
		return nil, err
	}
	signedRecords := make([]signedRecord, len(o.records))
	for i, r := range o.records {
		envelope, err := o.project.Store.Envelope(r)
		if err != nil {
			return nil, err
		}
		signedRecords[i] = signedRecord{record: r, envelope: complete(envelope)}
		if r.Run == nil {
			continue
		}
		result := &signing.Envelope{PayloadType: signing.PayloadType}
		if result.Payload, err = testResult(r); err != nil {
			return nil, err
		}
		if key != nil && r.SignedBy(key.ID()) {
			// Envelope.Sign would verify each signature too, which this machine's own key does not need.
			signature, err := key.Sign(ctx, result.PayloadType, result.Payload)
			if err != nil {
				return nil, err
			}
			result.Signatures = []signing.Signature{signature}
		}
		signedRecords[i].result = complete(result)
	}
	return signedRecords, nil
}
