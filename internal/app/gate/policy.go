package gate

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/state/baseline"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
	"github.com/claimpin/claimpin/report"
)

// policies are the base's config and the change's own. The one that is not in
// force may be broken, and is then empty.
type policies struct {
	base, own *config.Config
	ownErr    error
	// edited means that the change, and not the base, made the two differ.
	edited bool
}

func readPolicies(base *baseline.Base, root string, accept bool) (policies, error) {
	var p policies
	var err error
	if p.base, err = base.Tip.Policy(); err != nil {
		if !accept {
			return p, fmt.Errorf("the policy at %s cannot be used; a change that mends it needs --accept-policy: %w", base.Name, err)
		}
		p.base = &config.Config{Exists: true}
	}
	p.own, p.ownErr = project.LoadConfig(root)
	if p.ownErr != nil {
		if accept {
			return p, p.ownErr
		}
		p.own, p.edited = &config.Config{}, true
		return p, nil
	}
	var text []byte
	if p.own.Exists {
		if text, err = os.ReadFile(filepath.Join(root, config.FileName)); err != nil {
			return p, hint.Wrap(err, "run the gate on a checkout that nothing else is changing")
		}
	}
	same := func(tree *baseline.Tree) bool {
		old, err := tree.ReadFile(config.FileName)
		return (err == nil) == p.own.Exists && bytes.Equal(withLF(old), withLF(text))
	}
	p.edited = !same(base.Tip) && !same(base.Fork)
	return p, nil
}

func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

func asksAnything(policy *config.Config) bool {
	required := func(c config.Check) bool {
		return c.Required != config.NotRequired || c.Crosscheck.Mode != config.CrosscheckOff
	}
	return len(policy.Gate.Require)+len(policy.Gate.Protect) > 0 || slices.ContainsFunc(slices.Collect(maps.Values(policy.Checks)), required)
}

func (g *gate) emptyPolicy() report.Warning {
	whose := "at " + g.Base
	if g.AcceptPolicy {
		whose = "in this checkout"
	}
	detail := config.FileName + " " + whose + " has no required check, require or protect"
	if !g.project.Config.Exists {
		detail = "there is no " + config.FileName + " " + whose
	}
	if asksAnything(g.policies.own) {
		return report.Warning{Kind: report.WarnPolicy, Detail: detail + "; to judge by the change's own: " + g.again("--accept-policy").String()}
	}
	return report.Warning{Kind: report.WarnPolicy, Detail: detail + "; give a check `required = true` there"}
}

func nothingAsked() report.Item {
	item := itemOf(report.TypePolicy, config.FileName)
	item.Text = "the policy asks nothing of this change"
	return item
}

// reviewPolicy adds an item for an edited policy and for each protected file
// that the change touches.
func (g *gate) reviewPolicy(r *report.Report) {
	if g.policies.edited {
		r.Items = append(r.Items, g.policyEdit())
	}
	for _, d := range g.changed {
		if d.Path != config.FileName && g.protected.match(d) {
			r.Items = append(r.Items, g.forMaintainer(report.TypePolicy, d.Path,
				report.Reason{Verdict: report.Changed, Kind: report.KindFile, Subject: d.Path, Detail: "is protected, and was " + string(d.How)}))
		}
	}
	differences := slices.Concat(g.changed, g.behind)
	for _, pattern := range g.project.Config.Gate.Protect {
		one := compile(pattern)
		if !g.base.Tip.Matches(one.root) && !slices.ContainsFunc(differences, one.match) {
			r.Warnings = append(r.Warnings, report.Warning{Kind: report.WarnPolicy, Detail: "protect lists " + pattern + ", which matches no file"})
		}
	}
}

// protectedFiles matches what either policy protects, and all that a protected
// symbolic link leads to. The change's own patterns count only once accepted.
func (g *gate) protectedFiles() globs {
	patterns := slices.Concat(g.policies.base.Gate.Protect, g.project.Config.Gate.Protect)
	followed := map[string]bool{}
	for {
		links := list.Filter(g.base.Tip.Links(compile(patterns...).root), func(link string) bool { return !followed[link] })
		if len(links) == 0 {
			return compile(patterns...)
		}
		for _, link := range links {
			followed[link] = true
			for _, path := range g.base.Tip.Way(link) {
				patterns = append(patterns, pathglob.Escape(path))
			}
		}
	}
}

// policyEdit shows the reviewer what the change does to the policy. That alone
// does not block, since the edit has no say in this judgement.
func (g *gate) policyEdit() report.Item {
	reason := report.Reason{Verdict: report.Changed, Kind: report.KindFile, Subject: config.FileName}
	if err := g.policies.ownErr; err != nil {
		problem, way := hint.Split(err)
		reason.Verdict, reason.Detail, reason.Advice = report.Unknown, "cannot be used, which would stop every later gate: "+problem, way
		return itemOf(report.TypePolicy, config.FileName, reason)
	}
	before := g.policies.base
	if forked, err := g.base.Fork.Policy(); err == nil {
		before = forked
	}
	var reasons []report.Reason
	for _, phrase := range describeEdit(before, g.policies.own) {
		reason.Detail = phrase
		reasons = append(reasons, reason)
	}
	if g.AcceptPolicy || g.protected.match(baseline.Difference{Path: config.FileName}) {
		return g.forMaintainer(report.TypePolicy, config.FileName, reasons...)
	}
	item := itemOf(report.TypePolicy, config.FileName, reasons...)
	item.Text, item.Blocking = "judged by the base's policy; this one takes over once merged", new(false)
	return item
}

// reviewHistory says where the comparison with the base is not the whole truth.
func (g *gate) reviewHistory(r *report.Report) {
	switch {
	case g.base.Unrelated && (len(r.Items) > 0 || len(g.edits) > 0):
		r.Warnings = append(r.Warnings, report.Warning{Kind: report.WarnBase, Detail: "the fetched history does not show where this change left " + g.Base +
			", so whatever the base did since counts against it; if the base has moved: git fetch --unshallow"})
	case len(g.behind) > 0:
		example := g.behind[max(0, slices.IndexFunc(g.behind, g.protected.match))]
		r.Warnings = append(r.Warnings, report.Warning{Kind: report.WarnBase, Detail: fmt.Sprintf(
			"the base has moved: this checkout lacks its changes to %s, such as %s, and is judged without them; to judge the merge: git merge %s",
			plain.Count(len(g.behind), "file"), example.Path, g.Base)})
	}
}
