package recorder

import (
	"errors"
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// maxRuns is how often one Sequence runs a check whose inputs its other runs change.
const maxRuns = 2

// ErrInterrupted ends a Sequence in which a run was interrupted.
var ErrInterrupted = errors.New("interrupted")

// Sequence runs checks one after another, each after the checks that it needs.
// `run` and `gate --run` share it.
type Sequence struct {
	Recorder *Recorder
	// Execute runs one check. It may return nil and no error for a check that
	// left no run, and the sequence then goes on.
	Execute func(Plan) (*Executed, error)
	// Ready reports whether a check is verified with its artifacts in place.
	Ready func(check string) (bool, error)
	// Skipped is told of a check that is not run because one that it needs did not pass.
	Skipped func(check string, why report.Reason)

	runs map[string]int
	// last holds each check's last run, or nil where it was tried and left none.
	last map[string]*Executed
}

// Run runs the plans, and before each the checks that it needs and that are not ready.
func (s *Sequence) Run(plans []Plan) error {
	if s.runs == nil {
		s.runs, s.last = map[string]int{}, map[string]*Executed{}
	}
	// passed has an entry for each check that this call has dealt with.
	passed := map[string]bool{}
	for _, plan := range plans {
		for _, name := range inputs.Needs(s.Recorder.Project.Config, plan.Definition) {
			if err := s.runNeed(name, plans, passed); err != nil {
				return err
			}
		}
		if err := s.runOnce(plan, passed); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sequence) runNeed(name string, asked []Plan, passed map[string]bool) error {
	if _, done := passed[name]; done {
		return nil
	}
	if at := slices.IndexFunc(asked, func(plan Plan) bool { return plan.Name == name }); at >= 0 {
		return s.runOnce(asked[at], passed)
	}
	ready, err := s.Ready(name)
	if err != nil || ready || !s.mayRun(name) {
		passed[name] = ready
		return err
	}
	plan, err := s.Recorder.Plan(name)
	if err != nil {
		return err
	}
	return s.runOnce(plan, passed)
}

func (s *Sequence) runOnce(plan Plan, passed map[string]bool) error {
	if _, done := passed[plan.Name]; done {
		return nil
	}
	passed[plan.Name], s.last[plan.Name] = false, nil
	s.runs[plan.Name]++
	for _, need := range inputs.Needs(s.Recorder.Project.Config, plan.Definition) {
		if !passed[need] {
			s.Skipped(plan.Name, report.Reason{Verdict: report.NeverRun, Kind: report.KindEvidence, Subject: need,
				Detail: "is needed first, and did not pass", Advice: "make " + need + " pass"})
			return nil
		}
	}
	executed, err := s.Execute(plan)
	if err != nil || executed == nil {
		return err
	}
	passed[plan.Name], s.last[plan.Name] = executed.Item.Verdict == report.Verified, executed
	if executed.Record.Run.Interrupted {
		return ErrInterrupted
	}
	return nil
}

// Next returns those of the stale checks that are worth running.
func (s *Sequence) Next(stale []string) []string {
	return ProducersFirst(s.Recorder.Project.Config, list.Filter(stale, s.mayRun))
}

// ProducersFirst moves the checks with artifacts to the front, since the others
// may read what they write.
func ProducersFirst(c *config.Config, names []string) []string {
	return slices.Concat(
		list.Filter(names, func(name string) bool { return len(c.Checks[name].Artifacts) > 0 }),
		list.Filter(names, func(name string) bool { return len(c.Checks[name].Artifacts) == 0 }))
}

// mayRun reports whether a check has not run yet, or a later run has changed
// what it depended on. A check that just failed is not run again.
func (s *Sequence) mayRun(name string) bool {
	last := s.last[name]
	switch {
	case s.runs[name] == 0:
		return true
	case s.runs[name] >= maxRuns || last == nil:
		return false
	default:
		return last.Item.Verdict == report.Verified || s.inputsChanged(last.Record)
	}
}

func (s *Sequence) inputsChanged(r *record.Record) bool {
	now := s.Recorder.Present.Content(inputs.Of(s.Recorder.Project.Config, r.Run.Definition))
	return r.Run.Inputs.Before == r.Run.Inputs.After && now.Root != r.Run.Inputs.After && len(r.Run.Inputs.Produced) == 0
}
