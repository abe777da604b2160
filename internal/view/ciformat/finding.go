// Package ciformat renders a report for GitHub Actions and GitLab CI.
//
// A report's strings come from records, which anyone can write. Every renderer
// keeps them text: none can start a workflow command, markup, a link or a
// mention. Every output stays within its host's size limit, and says what it
// left out.
package ciformat

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

const (
	maxLineBytes = 1000 // of one text, reason or warning
	maxNameBytes = 200  // of an item's ID
	maxLines     = 20   // reasons, or warnings, of one item
)

// oneLine returns s as one harmless line of at most limit bytes, without the two
// characters that XML forbids besides the controls.
func oneLine(s string, limit int) string {
	s = strings.ReplaceAll(strings.ReplaceAll(plain.Line(s), "\ufffe", `\ufffe`), "\uffff", `\uffff`)
	return plain.Cut(s, limit)
}

// finding is an item in plain lines.
type finding struct {
	item              *report.Item
	id, text, tests   string
	advice, fix       string
	reasons, warnings []string
}

// findings lists the items that block, then the rest, so that a size limit
// cuts what matters least.
func findings(r *report.Report) []finding {
	var blocking, rest []finding
	for i := range r.Items {
		f := describe(&r.Items[i])
		if f.item.Blocks() {
			blocking = append(blocking, f)
		} else {
			rest = append(rest, f)
		}
	}
	return append(blocking, rest...)
}

func describe(item *report.Item) finding {
	f := finding{
		item: item, id: oneLine(item.ID, maxNameBytes), text: oneLine(item.Text, maxLineBytes), advice: oneLine(item.Advice(), maxLineBytes),
		reasons: lines(item.Reasons, report.Reason.String), warnings: lines(item.Warnings, report.Warning.String),
	}
	f.tests = oneLine(render.Tests(*item), maxLineBytes)
	// A command that was cut or altered would do something else.
	if fix := item.Fix.String(); fix == oneLine(fix, maxLineBytes) {
		f.fix = fix
	}
	return f
}

func lines[T any](all []T, line func(T) string) []string {
	var out []string
	for _, each := range list.First(all, maxLines) {
		out = append(out, oneLine(line(each), maxLineBytes))
	}
	if len(all) > maxLines {
		out = append(out, fmt.Sprintf("and %d more", len(all)-maxLines))
	}
	return out
}

func (f *finding) headline() string {
	return fmt.Sprintf("%s %s is %s", f.item.Type, f.id, f.item.Verdict)
}

// body is all that there is to say after the headline. The fix comes early,
// where no length limit reaches it.
func (f *finding) body() []string {
	body := slices.Concat([]string{f.text}, f.reasons, []string{f.tests}, f.warnings)
	if way := render.WayOut(f.advice, f.fix); way != "" {
		body = slices.Insert(body, min(len(body), 2), "fix: "+way)
	}
	return slices.DeleteFunc(body, func(line string) bool { return line == "" })
}

// noteworthy reports whether a reviewer should look at the item.
func (f *finding) noteworthy() bool { return !f.item.Verdict.Passes() || len(f.warnings) > 0 }

// place is where a reviewer should look: at a requirement before any other
// file, and at the policy where no file is involved.
func (f *finding) place() (file string, line int) {
	for _, kind := range []report.Kind{report.KindRequirement, report.KindFile, report.KindDefinition, report.KindInput, report.KindArtifact} {
		for _, r := range f.item.Reasons {
			ref := spec.Ref(r.Subject)
			file = r.Subject
			if kind == report.KindRequirement {
				file = ref.Path()
			}
			isFile := !ref.Remote() && (kind != report.KindDefinition || file == config.FileName)
			if r.Kind == kind && isFile && isPath(file) {
				return file, max(r.Line, 1)
			}
		}
	}
	return config.FileName, 1
}

func isPath(s string) bool { return fs.ValidPath(s) && s != "." && s == oneLine(s, maxLineBytes) }

// Conclusion is the report's result in one sentence.
func Conclusion(r *report.Report) string {
	blocking := len(blockingIDs(r))
	switch {
	case len(r.Items) == 0:
		return "The gate has nothing to judge"
	case blocking == 0:
		return "The gate passes"
	}
	return fmt.Sprintf("The gate blocks on %d of %d", blocking, len(r.Items))
}

func blockingIDs(r *report.Report) []string {
	ids := []string{}
	for i := range r.Items {
		if r.Items[i].Blocks() {
			ids = append(ids, r.Items[i].ID)
		}
	}
	return ids
}

// worst is the verdict that decides the report, or "" if it has no items.
func worst(r *report.Report) report.Verdict {
	var verdict report.Verdict
	for i := range r.Items {
		verdict = cmp.Or(verdict, report.Verified)
		if item := &r.Items[i]; item.Blocks() && item.Verdict.Compare(verdict) < 0 {
			verdict = item.Verdict
		}
	}
	return verdict
}
