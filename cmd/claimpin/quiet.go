package main

import (
	"context"
	"strings"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

// The end of a log that a quiet command shows.
const (
	logEndLines     = 30
	logEndLineBytes = 400
)

// printFailureLogs prints the end of the log of each run that did not pass.
func (a *app) printFailureLogs(ctx context.Context, t *task.Task, outcomes []report.Outcome) {
	p := render.New(a.stderr)
	for _, outcome := range outcomes {
		if outcome.Status == 0 || outcome.Item.Run == nil {
			continue
		}
		log, err := t.Log(ctx, outcome.Item.Run.ID)
		if err != nil || len(log) == 0 {
			continue // the verdict says what there is to say
		}
		lines := strings.Split(strings.TrimRight(plain.Lines(string(log)), "\n"), "\n")
		p.Line("the output of ", outcome.Item.ID, " ends:")
		for _, line := range lines[max(0, len(lines)-logEndLines):] {
			p.Line("  ", plain.Cut(strings.ReplaceAll(line, "\t", "    "), logEndLineBytes))
		}
	}
}
