package crosscheck

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/app/recorder"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/cross"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/tree/split"
	"github.com/claimpin/claimpin/internal/tree/treecopy"
	"github.com/claimpin/claimpin/report"
)

// checkInputs runs a check, or each of its parts, in a copy that holds only its
// inputs. It records nothing.
func checkInputs(ctx context.Context, rec *recorder.Recorder, plan recorder.Plan, log io.Writer) (report.Item, error) {
	r, err := newRunner(rec, plan, log)
	if err != nil {
		return report.Item{}, err
	}
	item := report.Item{Type: report.TypeCrosscheck, ID: record.CrosscheckPrefix + plan.Name}
	if err := errors.Join(r.runOnInputs(ctx, &item), r.close()); err != nil {
		return report.Item{}, fmt.Errorf("crosscheck --inputs %s: %w", plan.Name, err)
	}
	item.Settle(report.Verified)
	if item.Verdict != report.Verified {
		item.Text = ""
	}
	return item, nil
}

func (r *runner) runOnInputs(ctx context.Context, item *report.Item) error {
	if err := r.open(ctx); err != nil {
		return err
	}
	files := r.filesIn(r.inputs)
	r.log.Line("claimpin: running ", r.plan.Name, " on ", plain.Count(len(files), "input"), " alone")
	if err := r.holdWithCarried(ctx, files); err != nil {
		return err
	}
	failedNeed, err := r.runNeeds(ctx)
	if err != nil {
		return err
	}
	if failedNeed.Problem != "" {
		item.Reasons = r.explainFailure("the check", failedNeed.Problem, files)
		return nil
	}
	if r.plan.Definition.Split != evidence.NoSplit {
		return r.runPartsOnInputs(ctx, item)
	}
	item.Text = "passes on its inputs alone"
	item.Reasons, err = r.runAndCompare(ctx, "the check", job{Plan: r.plan}, files, r.workTreeRun())
	return err
}

func (r *runner) holdWithCarried(ctx context.Context, files treecopy.Files) error {
	maps.Copy(files, r.filesIn(r.carried))
	return r.copy.Hold(ctx, files)
}

func (r *runner) runPartsOnInputs(ctx context.Context, item *report.Item) error {
	for _, pattern := range inputs.Built(r.rec.Project.Config, r.plan.Definition) {
		built, _ := doublestar.Glob(os.DirFS(r.copy.Root), pattern) // the config has checked the pattern
		for _, name := range built {
			r.copy.Keep(name)
		}
	}
	graph, inWorkTree := r.partsInWorkTree(), r.workTreeRun()
	item.Text = "each of " + plain.Count(len(graph.Parts), "part") + " passes on its inputs alone"
	for _, part := range graph.Parts {
		next, selected := jobForParts(r.plan, graph, []split.Part{part})
		files, err := r.filesOfParts(graph, selected)
		if err == nil {
			err = r.holdWithCarried(ctx, files)
		}
		if err != nil {
			return err
		}
		r.log.Line("  running ", part.Name)
		reasons, err := r.runAndCompare(ctx, "the part "+part.Name, next, files, inWorkTree)
		if err != nil {
			return err
		}
		item.Reasons = append(item.Reasons, reasons...)
	}
	return nil
}

// filesOfParts gives other crates empty source files, without which cargo
// refuses the whole workspace.
func (r *runner) filesOfParts(graph *split.Graph, selected []split.Part) (treecopy.Files, error) {
	files := treecopy.Files{}
	for _, part := range selected {
		for name := range graph.Inputs(part) {
			files[name] = r.rec.Project.Tree.Root
		}
	}
	var empty []string
	for file := range r.inputs.Files() {
		if graph.Tool == split.Cargo && path.Ext(file.Path) == ".rs" && files[file.Path] == "" {
			files[file.Path], empty = r.copy.Scratch("empty"), append(empty, file.Path)
		}
	}
	return files, writeAll(r.copy.Scratch("empty"), empty, "")
}

// runAndCompare also fails a run in which tests skip themselves for want of a file.
func (r *runner) runAndCompare(ctx context.Context, what string, check job, files treecopy.Files, inWorkTree cross.Run) ([]report.Reason, error) {
	run, err := r.run(ctx, check)
	if err != nil {
		return nil, err
	}
	r.showLogIfFailed(run)
	if check.Definition.Split != evidence.NoSplit {
		inWorkTree = inWorkTree.InSuitesOf(run)
	}
	switch lacking := run.Lacks(inWorkTree); {
	case run.Failure() != "" && inWorkTree.Failure() != "":
		return []report.Reason{{Verdict: report.Failed, Kind: report.KindExit, Detail: what + " fails in the work tree too: " + run.Failure(), Advice: "make it pass"}}, nil
	case run.Failure() != "":
		return r.explainFailure(what, run.Failure(), files), nil
	case run.Complete && len(lacking) > 0:
		return r.explainFailure(what, cross.Some(lacking)+" ran in the work tree, but not there", files), nil
	}
	return nil, nil
}

// explainFailure names the files that were left out and that the output mentions.
func (r *runner) explainFailure(what, failure string, files treecopy.Files) []report.Reason {
	const maxSearched = 64 << 10
	output := r.lastLog[max(0, len(r.lastLog)-maxSearched):]
	mentioned := list.Filter(slices.Sorted(maps.Keys(r.unignored)), func(name string) bool {
		return files[name] == "" && bytes.Contains(output, []byte(name))
	})
	detail := what + " does not pass on its inputs alone, so it reads something that is not pinned: " + failure
	if len(mentioned) > 0 {
		detail += "; its output names " + cross.Some(mentioned)
	}
	return []report.Reason{{
		Verdict: report.Failed, Kind: report.KindInput, Detail: detail,
		Advice: "add what it reads to extra_inputs in claimpin.toml, or to copy if a change in it cannot change the result",
	}}
}
