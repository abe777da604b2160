package main

import (
	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/audit"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

func newNoteAuditCommand(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "audit TRANSCRIPT...",
		Short: `Hold an agent's "tests pass" against the commands that really ran`,
		Long: `Find each statement that the tests pass or that the build succeeds in transcripts
of Claude Code, Codex or Gemini CLI, and judge it by what they show until then.

  failed     the last such command had failed
  changed    files were edited after it
  never-run  none had run, or it ran no tests
  unknown    its outcome is not in the transcript
  unchanged  the transcript supports it, which is weaker than a captured run

Exit status: 0 if every statement is unchanged; 1 if not, or if a line cannot be
read; 2 if claimpin could not work; 3 if there is no statement.`,
		Example: `  claimpin note audit ~/.claude/projects/my-project/*.jsonl
  claimpin note audit --json rollout.jsonl`,
		Args: arguments(1, -1, "one or more transcripts"),
		RunE: func(_ *cobra.Command, paths []string) error {
			r, err := audit.Files(a.dir, paths)
			if err != nil {
				return err
			}
			return a.conclude(r, printAudit)
		},
	})
}

func printAudit(p *render.Printer, r *report.Report) {
	if len(r.Items) == 0 {
		p.Line("nothing to judge: the agent never said that the tests pass or that the build succeeds")
		return
	}
	p.Body(r)
}
