// Package exchange moves a task's records between machines: in files, through
// a git remote, and with further signatures.
//
// Whatever the way, the same records travel, and what arrives is checked and
// then kept as it came. Nothing that was sent or received is ever changed.
package exchange

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/workspace"
	"github.com/claimpin/claimpin/report"
	"github.com/claimpin/claimpin/signing"
)

// cargo is the records that travel with the current task.
type cargo struct {
	w    *workspace.Workspace
	task *ledger.Task
	// records are the task's own, oldest first, and then runs of other tasks.
	records []*record.Record
	// deciding are the runs on which the checks' verdicts now rest.
	deciding []*record.Record
}

func gather(ctx context.Context, w *workspace.Workspace) (*cargo, error) {
	w.Forget()
	task, err := w.Load(ctx)
	if err != nil {
		return nil, err
	}
	c := &cargo{w: w, task: task}
	// What a close retired stays at home: the close lists it, so no reader misses it.
	for _, r := range task.All {
		if r.Close != nil {
			c.records = append(c.records, r)
		}
	}
	c.records = append(c.records, task.SinceClose...)
	weighed, err := c.judge(ctx)
	if err != nil {
		return nil, err
	}
	c.records = append(c.records, c.alike(slices.Concat(task.SinceClose, weighed))...)
	if len(c.records) == 0 {
		return nil, hint.Wrap(fmt.Errorf("task %s has no records", task.Name), "run a check first, or choose a task from `claimpin task list` with --task")
	}
	return c, nil
}

// judge finds the deciding runs, and returns them with all that were weighed
// against them. It asks no forge and runs no probe: a run that another
// environment would choose travels anyway, being alike.
func (c *cargo) judge(ctx context.Context) ([]*record.Record, error) {
	if _, err := c.w.Snapshot(ctx); err != nil {
		return nil, err
	}
	quiet := *c.w
	quiet.Offline, quiet.SkipEnvironment = true, true
	j, err := quiet.Judge(ctx)
	if err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for _, item := range j.Task(c.task).Items {
		if item.Type == report.TypeCheck {
			names[item.ID] = true
		}
	}
	for name, check := range c.w.Config.Checks {
		if check.Required != config.NotRequired { // the gate may ask for more than verify does
			names[name] = true
		}
	}
	var weighed []*record.Record
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if check := j.Check(c.task, name); check.Run != nil {
			c.deciding = append(c.deciding, check.Run)
			weighed = append(weighed, check.Matching...)
		}
	}
	return append(weighed, c.deciding...), ctx.Err()
}

// alike returns the other tasks' runs that share definition and content with
// one of the given records. Without them, a failure could be left behind by
// running the check again under another task's name.
func (c *cargo) alike(records []*record.Record) []*record.Record {
	type trial struct {
		check               string
		definition, content gitstate.Digest
	}
	trialOf := func(r *record.Record) trial {
		return trial{r.Run.Check, r.Run.Identity().Definition, r.Run.Inputs.Before}
	}
	found := map[record.ID]*record.Record{}
	tried := map[trial]bool{}
	for _, r := range records {
		if r.Run == nil || tried[trialOf(r)] {
			continue
		}
		wanted := trialOf(r)
		tried[wanted] = true
		for _, lender := range c.w.Store.TasksWithRun(wanted.check, wanted.content) {
			for _, run := range lender.RecordsOf(record.KindRun, wanted.check) {
				if run.Task != c.task.Name && !run.Run.Interrupted && trialOf(run) == wanted {
					found[run.ID] = run
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *record.Record) int { return cmp.Compare(a.ID, b.ID) })
}

// refuseHiddenDamage keeps a damaged record from vanishing on the way, which
// would make the copy look better than the original. A reader notices the gap
// if a later record names the damaged one, or if seen says that the reader
// gets the damaged file too.
func (c *cargo) refuseHiddenDamage(seen func(path string) bool) error {
	heads := c.task.Heads()
	for _, d := range c.task.UndroppedDamage() {
		if d.Bundle && !seen(d.Path) || !d.Bundle && slices.Contains(heads, d.ID) {
			return hint.Wrap(fmt.Errorf("%s %s, and a reader would not notice that it is left out", d.Path, d.Detail),
				"`claimpin verify` says how to clear it")
		}
	}
	return nil
}

// parcel is a record's envelope and, for a run, that of its test result. Each
// has the signatures of all the copies here.
type parcel struct {
	record   *record.Record
	envelope *signing.Envelope
	// result is nil for what is not a run. It is unsigned for a run that came
	// without one: this machine does not vouch for what it did not see.
	result *signing.Envelope
}

func (c *cargo) parcels(ctx context.Context) ([]parcel, error) {
	paths := ofTask(c.task.Name, c.w.Store.Bundles())
	for _, r := range c.records {
		paths = append(paths, r.Bundles...)
	}
	slices.Sort(paths)
	known := heldIn(slices.Compact(paths))
	complete := func(e *signing.Envelope) *signing.Envelope {
		if other := known.envelopes[record.IDOf(e.Payload)]; other != nil {
			e.Merge(other)
		}
		return e
	}
	key, err := c.w.Key()
	if err != nil {
		return nil, err
	}
	parcels := make([]parcel, len(c.records))
	for i, r := range c.records {
		envelope, err := c.w.Store.Envelope(r)
		if err != nil {
			return nil, err
		}
		parcels[i] = parcel{record: r, envelope: complete(envelope)}
		if r.Run == nil {
			continue
		}
		result := &signing.Envelope{PayloadType: signing.PayloadType}
		if result.Payload, err = testResult(r); err == nil && key != nil && r.SignedBy(key.ID()) {
			err = result.Sign(ctx, key)
		}
		if err != nil {
			return nil, err
		}
		parcels[i].result = complete(result)
	}
	return parcels, nil
}
