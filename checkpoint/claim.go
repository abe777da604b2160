package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/state/pinsource"
	"github.com/claimpin/claimpin/internal/state/workspace"
	"github.com/claimpin/claimpin/report"
)

// Claim is a sentence with what it rests on.
type Claim struct {
	Text string
	// ID defaults to a slug of Text. A claim that has it already is superseded.
	ID string
	// Checks names the checks that must pass. One need not exist yet.
	Checks []string
	// Requirements are the REFs that the claim answers, such as "SPEC.md#retries".
	Requirements []string
	// Files are pinned by content.
	Files []string
	// Evidence names CI artifacts, such as "github-artifact:OWNER/REPO/ID".
	Evidence []string
	// Guess lists the sentence apart, and never judges it.
	Guess bool
	// Supersedes is the ID of a claim or guess that this one corrects.
	Supersedes string
}

// Claim records a claim and returns it as judged now; a guess has no verdict.
//
// A claim inherits the requirements of one that it supersedes, and the pins of
// all that both cite. So saying it again clears nothing: only Confirm does.
func (t *Task) Claim(ctx context.Context, claim Claim) (Item, error) {
	task, err := t.load(ctx)
	if err != nil {
		return Item{}, err
	}
	stated, err := t.prepare(ctx, task, claim)
	if err != nil {
		return Item{}, err
	}
	return t.state(ctx, task, stated)
}

// statement is a claim that has been checked, with all but its checks pinned.
type statement = record.Claim

func (t *Task) prepare(ctx context.Context, task *ledger.Task, claim Claim) (*statement, error) {
	text, err := sentence("claim", claim.Text)
	if err != nil {
		return nil, err
	}
	s := &statement{ID: claim.ID, Text: text, Guess: claim.Guess, Supersedes: claim.Supersedes}
	if s.ID == "" {
		if s.ID = t.defaultID(task, record.KindClaim, text); slices.Contains(claim.Checks, s.ID) {
			s.ID = t.defaultID(task, record.KindClaim, text+" claim")
		}
	}
	if s.Supersedes == s.ID && len(task.Latest(record.KindClaim, s.ID)) > 0 {
		s.Supersedes = ""
	}
	if err := t.available(task, s.ID, record.KindClaim); err != nil {
		return nil, err
	}
	for _, name := range distinct(claim.Checks) {
		if name == s.ID {
			return nil, t.inUse(task, name, record.KindRun)
		}
		if err := t.available(task, name, record.KindRun); err != nil {
			return nil, err
		}
		s.Checks = append(s.Checks, record.CheckPin{Name: name})
	}
	if _, err := replaced(task, s); err != nil {
		return nil, err
	}
	source := t.w.Source(ctx)
	var errs [3]error
	s.Requirements, errs[0] = workspace.Each(claim.Requirements, func(typed string) (pin.Requirement, error) { return t.pinRequirement(source, typed) })
	s.Files, errs[1] = workspace.Each(claim.Files, func(typed string) (pin.File, error) {
		path, err := t.w.Path(typed)
		if err != nil {
			return pin.File{}, err
		}
		return pinFile(source, path)
	})
	s.Evidence, errs[2] = workspace.Each(claim.Evidence, func(ref string) (pin.Evidence, error) { return pinEvidence(source, ref) })
	s.Requirements, s.Files, s.Evidence = distinct(s.Requirements), distinct(s.Files), distinct(s.Evidence)
	return s, cmp.Or(errs[:]...)
}

func (t *Task) pinRequirement(source *pinsource.Source, typed string) (pin.Requirement, error) {
	ref, err := t.w.Ref(typed)
	if err != nil {
		return pin.Requirement{}, err
	}
	requirement, err := source.Requirement(ref)
	if err != nil {
		return pin.Requirement{}, requirementError(ref, err)
	}
	return pin.Of(requirement), nil
}

// requirementError adds the REF where the cause does not name it.
func requirementError(ref spec.Ref, err error) error {
	if ref.Remote() {
		return fmt.Errorf("requirement %s: %w", ref, err)
	}
	return fmt.Errorf("requirement %w", err)
}

func pinFile(source *pinsource.Source, path string) (pin.File, error) {
	digest, err := source.Digest(path)
	if errors.Is(err, fs.ErrNotExist) {
		return pin.File{}, hint.Wrap(fmt.Errorf("the file %s does not exist", path), "restore it, or state the claim without it")
	}
	return pin.File{Path: path, Digest: digest}, err
}

func pinEvidence(source *pinsource.Source, ref string) (pin.Evidence, error) {
	artifact, err := source.Artifact(ref)
	if err != nil {
		return pin.Evidence{}, fmt.Errorf("evidence %s: %w", ref, err)
	}
	return pin.Evidence{Ref: ref, Digest: artifact.Digest, ExpiresAt: artifact.ExpiresAt.UTC()}, nil
}

