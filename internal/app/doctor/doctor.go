// Package doctor examines git, the config, the key, the store and the agents'
// hooks and sandboxes, and says for each fault what clears it. It repairs nothing, and runs
// no command from a config or a record.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/state/project"
)

// Status says how much a finding matters.
type Status string

// The statuses. Only Problem, which is damage or a broken set-up, fails the report.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Problem Status = "problem"
)

// Area is what a finding is about.
type Area string

// The areas, in the order of a report.
const (
	Git    Area = "git"
	Config Area = "config"
	Key    Area = "key"
	Store  Area = "store"
	Hooks  Area = "hooks"
	// Sandbox has findings only where an agent's sandbox is in the way.
	Sandbox Area = "sandbox"
)

// Finding is one fact.
type Finding struct {
	Area   Area   `json:"area"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	// Fix is what to run or do. Every Problem has one.
	Fix string `json:"fix,omitempty"`
}

// Report holds at least one finding for each area but Sandbox.
type Report struct {
	OK       bool      `json:"ok"`
	Findings []Finding `json:"findings"`
}

// Examine looks at the work tree that holds dir, and believes no cache. It
// fails only where there is no such directory.
func Examine(ctx context.Context, dir, taskName string) (*Report, error) {
	options := project.Options{Dir: dir, Task: taskName, Rehash: true}
	// The config is read later, so that a broken one is a finding among others.
	p, err := project.OpenWithoutConfig(options)
	if err != nil {
		return nil, err
	}
	e := &examination{project: p, options: options}
	e.git(ctx)
	e.config()
	e.excluded(ctx)
	e.key()
	e.store(ctx)
	e.hooks()
	e.sandboxes(ctx)
	healthy := !slices.ContainsFunc(e.findings, func(f Finding) bool { return f.Status == Problem })
	return &Report{OK: healthy, Findings: e.findings}, ctx.Err()
}

type examination struct {
	project  *project.Project
	options  project.Options
	findings []Finding
}

func (e *examination) add(area Area, status Status, fix, format string, args ...any) {
	e.findings = append(e.findings, Finding{area, status, fmt.Sprintf(format, args...), fix})
}

// fail reports an error as a problem. Its own hint, if it has one, is the fix.
func (e *examination) fail(area Area, err error, fix string) {
	detail, own := hint.Split(err)
	e.add(area, Problem, cmp.Or(own, fix), "%s", strings.Join(strings.Fields(detail), " "))
}

// otherwise reports that all is well, unless the area has a problem.
func (e *examination) otherwise(area Area, format string, args ...any) {
	if !slices.ContainsFunc(e.findings, func(f Finding) bool { return f.Area == area && f.Status == Problem }) {
		e.add(area, OK, "", format, args...)
	}
}
