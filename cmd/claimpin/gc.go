package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/gc"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

func newGCCommand(a *app) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "gc",
		Short: "Free the space of closed tasks and old logs",
		Long: `Remove the records of closed tasks, and the blobs that no open task names.

The logs and reports of an open task stay, unless claimpin.toml sets
[retention] logs; a check whose log is removed is then missing until it is run
again. It is safe to run beside other claimpin commands.`,
		Example: "  claimpin gc --dry-run\n  claimpin task close && claimpin gc",
		Args:    arguments(0, 0, "no arguments"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			proj, err := a.project()
			if err != nil {
				return err
			}
			result, err := gc.Collect(cmd.Context(), proj.Store, gc.Options{KeepLogs: proj.Config.Retention.Logs, Now: time.Now(), DryRun: dryRun})
			if err != nil {
				return err
			}
			return emit(a, result, func(p *render.Printer) { printCollected(p, result) })
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only say what would be removed")
	return a.withJSON(cmd)
}

func printCollected(p *render.Printer, r *gc.Result) {
	removed, loses := "removed", "lost"
	if r.DryRun {
		removed, loses = "would remove", "would lose"
	}
	for _, part := range []struct {
		gc.Tally
		noun, why string
	}{
		{r.Records, "record", "of closed tasks: " + strings.Join(r.Tasks, ", ")},
		{r.Expired, "log", "older than [retention] logs"},
		{r.Unused, "blob", "that no open task names"},
		{r.Damaged, "blob", "with damage"},
		{r.Litter, "file", "left by killed writers or long out of use"},
	} {
		if part.Files > 0 {
			p.Line(removed, " ", plain.Count(part.Files, part.noun), " ", part.why)
		}
	}
	for _, c := range r.Rerun {
		p.Line("check ", c.Check, " ", loses, " its newest log, and is missing without it; fix: ", report.Claimpin("run", c.Check, "--task", c.Task).String())
	}
	if r.HeldBack {
		p.Line("all sound blobs are kept, since a record that cannot be read may name any; see `claimpin doctor`")
	}
	if r.Total.Files == 0 {
		p.Line("nothing to remove")
		return
	}
	p.Line(fmt.Sprintf("%s %s in all, %.1f KiB", removed, plain.Count(r.Total.Files, "file"), float64(r.Total.Bytes)/1024))
}