// replaced returns, as one, the claims that a statement takes the place of.
func replaced(task *ledger.Task, s *statement) (record.Claim, error) {
	old := task.Latest(record.KindClaim, s.ID)
	if s.Supersedes != "" {
		others := task.Latest(record.KindClaim, s.Supersedes)
		if len(others) == 0 {
			// Saying a correction again is harmless; its pins are inherited already.
			if slices.ContainsFunc(task.RecordsOf(record.KindClaim, s.ID), func(r *record.Record) bool { return r.Claim.Supersedes == s.Supersedes }) && len(old) > 0 {
				others = old
			} else {
				return record.Claim{}, notFound("live claim", s.Supersedes, task.Name, task.Items(record.KindClaim))
			}
		}
		old = slices.Concat(old, others)
	}
	// A guess was never judged, so it has no pins to hand down.
	merged := judge.MergeClaim(task, slices.DeleteFunc(slices.Clone(old), func(r *record.Record) bool { return r.Claim.Guess }))
	if s.Guess && !merged.Guess {
		return merged, hint.Wrap(fmt.Errorf("a guess cannot supersede the claim %s", merged.ID),
			"give the guess an ID of its own; if the claim is wrong, `claimpin drop "+merged.ID+"`")
	}
	return merged, nil
}

// state stores a statement with what it inherits.
func (t *Task) state(ctx context.Context, task *ledger.Task, s *statement) (Item, error) {
	old, err := replaced(task, s)
	if err != nil {
		return Item{}, err
	}
	for i, p := range s.Checks {
		s.Checks[i] = t.pinCheck(task, p.Name)
	}
	inherit(s, old)
	if task, err = t.w.Write(ctx, task, func(r *record.Record) { r.Claim = s }); err != nil {
		return Item{}, err
	}
	if s.Guess {
		return Item{Type: report.TypeClaim, ID: s.ID, Text: s.Text}.Listed(), nil
	}
	return t.item(ctx, task, s.ID)
}

// item judges one claim or effect that has just been written.
func (t *Task) item(ctx context.Context, task *ledger.Task, id string) (Item, error) {
	j, err := t.w.Judge(ctx)
	if err != nil {
		return Item{}, err
	}
	return j.Item(task, id).Listed(), nil
}

// pinCheck pins a check's present command, if it has one.
func (t *Task) pinCheck(task *ledger.Task, name string) record.CheckPin {
	p := record.CheckPin{Name: name}
	if definitions := judge.Definitions(t.w.Config, task, name); len(definitions) > 0 {
		defined := definitions[len(definitions)-1]
		p.Command = defined.Identity.Command
		p.Shown, _ = storable("command", record.CommandLine(defined.Definition))
	}
	if runs := task.Latest(record.KindRun, name); len(runs) > 0 {
		p.Inputs = runs[len(runs)-1].Run.Inputs.Before
	}
	return p
}

// inherit gives a statement the old pins in place of its own.
func inherit(s *statement, old record.Claim) {
	checkName := func(p record.CheckPin) string { return p.Name }
	requirementRef := func(p pin.Requirement) spec.Ref { return p.Ref }
	// A check that the old claim cited before it existed has no pin to hand down.
	oldChecks := slices.Concat(old.Checks, old.Abandoned)
	s.Checks = prefer(s.Checks, slices.DeleteFunc(slices.Clone(oldChecks), func(p record.CheckPin) bool { return p.Command == "" }), checkName)
	s.Abandoned = without(oldChecks, s.Checks, checkName)
	s.Requirements = slices.Concat(old.Requirements, without(s.Requirements, old.Requirements, requirementRef))
	s.Files = prefer(s.Files, old.Files, func(p pin.File) string { return p.Path })
	s.Evidence = prefer(s.Evidence, old.Evidence, func(p pin.Evidence) string { return p.Ref })
}

// prefer replaces each pin by the old ones that have its key, if there are any.
func prefer[P any, K comparable](pins, old []P, key func(P) K) []P {
	var kept []P
	for _, p := range pins {
		if same := slices.DeleteFunc(slices.Clone(old), func(o P) bool { return key(o) != key(p) }); len(same) > 0 {
			kept = append(kept, same...)
		} else {
			kept = append(kept, p)
		}
	}
	return kept
}

// without returns the pins whose keys none of the others has.
func without[P any, K comparable](pins, others []P, key func(P) K) []P {
	return slices.DeleteFunc(slices.Clone(pins), func(p P) bool {
		return slices.ContainsFunc(others, func(o P) bool { return key(o) == key(p) })
	})
}
