// Package history turns records into events that people can read.
package history

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// RecordsAbout returns the records about an ID, with those of every claim that it
// superseded or that superseded it.
func RecordsAbout(records []*record.Record, id string) []*record.Record {
	related := map[string]bool{id: id != ""}
	for grew := true; grew; {
		grew = false
		for _, r := range records {
			if c := r.Claim; c != nil && c.Supersedes != "" && related[c.ID] != related[c.Supersedes] {
				related[c.ID], related[c.Supersedes], grew = true, true, true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(records), func(r *record.Record) bool { return !related[r.Item()] })
}

// event is a report.Event while its text is put together.
type event report.Event

// NewEvent describes a record.
func NewEvent(r *record.Record, trust report.Trust) report.Event {
	e := event{
		Record: string(r.ID), Type: string(r.Kind()), ID: r.Item(), Details: []string{},
		At: r.At, Commit: r.Commit, Branch: r.Branch, Key: r.Signers[0], Trust: trust, Agent: r.Agent, Dirty: r.Dirty,
	}
	switch r.Kind() {
	case record.KindRun:
		e.run(r)
	case record.KindCrosscheck:
		e.crosscheck(r.Crosscheck)
	case record.KindClaim:
		e.claim(r.Claim)
	case record.KindTodo:
		e.Text = r.Todo.Text
	case record.KindRequire:
		e.Text = "each requirement under it needs a verified claim"
	case record.KindDrop:
		e.Text = join("; ", prefixed("it was ", string(r.Drop.Verdict)), r.Drop.Why)
	case record.KindEffect:
		e.Text = join("; ", join(", by ", string(r.Effect.Outcome), string(r.Effect.Witness)), report.Command(r.Effect.Command).String())
		e.add(prefixed("destination ", r.Effect.Destination), prefixed("probe ", r.Effect.Probe))
	case record.KindCheckpoint:
		e.checkpoint(r.Checkpoint)
	case record.KindClose:
		e.Text = join("; ", fmt.Sprintf("retired %d records", len(r.Close.Retires)), prefixed("not verified: ", strings.Join(r.Close.Unverified, ", ")))
	}
	return report.Event(e)
}

// maxPartsInText bounds the parts of a split check that a run's one line names.
const maxPartsInText = 3

func (e *event) run(r *record.Record) {
	run := r.Run
	e.Text = fmt.Sprintf("exit %d", run.ExitStatus)
	if t := run.Tests; t != nil && t.Counted {
		e.Text += fmt.Sprintf(", %d passed, %d failed, %d skipped", t.Passed, t.Failed, t.Skipped)
	}
	e.Text += "; " + record.CommandLine(run.Definition)
	var parts []string
	for _, part := range run.Parts {
		parts = append(parts, part.Name)
	}
	if len(parts) > maxPartsInText {
		e.Text += fmt.Sprintf("; %d parts", len(parts))
		e.add("parts " + strings.Join(parts, " "))
	} else if len(parts) > 0 {
		e.Text += "; parts " + strings.Join(parts, " ")
	}
	e.add(fmt.Sprintf("took %s", run.FinishedAt.Sub(run.StartedAt).Round(time.Millisecond)),
		fmt.Sprintf("inputs %s, files: %d", run.Inputs.Before, run.Inputs.Files))
	for i, tool := range run.Tools {
		e.add("tool " + run.Definition.Tools[i] + ": " + tool.Shown)
	}
	e.add(prefixed("env ", strings.Join(run.Definition.Env, ", ")))
	for _, file := range run.Reports {
		e.add("report " + file.Path)
	}
	for _, artifact := range run.Artifacts {
		e.add(join(" ", "artifact", artifact.Path, string(artifact.Digest)))
	}
}

func (e *event) crosscheck(c *record.Crosscheck) {
	e.Text = fmt.Sprintf("%s, against %.7s", c.Outcome, c.Base.Commit)
	if len(c.Findings) > 0 {
		e.Text += "; " + plain.Count(len(c.Findings), "finding")
	}
	e.add(c.Why, "inputs "+string(c.Inputs))
	for _, failure := range c.Noticed {
		e.add(join(": ", "noticed by "+failure.Test, failure.Message))
	}
	for _, f := range c.Findings {
		e.add(join("; ", join(": ", string(f.Kind)+" "+f.Test, f.Failure), prefixed("accepted: ", f.Accepted)))
	}
}

func (e *event) claim(c *record.Claim) {
	e.Text = c.Text + prefixed(" (supersedes ", c.Supersedes)
	if c.Supersedes != "" {
		e.Text += ")"
	}
	if c.Guess {
		e.Type = "guess"
	}
	if c.Confirmed != nil {
		e.Type, e.Text = "confirm", join("; ", append([]string{c.Text}, c.Confirmed.Changes...)...)
	}
	for _, p := range c.Checks {
		e.add(join(": ", "check "+p.Name, p.Shown))
	}
	for _, name := range c.Tests {
		e.add("test " + name)
	}
	if c.FailsBefore {
		e.add("must fail without the change")
	}
	for _, p := range c.Requirements {
		const most = 300
		text := []rune(strings.Join(strings.Fields(p.Text), " "))
		if len(text) > most {
			text = append(text[:most], '…')
		}
		e.add(fmt.Sprintf("requirement %s: %s", p.Ref, string(text)))
	}
	for _, p := range c.Files {
		e.add(join(" ", "file", p.Path, string(p.Digest)))
	}
	for _, p := range c.Evidence {
		e.add(join(" ", "evidence", p.Ref, p.Digest))
	}
}

func (e *event) checkpoint(c *record.Checkpoint) {
	e.Text = join("; ", c.Summary, prefixed("next: ", c.Next))
	for _, run := range c.Runs {
		e.add(fmt.Sprintf("check %s was %s: exit %d; %s", run.Check, run.Verdict, run.Status, strings.Join(run.Command, " ")))
		for _, artifact := range run.Artifacts {
			e.add(join(" ", "artifact", artifact.Path, string(artifact.Digest)))
		}
	}
	for _, version := range c.Requirements {
		e.add(fmt.Sprintf("requirement %s %s", version.Ref, version.Digest))
	}
}

func (e *event) add(details ...string) { e.Details = append(e.Details, nonEmpty(details)...) }

func join(separator string, parts ...string) string { return strings.Join(nonEmpty(parts), separator) }

func nonEmpty(parts []string) []string {
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
