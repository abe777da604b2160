package testresult

import "math/bits"

// reader recognises one runner's output and records what it finds.
type reader interface {
	// read takes the next line that is not blank.
	read(line)
}

// holder is a reader that keeps a finding back until it has seen what follows.
type holder interface {
	// flush records what the reader still holds. Until the output has ended, it
	// must not begin or finish a run.
	flush()
}

// maxTracked bounds the tests, packages or messages that a reader keeps by name
// until it learns more of them.
const maxTracked = 10_000

// selective is a reader that can do without most lines, which keeps the cost of
// a line from growing with the number of runners.
type selective interface {
	// firstBytes lists what the lines that it needs start with, after their indent.
	firstBytes() string
	// needsEveryLine is asked after each line that it gets.
	needsEveryLine() bool
}

const (
	digits = "0123456789"
	// symbols is the first byte of "✓", "✖" and their like.
	symbols = "\xe2"
)

// readers are those of one stream of output, in the order in which they get a line.
type readers struct {
	all []reader
	// selective has the reader at the same index, if it is one.
	selective []selective
	// These hold a bit for each reader.
	byFirstByte [256]uint32
	everyLine   uint32
}

func newReaders(all ...reader) *readers {
	rs := &readers{all: all, selective: make([]selective, len(all))}
	for i, r := range all {
		s, ok := r.(selective)
		if !ok || s.needsEveryLine() {
			rs.everyLine |= 1 << i
		}
		if ok {
			rs.selective[i] = s
			for _, c := range []byte(s.firstBytes()) {
				rs.byFirstByte[c] |= 1 << i
			}
		}
	}
	return rs
}

func (rs *readers) read(l line) {
	for wanted := rs.everyLine | rs.byFirstByte[l.body[0]]; wanted != 0; wanted &= wanted - 1 {
		i := bits.TrailingZeros32(wanted)
		rs.all[i].read(l)
		switch s := rs.selective[i]; {
		case s == nil:
		case s.needsEveryLine():
			rs.everyLine |= 1 << i
		default:
			rs.everyLine &^= 1 << i
		}
	}
}

// newFindings returns empty findings, with a reader for each runner. There is room for 32.
func newFindings(command commandLine) *findings {
	found := &findings{frames: make([]frame, 1), command: &command}
	found.goTest, found.jest, found.mocha, found.workspaces = &goTest{found: found}, &jest{found: found}, &mocha{found: found}, &workspaces{found: found}
	found.readers = newReaders(
		&goJSONConsole{found: found},
		&tapConsole{found: found},
		found.goTest,
		&gotestsum{found: found},
		&ginkgo{found: found},
		&pytest{found: found},
		&unittest{found: found},
		&cargo{found: found},
		&nextest{found: found},
		found.jest,
		&vitest{found: found},
		&nodeTest{found: found},
		found.mocha,
		&bun{found: found},
		&deno{found: found},
		&playwright{found: found},
		&maven{found: found},
		&gradle{found: found},
		&bazel{found: found},
		&rspec{found: found},
		&phpunit{found: found},
		&ctest{found: found},
		&dotnet{found: found},
		found.workspaces,
	)
	return found
}
