package main

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/front/mcpserver"
)

func newMCPCommand(a *app) *cobra.Command {
	var options mcpserver.Options
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the commands as MCP tools, over standard input and output",
		Long: `Serve verify, resume, show, history, requirements, run, claim, confirm, todo,
save, done, crosscheck and the notes as Model Context Protocol tools, and the
recovery prompt as a prompt.

The run tool takes only the name of a check that is configured, or that this
machine has run before. With --read-only, no tool runs or records anything.`,
		Example: `  claimpin mcp
  claimpin mcp --read-only --memory ~/memories`,
		Args: arguments(0, 0, "only flags"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A broken config is left for the tools to report, where the model can mend it.
			if _, err := os.Stat(filepath.Clean(a.dir)); err != nil {
				return hint.Wrap(fmt.Errorf("cannot work in %q: %w", a.dir, err), "give -C a directory that exists")
			}
			if options.MemoryDir != "" && !filepath.IsAbs(options.MemoryDir) {
				options.MemoryDir = filepath.Join(a.dir, options.MemoryDir)
			}
			options.Dir, options.Task, options.Version = a.dir, a.task, buildVersion()
			// A running check takes the signal for itself, and would leave the server alive.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			if err := mcpserver.Serve(ctx, options, a.stdin, a.stdout); ctx.Err() == nil {
				return err
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&options.ReadOnly, "read-only", false, "serve only the tools that neither run nor record anything")
	cmd.Flags().StringVar(&options.MemoryDir, "memory", "", "also serve Anthropic's memory tool, on the files in `DIR`")
	return cmd
}
