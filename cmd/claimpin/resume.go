package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

func newResumeCommand(a *app) *cobra.Command {
	var options task.ResumeOptions
	var offline bool
	cmd := &cobra.Command{
		Use:   "resume",
		Short: "Print the recovery prompt for an agent that takes the task up",
		Long: `Verify the task, and word the result as a prompt. The exit status is 0 whenever
a prompt was printed. With --json, the report has the prompt as one more field.`,
		Example: `  claimpin resume
  claimpin resume --template recovery.tmpl --max-bytes 8000`,
		Args: arguments(0, 0, "only flags"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if options.MaxBytes < 0 {
				return usageError(cmd, errors.New("--max-bytes cannot be negative"))
			}
			t, err := a.open(task.Options{Offline: offline})
			if err != nil {
				return err
			}
			prompt, r, err := t.Resume(cmd.Context(), options)
			if err != nil {
				return err
			}
			if a.json {
				return render.JSON(a.stdout, struct {
					*report.Report
					Prompt string `json:"prompt"`
				}{r, prompt})
			}
			_, err = io.WriteString(a.stdout, prompt)
			return err
		},
	}
	cmd.Flags().StringVar(&options.Template, "template", "", "render the Go text/template in `FILE`")
	cmd.Flags().IntVar(&options.MaxBytes, "max-bytes", 0, "keep the prompt within `N` bytes, leaving out verified items first")
	cmd.Flags().BoolVar(&offline, "offline", false, offlineUsage)
	return a.withJSON(cmd)
}
