package task

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
)

// Log returns the stored output of a check, a run, an effect, or a claim's checks.
func (t *Task) Log(ctx context.Context, id string) ([]byte, error) {
	judged, found, err := t.lookUp(ctx, id)
	if err != nil {
		return nil, err
	}
	sources := judged.shares(found)
	if len(sources) == 0 {
		return nil, fault.New(fault.ErrNotFound, id+" has no run, and so no log", "`claimpin show "+id+"` says what it has")
	}
	var all []byte
	for _, source := range sources {
		log, err := judged.op.logOf(source.Run)
		if err != nil {
			return nil, err
		}
		if len(sources) > 1 {
			all = fmt.Appendf(all, "==> %s <==\n", headingOf(source))
		}
		all = append(all, log...)
	}
	return all, nil
}

// maxPartsInHeading bounds the parts that the line above a log names.
const maxPartsInHeading = 5

func headingOf(source judge.Share) string {
	var parts []string
	for _, part := range source.Parts {
		parts = append(parts, part.Name)
	}
	return strings.TrimSpace(source.Run.Item() + " " + plain.Some(parts, maxPartsInHeading))
}

// shares is executions with every run on which a split check rests, and the
// parts that each decides.
func (j *Judgement) shares(found subject) []judge.Share {
	var shares []judge.Share
	for _, r := range j.executions(found) {
		var ofParts []judge.Share
		if found.item != nil && r.Run != nil && len(r.Run.Parts) > 0 {
			ofParts = j.judge.Check(j.op.Task, r.Item()).Shares
		}
		if len(ofParts) == 0 {
			ofParts = []judge.Share{{Run: r}}
		}
		shares = append(shares, ofParts...)
	}
	return shares
}

// executions returns the runs, or the step of an effect, behind a subject.
func (j *Judgement) executions(found subject) []*record.Record {
	var sources []*record.Record
	switch item := found.item; {
	case item != nil && item.Run != nil:
		sources = []*record.Record{j.runOf(item.ID)}
	case item != nil && len(item.Checks) > 0:
		for _, name := range item.Checks {
			sources = append(sources, j.runOf(name))
		}
	default:
		// The last one counts, but a probe's output does not replace the command's.
		for _, r := range found.records {
			if r.Run != nil || r.Effect != nil && (sources == nil || r.Effect.Witness == record.ByExit) {
				sources = []*record.Record{r}
			}
		}
	}
	return slices.DeleteFunc(sources, func(r *record.Record) bool { return r == nil })
}

func (op *operation) logOf(r *record.Record) ([]byte, error) {
	var name gitstate.Digest
	if r.Run != nil {
		name = r.Run.Log
	} else {
		name = r.Effect.Log
	}
	if name == "" {
		return nil, nil
	}
	log, err := op.Project.Store.Blob(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !r.Stored:
		return nil, fault.New(fault.ErrNotFound, "the log of "+r.Item()+" was withheld by the machine that ran it", "export or push there with --logs, or run it here")
	case err != nil:
		return nil, hint.Wrap(fmt.Errorf("the log of %s cannot be read: %w", r.Item(), err), "run it again for a new one")
	}
	return log, nil
}
