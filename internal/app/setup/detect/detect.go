// Package detect finds how a project runs its tests, and writes the first
// claimpin.toml from that. It reads build files and runs none of them.
package detect

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// maxDepth is how far below the root a project is looked for, as in services/api.
	maxDepth = 2
	// MaxChecks keeps the starter file short; the rest are named in a comment.
	MaxChecks = 12
)

// Check is a test command that the project seems to have.
type Check struct {
	Name    string `json:"name"`
	Command string `json:"command"`
	Dir     string `json:"dir"`
	// Source is the file that gave it away.
	Source string `json:"source"`
	// Required is false where the project has no tests yet.
	Required bool `json:"required"`

	// ecosystem names the check where there are several.
	ecosystem string
	// outputs are the directories and files, as patterns, that the command writes.
	outputs []string
	// lockfile is one that the first run will write.
	lockfile string
}

// Project is what was found.
type Project struct {
	Checks []Check
	// exclude holds the outputs that git does not ignore. Each would make a
	// run change its own inputs, or another check's.
	exclude []string
	// omitted holds the checks past MaxChecks.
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
	// covers says whether the check found in a directory also tests the project in sub.
	covers func(t *Tree, dir, sub string) bool
}

func ecosystems() []ecosystem {
	always := func(*Tree, string, string) bool { return true }
	return []ecosystem{
		{"go", detectGo, goCovers},
		{"node", detectNode, always},
		{"python", detectPython, always},
		{"rust", detectRust, rustCovers},
		{"maven", detectMaven, always},
		{"gradle", detectGradle, always},
	}
}

// Find looks for projects at the root and up to two levels below it.
func Find(t *Tree) Project {
	var project Project
	dirs := t.projectDirs()
	for _, kind := range ecosystems() {
		var found []string
		for _, dir := range dirs {
			if slices.ContainsFunc(found, func(outer string) bool { return within(outer, dir) && kind.covers(t, outer, dir) }) {
				continue
			}
			if check, ok := kind.detect(t, dir); ok {
				check.Dir, check.ecosystem = dir, kind.name
				project.Checks, found = append(project.Checks, check), append(found, dir)
			}
		}
	}
	outputs := slices.Clone(project.Checks)
	if check, ok := detectMake(t); ok {
		tested := slices.ContainsFunc(project.Checks, func(c Check) bool { return c.Dir == "." && c.Required })
		if tested {
			project.alternative = check.Command
		} else {
			// A root Makefile over projects in subdirectories is how they are meant to be run.
			project.Checks, outputs = []Check{check}, append(outputs, check)
		}
	}
	slices.SortStableFunc(project.Checks, func(a, b Check) int { return level(a.Dir) - level(b.Dir) })
	name(project.Checks)
	if len(project.Checks) > MaxChecks {
		project.Checks, project.omitted = project.Checks[:MaxChecks], project.Checks[MaxChecks:]
	}
	for _, check := range outputs {
		project.exclude = append(project.exclude, check.outputs...)
	}
	project.exclude = t.unignored(slices.Compact(slices.Sorted(slices.Values(project.exclude))))
	return project
}

// name calls a lone check "unit", and others after their directory or ecosystem.
func name(checks []Check) {
	taken := map[string]bool{}
	for n := range checks {
		check := &checks[n]
		base := check.ecosystem
		if len(checks) == 1 {
			base = "unit"
		} else if slug := slugOf(check.Dir); slug != "" {
			base = slug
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
