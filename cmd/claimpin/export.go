package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/exchange"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/view/render"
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
			w, err := a.workspace()
			if err != nil {
				return err
			}
			var sent *exchange.Sent
			switch output {
			case "":
				sent, err = exchange.Export(cmd.Context(), w, logs)
			case "-":
				sent, err = exchange.ExportStream(cmd.Context(), w, a.stdout, logs)
			default:
				sent, err = exchange.ExportFile(cmd.Context(), w, output, logs)
			}
			if err != nil {
				return err
			}
			if a.warnOf(sent.Warnings...); output == "-" {
				return nil
			}
			return emit(a, sent, func(p *render.Printer) { printExported(p, sent) })
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the whole task to `FILE`, or to standard output for -")
	cmd.Flags().BoolVar(&logs, "logs", false, logsUsage)
	return a.withJSON(cmd)
}

func printExported(p *render.Printer, sent *exchange.Sent) {
	if sent.Bytes == 0 {
		p.Line("nothing to export: .claimpin/ has all of task ", sent.Task)
		return
	}
	p.Line("exported ", cargoWords(sent), " to ", sent.To)
}

func cargoWords(sent *exchange.Sent) string {
	words := plain.Count(sent.Records, "record")
	if sent.Borrowed > 0 {
		words += fmt.Sprintf(" (%d from other tasks)", sent.Borrowed)
	}
	if sent.Logs > 0 {
		words += " and " + plain.Count(sent.Logs, "log")
	}
	return words + " of task " + sent.Task
}

// warnOf prints warnings on standard error, where --json leaves them visible.
func (a *app) warnOf(warnings ...string) {
	p := render.New(a.stderr)
	for _, warning := range warnings {
		p.Line("claimpin: warning: ", warning)
	}
}
