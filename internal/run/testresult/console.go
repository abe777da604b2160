package testresult

import (
	"maps"
	"slices"
	"strings"
)

// Console reads a command's merged output and recognises the runners in it.
// It is not safe for concurrent use.
type Console struct {
	lines    lineWriter
	found    *findings
	prefixes prefixes
	// tasks has the output that stood behind each prefix.
	tasks map[linePrefix]*findings
}

// NewConsole returns a Console for the output of a command: one script, or a
// program with its arguments. The command says what its output cannot, such as
// that it only lists tests, or that a filter such as tail cuts the output.
func NewConsole(command []string) *Console {
	var line commandLine
	line.add(command)
	c := &Console{found: newFindings(line), tasks: map[linePrefix]*findings{}}
	c.lines.each = c.read
	return c
}

// Write takes output in pieces of any size. It never fails.
func (c *Console) Write(p []byte) (int, error) { return c.lines.Write(p) }

func (c *Console) read(l line) {
	// Inside a run, a line with a prefix is something that a test printed.
	if len(c.found.frames) == 1 {
		prefix, rest, ok := c.prefixes.cut(l.text)
		if ok && (c.tasks[prefix] != nil || len(c.tasks) < maxPrefixes) {
			c.found.workspaces.turboTask(prefix.task, rest)
			l.text = rest
			c.task(prefix).read(l)
			return
		}
	}
	c.found.read(l)
}

func (c *Console) task(prefix linePrefix) *findings {
	if c.tasks[prefix] == nil {
		command := *c.found.command
		command.steps = slices.Clip(command.steps)
		c.tasks[prefix] = newFindings(command)
	}
	return c.tasks[prefix]
}

// Result sums all runs in the output, and reports false where it holds no known
// runner. Even then the result may have Replays. Call it after the last Write.
func (c *Console) Result() (Result, bool) {
	c.lines.flush()
	sum := c.found.result()
	byTask := func(a, b linePrefix) int { return strings.Compare(a.task, b.task) }
	for _, prefix := range slices.SortedFunc(maps.Keys(c.tasks), byTask) {
		result := c.tasks[prefix].result()
		if !slices.Contains([]string{goRunner, goJSONFormat, gotestsumRunner}, result.Format) { // import paths are unique
			result = result.InPackage(prefix.owner)
		}
		sum.Add(result)
	}
	sum.discountIdle()
	return sum, !sum.empty()
}
