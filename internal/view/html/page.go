// Package html renders a result as one self-contained page for a reviewer. The
// page loads nothing, and works without its script.
package html

import (
	"cmp"
	"crypto/sha256"
	_ "embed" // for the page's assets
	"encoding/base64"
	"html/template"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/view/ciformat"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

var (
	//go:embed assets/page.tmpl
	layout string
	//go:embed assets/page.css
	style string
	//go:embed assets/search.js
	script string
)

// Setting is what a page shows beside the result.
type Setting struct {
	// Project is the name of the work tree's directory.
	Project string
	// Commit and Branch are those of HEAD. Either may be empty.
	Commit, Branch string
	// Uncommitted counts the files that differ from Commit.
	Uncommitted int
	// Base is the commit that the gate compared with.
	Base string
	Now  time.Time
	// Logs holds the output of the runs that failed, by the run's ID.
	Logs map[string]Log
}

// page is all that the template reads.
type page struct {
	Setting
	Command, Task string
	Summary       summary
	Checkpoint    *report.Checkpoint
	Causes        causeList
	Forecast      causeList
	Warnings      folded[warning]
	Table         table
	Others        otherList
	Unjudged      []unjudged
}

// unjudged is a guess, a todo or an unchecked note.
type unjudged struct {
	Label string
	report.Entry
}

// Verify returns the page for a task's report.
func Verify(r *report.Report, setting Setting) ([]byte, error) {
	p := reportPage("verify", r, setting)
	p.Summary.Headline = render.Tally(r.Items)
	if r.Gate != nil {
		p.Forecast = newCauseList("gate", render.Groups(r.Gate.Items), nil, setting.Logs)
		p.Forecast.Title = "The merge gate, against " + r.Gate.Branch + ", will also ask for"
	}
	return p.render()
}

// Gate returns the page for the gate's report.
func Gate(r *report.Report, setting Setting) ([]byte, error) {
	p := reportPage("gate", r, setting)
	p.Summary.Headline = ciformat.Conclusion(r)
	return p.render()
}

func reportPage(command string, r *report.Report, setting Setting) *page {
	p := &page{Setting: setting, Command: command, Task: r.Task, Checkpoint: r.Checkpoint, Summary: summarise(r.Items, r.OK)}
	p.Table = reportTable(r.Items)
	p.explain(render.Groups(r.Items), r.Items)
	p.Warnings = warningsOf([]report.Item{{Warnings: r.Warnings}}, r.Items)
	p.addUnjudged("guess", r.Guesses)
	p.addUnjudged("todo", r.Todos)
	p.addUnjudged("unchecked", r.Unchecked)
	return p
}

func (p *page) addUnjudged(label string, entries []report.Entry) {
	for _, entry := range entries {
		p.Unjudged = append(p.Unjudged, unjudged{label, entry})
	}
}

// Requirements returns the page for a whole project.
func Requirements(r *report.Requirements, setting Setting) ([]byte, error) {
	requirements := make([]report.Item, len(r.Requirements))
	// A check needs attention only where a requirement waits for it.
	awaited := map[string]bool{}
	for i, q := range r.Requirements {
		requirements[i] = requirementItem(q)
		if !q.Verdict.Passes() && len(q.Claims) > 0 {
			for _, check := range q.Claims[0].Checks {
				awaited[check] = true
			}
		}
	}
	p := &page{Setting: setting, Command: "requirements", Summary: summarise(requirements, r.OK), Table: projectTable(r)}
	p.Summary.Headline = projectHeadline(requirements, len(r.Damaged))
	checks := list.Filter(r.Checks, func(check report.Item) bool { return awaited[check.ID] })
	p.explain(render.Groups(worstFirst(r.Damaged, checks, requirements)), worstFirst(r.Damaged, r.Checks))
	p.Warnings = warningsOf(p.Table.claims(), r.Checks)
	return p.render()
}

// explain adds the causes, and the items that the table has no row for.
func (p *page) explain(groups []render.Group, items []report.Item) {
	p.Causes = newCauseList("cause", groups, p.Table.wordings(), p.Logs)
	p.Causes.Title = "Needs attention"
	p.Others = newOtherList(items, p.Causes, p.Logs)
}

func (p *page) render() ([]byte, error) {
	// The hash must be that of the text as it is written below.
	script := plain.Lines(script)
	hash := sha256.Sum256([]byte(script))
	t, err := template.New("page").Funcs(template.FuncMap{
		"style":      func() template.CSS { return template.CSS(style) },
		"script":     func() template.JS { return template.JS(script) },
		"scriptHash": func() string { return base64.StdEncoding.EncodeToString(hash[:]) },
		"causeOf":    p.Causes.of,
		"anchorOf":   p.Others.anchorOf,
		"diff":       diff,
		"spans":      codeSpans,
		"typeOf":     typeOf,
		"counts":     testCounts,
		"parts":      render.Parts,
		"count":      plain.Count,
		"short":      render.ShortCommit,
		"command":    commandLine,
		"time":       func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") },
		"outcome":    func(o report.CrosscheckOutcome) string { return cmp.Or(outcomeMeanings[o], string(o)) },
		"finding":    func(k report.FindingKind) string { return findingMeanings[k] },
	}).Parse(layout)
	if err != nil {
		return nil, err
	}
	var out strings.Builder
	if err := t.Execute(&out, p); err != nil {
		return nil, err
	}
	// The template escapes markup. This shows the characters that hide or reorder text.
	return []byte(plain.Lines(out.String())), nil
}

// folded is a list of which only the start shows until the reader asks for more.
type folded[T any] struct{ First, Rest []T }

// Len counts both parts.
func (f folded[T]) Len() int { return len(f.First) + len(f.Rest) }

func fold[T any](all []T, shown int) folded[T] {
	if len(all) <= shown+1 { // one more takes no more room than the line that would hide it
		return folded[T]{First: all}
	}
	return folded[T]{First: all[:shown], Rest: all[shown:]}
}
