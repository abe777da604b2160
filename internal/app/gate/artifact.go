package gate

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/report"
)

// shipment is a file or directory that is about to be released.
type shipment struct {
	// path is relative to the root, or as typed if it lies outside.
	path, abs string
	// producers are the checks that list path among their artifacts. Where none
	// does, as for a download, they are all that have artifacts, declared is
	// false, and an output of any name will do.
	producers []string
	declared  bool
}

// shipments resolves Artifacts, and makes their producers required.
func (g *gate) shipments() ([]shipment, error) {
	var shipments []shipment
	for _, typed := range g.Artifacts {
		if strings.TrimSpace(typed) == "" {
			return nil, hint.Wrap(errors.New("an --artifact is empty"), "check the variable or the quotes that it came from")
		}
		s := shipment{path: filepath.ToSlash(typed), abs: g.project.Abs(typed)}
		path, err := g.project.Path(typed)
		inTree := err == nil
		if inTree {
			s.path, s.abs = path, g.project.InTree(path)
		}
		var others []string
		for _, name := range slices.Sorted(maps.Keys(g.project.Config.Checks)) {
			outputs := g.project.Config.Checks[name].Artifacts
			switch {
			case inTree && compile(outputs...).match(baseline.Difference{Path: path}):
				s.producers, s.declared = append(s.producers, name), true
			case len(outputs) > 0:
				others = append(others, name)
			}
		}
		g.checks = append(g.checks, s.producers...)
		if !s.declared {
			s.producers = others
		}
		if !slices.ContainsFunc(shipments, func(other shipment) bool { return other.abs == s.abs }) {
			shipments = append(shipments, s)
		}
	}
	return shipments, nil
}

// judgeShipment compares a shipment, as it is after every run, with its producers' artifacts.
func (g *gate) judgeShipment(s shipment, v *judgement) report.Item {
	reason := report.Reason{Kind: report.KindArtifact, Subject: s.path}
	digest, err := digestOf(s.abs)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		reason.Verdict, reason.Detail, reason.Advice = report.Missing, "is not there", "download or build it before the gate"
	case err != nil:
		reason.Verdict, reason.Detail = report.Unknown, "could not be read: "+err.Error()
	case len(s.producers) == 0:
		reason.Verdict, reason.Detail = report.NeverRun, "is the output of no check: none in the policy has artifacts"
		reason.Advice = "list it among the artifacts of the check that builds it"
	}
	if reason.Verdict != "" {
		return itemOf(report.TypePolicy, s.path, reason)
	}

	reason.Verdict, reason.Advice = report.Changed, "ship the file that the run produced"
	reason.Detail = "has the digest " + string(digest[:12]) + ", which no verified run of " + strings.Join(s.producers, " or ") + " produced"
	for _, name := range s.producers {
		check := v.judge.JudgedCheck(name)
		isOutput := func(r *record.Record) bool {
			return slices.ContainsFunc(r.Run.Artifacts, func(a evidence.Artifact) bool { return g.isOutput(s, digest, a) })
		}
		runs := list.Filter(v.judge.VerifyingRuns(name), isOutput)
		if len(runs) > 0 {
			item := itemOf(report.TypePolicy, s.path)
			item.Text = "sha256:" + string(digest) + " is the output of " + name + ", run " + runs[0].ID.Short()
			return item
		}
		verdict := check.Item.Verdict
		if verdict != report.Verified && (s.declared || check.Run != nil && isOutput(check.Run)) {
			reason.Verdict, reason.Detail = verdict, "is an output of "+name+", which is "+string(verdict)
			reason.Advice, reason.Fix = "", check.Item.Fix
			if s.declared {
				reason.Fix = g.rules.Rerun
			}
		}
	}
	return itemOf(report.TypePolicy, s.path, reason)
}

// isOutput reports whether a shipment with that digest is the artifact, or lies
// in an artifact that is a directory and is whole.
func (g *gate) isOutput(s shipment, digest gitstate.Digest, a evidence.Artifact) bool {
	if a.Digest == digest {
		return a.Path == s.path || !s.declared
	}
	if !strings.HasPrefix(s.path, a.Path+"/") {
		return false
	}
	// A directory's digest holds a link's text, and says nothing of its target.
	resolved, err := filepath.EvalSymlinks(s.abs)
	whole, wholeErr := g.project.Tree.DigestPath(a.Path)
	return err == nil && wholeErr == nil && whole == a.Digest &&
		strings.HasPrefix(resolved, g.project.InTree(a.Path)+string(filepath.Separator))
}

// digestOf hashes what an upload of path would read, wherever that lies.
func digestOf(path string) (gitstate.Digest, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return (&gitstate.Worktree{Root: filepath.Dir(resolved)}).DigestPath(filepath.Base(resolved))
}
