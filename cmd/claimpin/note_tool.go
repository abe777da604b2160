package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/memtool"
	"github.com/claimpin/claimpin/internal/base/when"
)

func newNoteToolCommand(a *app) *cobra.Command {
	var dir, expire string
	options := memtool.Options{}
	cmd := &cobra.Command{
		Use:   "tool --dir DIR",
		Short: "Answer one call of Anthropic's memory tool",
		Long: `Read one call of the memory tool as JSON on standard input, carry it out in DIR,
which the model sees as /memories, and print {"content":"…","is_error":false}.

A call that is refused is an answer too, and the exit status is then 0.`,
		Example: `  echo '{"command":"view","path":"/memories"}' | claimpin note tool --dir memories`,
		Args:    arguments(0, 0, "its call on standard input"),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if dir == "" {
				return usageError(cmd, errors.New("--dir must name the directory of the memories"))
			}
			if !filepath.IsAbs(dir) {
				dir = filepath.Join(a.dir, dir)
			}
			if expire != "" {
				if options.Expire, err = when.ParseDuration(expire); err != nil {
					return fmt.Errorf("--expire: %w", err)
				}
			}
			options.Environ = os.Environ()
			out := json.NewEncoder(a.stdout)
			out.SetEscapeHTML(false)
			call, err := memtool.ParseCall(a.stdin)
			if err != nil {
				return out.Encode(memtool.Failure(err))
			}
			return out.Encode(memtool.New(dir, options).Call(call))
		},
	}
	cmd.Flags().StringVar(&dir, "dir", "", "keep the memories in `DIR`")
	cmd.Flags().BoolVar(&options.ReadOnly, "read-only", false, "allow only view")
	cmd.Flags().StringVar(&expire, "expire", "", "delete files that nobody read or wrote for `DURATION`, such as 30d")
	_ = cmd.MarkFlagDirname("dir")
	return a.withJSON(cmd)
}
