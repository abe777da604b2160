package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/ciadapter"
	"github.com/claimpin/claimpin/internal/app/gate"
	"github.com/claimpin/claimpin/internal/app/page"
	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/report"
)

// gateOutput says where the gate's report goes.
type gateOutput struct {
	format             string
	junit, codeQuality string
}

func newGateCommand(a *app) *cobra.Command {
	var options gate.Options
	var output gateOutput
	cmd := &cobra.Command{
		Use:   "gate --base REF",
		Short: "Judge a change by the policy of its base, as CI does before a merge",
		Long: `Judge the checkout by claimpin.toml as it is at the base commit: its required
checks, require and protect, and the claims that the base lacks. Only runs signed
by a listed signer or by this machine count.

In GitHub Actions and GitLab CI, --base defaults to the base of the pull or merge
request. In GitHub Actions the gate also writes annotations, a step summary and
outputs.

Exit status: 0 if nothing blocks; 1 if something does; 2 if claimpin could not
work; 3 if the policy has no required check, require or protect.`,
		Example: `  claimpin gate --base origin/main --run
  claimpin gate --base origin/main --artifact dist/server`,
		Args: arguments(0, 0, "only flags"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.json && cmd.Flags().Changed("format") && output.format != string(ciadapter.JSON) {
				return usageError(cmd, fmt.Errorf("--json contradicts --format %s", output.format))
			}
			if a.json {
				output.format = string(ciadapter.JSON)
			}
			format, err := ciadapter.ParseFormat(output.format)
			if err != nil {
				return err
			}
			options.Dir, options.Task, options.Log = a.dir, a.task, a.stderr
			result, err := gate.Judge(cmd.Context(), options)
			if err != nil {
				return errors.Join(err, ciadapter.PublishError(a.stderr, err))
			}
			if err := errors.Join(output.write(a, result.Report, format), a.writePage(cmd, page.OfGate(result))); err != nil {
				return err
			}
			return exit(result.Report.ExitCode())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Base, "base", "", "take the policy from the commit `REF`, and compare with it")
	flags.BoolVar(&options.Run, "run", false, "run the policy's checks that are not verified, and the crosschecks that are asked for")
	flags.StringArrayVar(&options.Artifacts, "artifact", nil, "want `PATH` to be the output of a verified run (repeatable)")
	flags.BoolVar(&options.AcceptPolicy, "accept-policy", false, "take the change's own policy, protected files and removals; for a maintainer")
	flags.BoolVar(&options.Reviewed, "reviewed", false, "pass what waits for a reviewer, such as a loosened test; for one head commit")
	flags.BoolVar(&options.Offline, "offline", false, offlineUsage)
	flags.StringVar(&output.format, "format", "text", "print as `FORMAT`: text, json, markdown, junit or codequality")
	flags.StringVar(&output.junit, "junit", "", "also write a JUnit report to `FILE`")
	flags.StringVar(&output.codeQuality, "codequality", "", "also write a Code Quality report to `FILE`")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"text", "json", "markdown", "junit", "codequality"}, cobra.ShellCompDirectiveNoFileComp))
	return a.withHTML(a.withJSON(cmd))
}

func (o gateOutput) write(a *app, r *report.Report, format ciadapter.Format) error {
	// Annotations stay out of output that a program will read.
	log := a.stderr
	if format == ciadapter.Text {
		log = a.stdout
	}
	return errors.Join(ciadapter.Write(a.stdout, r, format), ciadapter.Publish(log, r),
		saveReport(a.dir, o.junit, r, ciadapter.JUnit), saveReport(a.dir, o.codeQuality, r, ciadapter.CodeQuality))
}

// saveReport replaces the file, and does not write through a link that the
// change may have put in its place.
func saveReport(dir, path string, r *report.Report, format ciadapter.Format) error {
	if path == "" {
		return nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	var content bytes.Buffer
	if err := errors.Join(ciadapter.Write(&content, r, format), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return fmt.Errorf("--%s: %w", format, err)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("--%s: %s is not a regular file; to print the report, use --format %[1]s", format, path)
	}
	return atomicfile.WriteUnsynced(path, content.Bytes(), 0o644)
}
