package testresult

// reader recognises one runner's output and tells the ledger what it finds.
type reader interface {
	// read takes the next line that is not blank.
	read(line)
	// flush records what the reader still holds. Until the output has ended, it
	// must not begin or finish a run.
	flush()
}

// Console reads a command's merged output and recognises the runners in it.
// It is not safe for concurrent use.
type Console struct {
	lines   lineWriter
	log     ledger
	redraws bool
}

// NewConsole returns a Console that has seen no output.
func NewConsole() *Console {
	c := &Console{log: ledger{frames: make([]frame, 1), command: &commandLine{}}}
	log := &c.log
	log.readers = []reader{
		&goJSONConsole{log: log},
		&tapConsole{log: log},
		&goTest{log: log},
		&pytest{log: log},
		&unittest{log: log},
		&cargo{log: log},
		&jest{log: log},
		&vitest{log: log},
		&nodeTest{log: log},
		&maven{log: log},
	}
	c.lines.each = c.read
	return c
}

// ForCommand says whose output follows. Where the command line pipes into a
// filter such as tail, a lone summary line is always believed, and never put
// down to another runner's tests. A runner's own flags may matter too.
func (c *Console) ForCommand(argv []string) {
	c.log.command.add(argv)
}

// Write takes output in pieces of any size. It never fails.
func (c *Console) Write(p []byte) (int, error) { return c.lines.Write(p) }

func (c *Console) read(l line) {
	c.redraws = c.redraws || l.redraws
	if l.text == "" {
		return
	}
	c.log.lines++
	l.number, l.redraws, c.redraws = c.log.lines, c.redraws, false
	for _, r := range c.log.readers {
		r.read(l)
	}
}

// Result sums all runs in the output, and reports false where it holds no
// known runner. Call it after the last Write.
func (c *Console) Result() (Result, bool) {
	c.lines.flush()
	c.log.ended = true
	c.log.flushOthers(nil)
	var sum Result
	for i := range c.log.frames {
		sum.Add(c.log.frames[i].sum())
	}
	sum.discountIdle()
	return sum, !sum.empty()
}
