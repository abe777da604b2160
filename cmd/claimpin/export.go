package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/exchange"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

const logsUsage = "also send logs and test reports, which otherwise stay on this machine"

func newExportCommand(a *app) *cobra.Command {
	var output string
	var logs bool
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write the task's records to a file, to commit or upload",
		Long: `Add one file to .claimpin/ with the task's records that are not there yet, to be
committed. It is named by its digest and never rewritten, so branches don't
conflict. With -o, write the whole task to one file for claimpin import.

Borrowed runs come along, and so does every run on the same definition and
content, failures too.`,
		Example: `  claimpin export && git add .claimpin && git commit -m "Add evidence"
  claimpin export -o ../task.intoto.jsonl --logs`,
		Args: arguments(0, 0, "only flags (name a file with -o)"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case cmd.Flags().Changed("output") && output == "":
				return usageError(cmd, errors.New("the file name after -o is empty"))
			case output == "-" && a.json:
				return usageError(cmd, errors.New("-o - and --json both need standard output"))
			}
			present, err := a.present(cmd.Context())
			if err != nil {
				return err
			}
			var sent *report.Sent
			switch output {
			case "":
				sent, err = exchange.Export(cmd.Context(), present, logs)
			case "-":
				sent, err = exchange.ExportStream(cmd.Context(), present, a.stdout, logs)
			default:
				sent, err = exchange.ExportFile(cmd.Context(), present, output, logs)
			}
			if err != nil {
				return err
			}
			a.warnOf(sent.Warnings...)
			if output == "-" {
				return nil
			}
			return emit(a, sent, func(p *render.Printer) { p.Exported(sent) })
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the whole task to `FILE`, or to standard output for -")
	cmd.Flags().BoolVar(&logs, "logs", false, logsUsage)
	return a.withJSON(cmd)
}
