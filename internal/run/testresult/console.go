package testresult

import (
	"maps"
	"slices"
	"strings"
)

// reader recognises one runner's output and tells the ledger what it finds.
type reader interface {
	// read takes the next line that is not blank.
	read(line)
	// flush records what the reader still holds. Until the output has ended, it
	// must not begin or finish a run.
	flush()
}

// newLedger returns a ledger with a reader for each runner.
func newLedger(command commandLine) *ledger {
	log := &ledger{frames: make([]frame, 1), command: &command}
	log.goTest, log.mocha, log.workspaces = &goTest{log: log}, &mocha{log: log}, &workspaces{log: log}
	log.readers = []reader{
		&goJSONConsole{log: log},
		&tapConsole{log: log},
		log.goTest,
		&gotestsum{log: log},
		&ginkgo{log: log},
		&pytest{log: log},
		&unittest{log: log},
		&cargo{log: log},
		&nextest{log: log},
		&jest{log: log},
		&vitest{log: log},
		&nodeTest{log: log},
		log.mocha,
		&bun{log: log},
		&deno{log: log},
		&playwright{log: log},
		&maven{log: log},
		&gradle{log: log},
		&bazel{log: log},
		&rspec{log: log},
		&phpunit{log: log},
		&ctest{log: log},
		&dotnet{log: log},
		log.workspaces,
	}
	return log
}

// Console reads a command's merged output and recognises the runners in it.
// It is not safe for concurrent use.
type Console struct {
	lines    lineWriter
	log      *ledger
	prefixes prefixes
	// tasks has the output that stood behind each prefix.
	tasks map[linePrefix]*ledger
}

// NewConsole returns a Console that has seen no output.
func NewConsole() *Console {
	c := &Console{log: newLedger(commandLine{}), tasks: map[linePrefix]*ledger{}}
	c.lines.each = c.read
	return c
}

// ForCommand says whose output follows: one script, or a program with its
// arguments. Where the command pipes into a filter such as tail, a lone summary
// line is always believed, and never put down to another runner's tests. A
// runner's own flags may matter too.
func (c *Console) ForCommand(command []string) { c.log.command.add(command) }

// Write takes output in pieces of any size. It never fails.
func (c *Console) Write(p []byte) (int, error) { return c.lines.Write(p) }

func (c *Console) read(l line) {
	// Inside a run, a line with a prefix is something that a test printed.
	if len(c.log.frames) == 1 {
		prefix, rest, ok := c.prefixes.cut(l.text)
		if ok && (c.tasks[prefix] != nil || len(c.tasks) < maxPrefixes) {
			c.log.workspaces.turboTask(prefix.task, rest)
			l.text = rest
			c.task(prefix).read(l)
			return
		}
	}
	c.log.read(l)
}

func (c *Console) task(prefix linePrefix) *ledger {
	if c.tasks[prefix] == nil {
		command := *c.log.command
		command.steps = slices.Clip(command.steps)
		c.tasks[prefix] = newLedger(command)
	}
	return c.tasks[prefix]
}

// Result sums all runs in the output, and reports false where it holds no known
// runner. Even then the result may have Replays. Call it after the last Write.
func (c *Console) Result() (Result, bool) {
	c.lines.flush()
	sum := c.log.result()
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
