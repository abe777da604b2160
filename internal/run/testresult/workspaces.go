package testresult

import "strings"

const (
	turboRunner = "turbo"
	nxRunner    = "nx"
)

// workspaces reads what pnpm, Turborepo, Nx and Lerna say themselves: that they
// replayed a task from their cache, or found none to run.
type workspaces struct{ found *findings }

func (w *workspaces) firstBytes() string   { return "NTl>" + symbols }
func (w *workspaces) needsEveryLine() bool { return false }

func (w *workspaces) read(l line) {
	text := l.body
	switch {
	case strings.HasPrefix(text, "No projects matched the filters"), strings.HasPrefix(text, "No projects found in "),
		strings.HasPrefix(text, "None of the selected packages has a "), strings.HasPrefix(text, "None of the packages has a "):
		w.found.fragment(nothingRan("pnpm"))
	case strings.HasPrefix(text, "Tasks:") && strings.HasSuffix(text, " 0 successful, 0 total"):
		w.found.fragment(nothingRan(turboRunner))
	case strings.HasPrefix(text, "NX ") && (strings.HasSuffix(text, " No tasks were run") || strings.Contains(text, " No projects with target")):
		w.found.fragment(nothingRan(nxRunner))
	case strings.HasPrefix(text, "lerna ") && strings.Contains(text, " No packages found with the lifecycle script"):
		w.found.fragment(nothingRan("lerna"))
	case strings.HasPrefix(text, "Time:") && strings.HasSuffix(text, ">>> FULL TURBO"):
		w.replay(turboRunner, "every task")
	case strings.HasPrefix(text, "Nx read the output from the cache instead of running the command for "):
		cached, rest, _ := cutNumber(text[len("Nx read the output from the cache instead of running the command for "):])
		if total, _, _ := cutNumber(strings.TrimPrefix(rest, " out of ")); cached == total {
			w.replay(nxRunner, "every task")
		}
	case strings.HasSuffix(text, " cache]") || strings.HasSuffix(text, " cache, left as is]"):
		_, rest, _ := strings.Cut(text, " nx run ")
		if task, _, _ := strings.Cut(rest, " "); w.isAskedFor(task) {
			w.replay(nxRunner, task)
		}
	}
}

// turboTask reads the first line of a task, which stands behind its prefix.
func (w *workspaces) turboTask(task, text string) {
	if strings.HasPrefix(text, "cache hit") && w.isAskedFor(task) {
		w.replay(turboRunner, task)
	}
}

// isAskedFor tells "web:test" from a build that it depends on, whose cache is as
// harmless as a compiler's.
func (w *workspaces) isAskedFor(task string) bool {
	_, name, ok := strings.Cut(task, ":")
	return ok && (isTestScript(name) || w.found.command.mentions(name, task))
}

func isTestScript(name string) bool {
	return strings.Contains(name, "test") || strings.Contains(name, "e2e")
}

func (w *workspaces) replay(runner, what string) {
	flag := "--force"
	if runner == nxRunner {
		flag = "--skip-nx-cache"
	}
	var result Result
	result.replay(runner, what, flag)
	w.found.add(result)
}
