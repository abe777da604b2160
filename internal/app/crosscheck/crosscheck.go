// Package crosscheck finds out whether a check's tests test a change. In a copy
// of the work tree it runs the new tests on the old code, and the old tests on
// the new code. Package cross has the rules.
package crosscheck

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// Options says what to crosscheck.
type Options struct {
	// Checks is empty for every check that asks for a crosscheck or names tests.
	Checks []string
	// Base is empty for the default base.
	Base string
	// Accept holds patterns for tests whose findings are meant, and Why the reason.
	Accept []string
	Why    string
	// Inputs asks another question: does the check pass on its inputs alone?
	Inputs bool
	// Log takes progress; nil discards it.
	Log io.Writer
}

func (o Options) validate() error {
	switch {
	case o.Inputs && (o.Base != "" || len(o.Accept) > 0):
		return fault.New(fault.ErrInvalid, "--inputs compares with no base, and has no findings to accept", "leave out --base and --accept")
	case len(o.Accept) > 0 && strings.TrimSpace(o.Why) == "":
		return fault.New(fault.ErrInvalid, "--accept needs a reason, which the reviewer will read", "add --why TEXT")
	case len(o.Accept) == 0 && o.Why != "":
		return fault.New(fault.ErrInvalid, "--why explains an --accept, and there is none", "name the tests with --accept GLOB")
	}
	return nil
}

// Run crosschecks, records the results, and returns an item for each check.
func Run(ctx context.Context, rec *recorder.Recorder, options Options) (*report.Report, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	names := list.Distinct(options.Checks)
	if len(names) == 0 {
		names = defaultChecks(rec, options)
	}
	plans, err := list.Convert(names, rec.Plan)
	if err != nil {
		return nil, err
	}
	r := &report.Report{Task: rec.Task.Name}
	if options.Inputs {
		r.Items, err = list.Convert(plans, func(plan recorder.Plan) (report.Item, error) { return checkInputs(ctx, rec, plan, options.Log) })
	} else {
		r.Items, err = examineAndAccept(ctx, rec, plans, options)
	}
	if err != nil {
		return nil, err
	}
	r.Finish()
	return r, nil
}

// defaultChecks leaves out a check that is known to run no tests, such as a linter.
func defaultChecks(rec *recorder.Recorder, options Options) []string {
	all := rec.Project.CheckNames(rec.Task)
	if options.Inputs {
		return all
	}
	asked := rec.Project.Config.Crosschecked()
	chosen := list.Filter(all, func(name string) bool {
		hasTests := slices.ContainsFunc(rec.Task.Latest(record.KindRun, name), func(r *record.Record) bool { return r.Run.Tests != nil })
		return slices.Contains(asked, name) || hasTests || len(rec.Task.Latest(record.KindCrosscheck, record.CrosscheckPrefix+name)) > 0
	})
	if len(chosen) == 0 {
		return all
	}
	return chosen
}

func examineAndAccept(ctx context.Context, rec *recorder.Recorder, plans []recorder.Plan, options Options) ([]report.Item, error) {
	records, err := list.Convert(plans, func(plan recorder.Plan) (*record.Record, error) {
		base, err := chooseBase(ctx, rec, plan.Name, options.Base)
		if err != nil {
			return nil, err
		}
		if current := currentRecord(rec, plan.Name, base); current != nil && len(options.Accept) > 0 {
			return current, nil
		}
		return Record(ctx, rec, Request{Check: plan.Name, Base: base, Log: options.Log})
	})
	if err == nil && len(options.Accept) > 0 {
		err = accept(ctx, rec, records, options)
	}
	if err != nil {
		return nil, err
	}
	return list.Convert(records, func(r *record.Record) (report.Item, error) { return judgeRecord(rec, r) })
}

// currentRecord returns the task's newest crosscheck against base, if nothing has changed since.
func currentRecord(rec *recorder.Recorder, check string, base Base) *record.Record {
	j, err := rec.Present.Judge()
	if err != nil {
		return nil
	}
	for _, r := range slices.Backward(rec.Task.Undropped(record.KindCrosscheck, record.CrosscheckPrefix+check)) {
		if r.Crosscheck.Base.Commit == base.Commit && r.SignedBy(j.Key) {
			if j.Crosscheck(rec.Task, r).Current {
				return r
			}
			break
		}
	}
	return nil
}

// accept replaces each record in which a pattern names a finding by one that has the reason.
func accept(ctx context.Context, rec *recorder.Recorder, records []*record.Record, options Options) error {
	accepted := make([]*record.Crosscheck, len(records))
	for _, pattern := range options.Accept {
		matches := 0
		for i, r := range records {
			c := *r.Crosscheck
			if accepted[i] != nil {
				c = *accepted[i]
			}
			if count := c.Accept(pattern, strings.TrimSpace(options.Why)); count > 0 {
				accepted[i], matches = &c, matches+count
			}
		}
		if matches == 0 {
			return fault.New(fault.ErrNotFound, fmt.Sprintf("no finding is about a test that matches %q", pattern), "claimpin verify lists the findings")
		}
	}
	for i, c := range accepted {
		if c == nil {
			continue
		}
		draft, err := rec.NewDraft()
		if err != nil {
			return err
		}
		draft.Crosscheck, records[i] = c, &draft.Record
		if err := rec.Append(ctx, draft); err != nil {
			return err
		}
	}
	return nil
}

func judgeRecord(rec *recorder.Recorder, r *record.Record) (report.Item, error) {
	j, err := rec.Present.Judge()
	if err != nil {
		return report.Item{}, err
	}
	return j.Crosscheck(rec.Task, r).Item, nil
}
