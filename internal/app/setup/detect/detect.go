// Package detect finds how a project runs its checks and which files they
// leave alone, and writes the first claimpin.toml from that. It reads build
// files and runs none of them.
package detect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
)

const (
	// maxDepth is how far below the root a project is looked for, as in services/api.
	maxDepth = 2
	// maxChecks keeps the starter file short; the rest are named in a comment.
	maxChecks = 12
)

// Check is a command that the project seems to have.
type Check struct {
	Name    string `json:"name"`
	Command string `json:"command"`
	Dir     string `json:"dir"`
	// Source is the file that gave it away.
	Source string `json:"source"`
	// Required is set for the tests, once the project has any.
	Required bool `json:"required"`
	// Splitting has no Tool where the check cannot be split.
	Splitting Splitting `json:"-"`

	// earlierCommand is what the first release wrote for a check that can be split, if that differs.
	earlierCommand string
	// purpose is empty for the tests, and else a word such as "lint".
	purpose string
	// tools, report, envFiles and installed become the check's tools, report and extra inputs.
	tools, envFiles, installed []string
	report                     string
	// readsProse is set where the command may read what no other check does.
	readsProse bool
	// ecosystem names the check where there are several.
	ecosystem string
	// outputs are the directories and files, as patterns, that the command writes.
	outputs []string
	// lockfile is one that the first run will write.
	lockfile string
}

// Project is what was found.
type Project struct {
	Checks   []Check
	Excluded Excluded
	// outputs holds what checks write and git does not ignore. Each would make
	// a run change its own inputs, or another check's.
	outputs []string
	// omitted holds the checks past maxChecks.
	omitted []Check
	// alternative is a make target that was passed over for a language's own command.
	alternative string
}

// detector returns the check for the project whose build file is in dir.
type detector func(t *Tree, dir string) (Check, bool)

// ecosystem is one kind of project.
type ecosystem struct {
	name   string
	detect detector
	// coversBelow says whether the check found in dir also tests the projects below it.
	coversBelow func(t *Tree, dir string) bool
	// further finds the project's other checks, given that of its tests.
	further func(t *Tree, tests Check) []Check
}

func ecosystems() []ecosystem {
	always := func(*Tree, string) bool { return true }
	none := func(*Tree, Check) []Check { return nil }
	return []ecosystem{
		{"go", detectGo, isGoWorkspace, furtherGo},
		{"node", detectNode, always, furtherNode},
		{"python", detectPython, always, furtherPython},
		{"rust", detectRust, isCargoWorkspace, furtherRust},
		{"maven", detectMaven, always, none},
		{"gradle", detectGradle, always, none},
	}
}

// Find looks for projects at the root and up to two levels below it. The checks
// that run tests come first.
func Find(t *Tree) Project {
	project := Project{Excluded: findExcluded(t)}
	tests, further := findByLanguage(t)
	all := slices.Clone(tests)
	if check, ok := detectMake(t); ok {
		if slices.ContainsFunc(tests, func(c Check) bool { return c.Dir == "." && c.Required }) {
			project.alternative = check.Command
		} else {
			// A root Makefile over projects in subdirectories is how they are meant to be run.
			for _, inner := range tests {
				check.tools, check.installed = list.Distinct(append(check.tools, inner.tools...)), list.Distinct(append(check.installed, inner.installed...))
			}
			tests, further, all = []Check{check}, furtherMake(t, check), append(all, check)
		}
	}
	for _, checks := range [][]Check{tests, further} {
		slices.SortStableFunc(checks, func(a, b Check) int { return level(a.Dir) - level(b.Dir) })
		for i := range checks {
			checks[i].envFiles = t.envFiles(checks[i].Dir)
		}
	}
	project.Checks = slices.Concat(tests, further)
	assignNames(project.Checks, len(tests) == 1)
	if len(project.Checks) > maxChecks {
		project.Checks, project.omitted = project.Checks[:maxChecks], project.Checks[maxChecks:]
	}
	for _, check := range all {
		project.outputs = append(project.outputs, check.outputs...)
	}
	project.outputs = t.unignored(list.SortedSet(project.outputs))
	return project
}

func findByLanguage(t *Tree) (tests, further []Check) {
	dirs := t.projectDirs()
	for _, kind := range ecosystems() {
		var found []string
		for _, dir := range dirs {
			if slices.ContainsFunc(found, func(outer string) bool { return within(outer, dir) && kind.coversBelow(t, outer) }) {
				continue
			}
			if check, ok := kind.detect(t, dir); ok {
				check.Dir, check.ecosystem = dir, kind.name
				tests, further, found = append(tests, check), append(further, kind.further(t, check)...), append(found, dir)
			}
		}
	}
	return tests, further
}

// assignNames calls the checks of a lone project "unit", "lint" and so on. With several
// projects, names start with the directory or the ecosystem.
func assignNames(checks []Check, lone bool) {
	taken := map[string]bool{}
	for n := range checks {
		check := &checks[n]
		base := cmp.Or(check.purpose, "unit")
		if !lone {
			base = strings.TrimSuffix(cmp.Or(slugOf(check.Dir), check.ecosystem)+"-"+check.purpose, "-")
		}
		check.Name = base
		for count := 2; taken[check.Name]; count++ {
			check.Name = fmt.Sprintf("%s-%d", base, count)
		}
		taken[check.Name] = true
	}
}

// slugOf keeps what TOML allows in a bare key.
func slugOf(dir string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(dir), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_'
	}), "-")
}

func level(dir string) int {
	if dir == "." {
		return 0
	}
	return 1 + strings.Count(dir, "/")
}

// within reports whether name lies under dir.
func within(dir, name string) bool { return dir == "." || strings.HasPrefix(name, dir+"/") }
