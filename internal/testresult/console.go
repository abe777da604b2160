package testresult

// reader recognises one runner's output and tells the ledger what it finds.
type reader interface {
	// read takes the next line that is not blank.
	read(line)
	// flush records what the reader still holds. It must not begin or finish a
	// run.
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
	c := &Console{log: ledger{frames: make([]frame, 1)}}
	log := &c.log
	log.readers = []reader{
		&goJSONConsole{log: log},
		&tapConsole{log: log},
		//READERS
	}
	c.lines.each = c.read
	return c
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
	c.log.flushOthers(nil)
	var sum Result
	for i := range c.log.frames {
		sum.Add(c.log.frames[i].sum())
	}
	return sum, !sum.empty()
}
