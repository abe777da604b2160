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

// NewConsole returns a Console that has seen no output.
func NewConsole() *Console {
	c := &Console{found: newFindings(commandLine{}), tasks: map[linePrefix]*findings{}}
	c.lines.each = c.read
	return c
}

// ForCommand says whose output follows: one script, or a program with its
// arguments. Where the command pipes into a filter such as tail, a lone summary
// line is always believed, and never put down to another runner's tests. A
// runner's own flags may matter too. Call it before the first Write.
func (c *Console) ForCommand(command []string) {
	var line commandLine
	line.add(command)
	c.found = newFindings(line)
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
