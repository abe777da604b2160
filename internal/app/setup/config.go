package setup

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/setup/detect"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/state/parts"
	"github.com/claimpin/claimpin/internal/state/project"
)

// addConfig writes the first config. One that exists is kept, except that split
// turns the commands in it that init wrote into split checks.
func (e *editor) addConfig(ctx context.Context, split bool, result *Result) error {
	old, err := e.read(config.FileName)
	if err != nil {
		return err
	}
	if old != nil {
		_, invalid := project.LoadConfig(e.root)
		if invalid != nil {
			result.Steps = append(result.Steps, "correct "+invalid.Error())
		}
		if invalid != nil || !split {
			e.keep(config.FileName, "")
			return nil //nolint:nilerr // An invalid config is a step for the user, and the rest is still set up.
		}
	}
	found := detect.Find(detect.Open(ctx, e.root))
	text := string(old)
	if old == nil {
		text = string(found.Config())
		result.Checks, result.Excluded = append(result.Checks, found.Checks...), &found.Excluded
		result.Steps = append(result.Steps, firstStep(found))
	}
	splittable, err := e.splittable(ctx, found.Checks)
	switch {
	case split:
		text = splitChecks(text, splittable, result)
	case len(splittable) > 0:
		result.Steps = append(result.Steps, "claimpin init --split, so that an edit reruns only the packages that it can reach")
	}
	return errors.Join(err, e.write(config.FileName, old, []byte(text), ""))
}

func firstStep(found detect.Project) string {
	if len(found.Checks) == 0 {
		return "no test command was found: put yours in " + config.FileName
	}
	return "claimpin run " + found.Checks[0].Name
}

// splittable returns the checks that have several packages.
func (e *editor) splittable(ctx context.Context, checks []detect.Check) ([]detect.Check, error) {
	tree, err := gitstate.Open(e.root)
	if err != nil {
		return nil, err
	}
	var several []detect.Check
	for _, check := range checks {
		if check.Splitting.Tool == evidence.NoSplit {
			continue
		}
		// A project whose packages cannot be told is one that cannot be split.
		if packages, _ := parts.Packages(ctx, tree, check.Splitting.Tool, check.Dir); len(packages) > 1 {
			several = append(several, check)
		}
	}
	return several, nil
}

// splitChecks returns the config's text with the checks split. Where a command
// is the user's own, it says what to write instead of replacing it.
func splitChecks(text string, checks []detect.Check, result *Result) string {
	if len(checks) == 0 {
		result.Steps = append(result.Steps, "nothing was split: no Go module, and no npm, pnpm or Cargo workspace, has several packages with tests of their own")
	}
	for _, check := range checks {
		edited, name := detect.WithSplit(text, check)
		switch {
		case name != "":
			text, check.Name, check.Command = edited, name, check.Splitting.Command
			at := slices.IndexFunc(result.Checks, func(listed detect.Check) bool { return listed.Name == name })
			if at < 0 {
				at, result.Checks = len(result.Checks), append(result.Checks, check)
			}
			result.Checks[at] = check
		case !hasSplitCheck(text, check.Dir):
			result.Steps = append(result.Steps, fmt.Sprintf("your own command is kept; to split it, add split = %q and put {packages} in it, as in command = %q",
				check.Splitting.Tool, check.Splitting.Command))
		}
	}
	return text
}

func hasSplitCheck(text, dir string) bool {
	parsed, err := config.Parse(config.FileName, []byte(text))
	return err == nil && slices.ContainsFunc(slices.Collect(maps.Values(parsed.Checks)), func(check config.Check) bool {
		return check.Dir == dir && check.Split != evidence.NoSplit
	})
}
