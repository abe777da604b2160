//go:build unix

package process

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"
)

// console is a user's terminal with an interactive shell in it, where $W runs
// the wrapper of TestMain.
type console struct {
	t      *testing.T
	dir    string
	keys   *os.File
	mu     sync.Mutex
	screen string
}

func newConsole(t *testing.T) *console {
	t.Parallel()
	c := &console{t: t, dir: t.TempDir()}
	shell := exec.Command("sh", "-i")
	shell.Dir, shell.Env = c.dir, []string{"PATH=" + os.Getenv("PATH"), "PS1=prompt>", "W=" + self(t)}
	var err error
	if c.keys, err = pty.StartWithSize(shell, &pty.Winsize{Rows: 31, Cols: 101}); err != nil {
		t.Skip("no pseudo-terminal here:", err)
	}
	go func() {
		for buf := make([]byte, 4096); ; {
			n, err := c.keys.Read(buf)
			if err != nil {
				return
			}
			c.mu.Lock()
			c.screen += string(buf[:n])
			c.mu.Unlock()
		}
	}()
	t.Cleanup(func() {
		_, _, _ = shell.Process.Kill(), shell.Wait(), c.keys.Close()
		if c.mu.Lock(); t.Failed() {
			t.Logf("left on the screen: %q", c.screen)
		}
		c.mu.Unlock()
	})
	c.sees("prompt>")
	return c
}

func (c *console) types(keys string) { _, _ = c.keys.WriteString(keys) }

// sees waits for text, and clears the screen up to it.
func (c *console) sees(text string) {
	c.t.Helper()
	eventually(c.t, "the screen shows "+text, func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		_, rest, found := strings.Cut(c.screen, text)
		if found {
			c.screen = rest
		}
		return found
	})
}

func (c *console) outcomeIs(want string) {
	c.t.Helper()
	expect(c.t, line(c.t, c.dir, "exit"), want+" <nil>")
}

const passed, byCtrlC = "{0  false false}", "{130 SIGINT false true}"

func TestCommandSeesATerminalOfTheRightSize(t *testing.T) {
	c := newConsole(t)
	c.types(`$W wrap 'test -t 0 && test -t 1 && test -t 2 && stty size <&1; until [ "$(stty size <&2)" = "40 120" ]; do sleep 0.05; done; echo $PAGER'` + "\n")
	c.sees("31 101\r\n")
	expect(t, pty.Setsize(c.keys, &pty.Winsize{Rows: 40, Cols: 120}), nil)
	c.outcomeIs(passed)
	expect(t, line(t, c.dir, "log"), "31 101\ncat")
}

func TestRedirectedStreamIsNoTerminal(t *testing.T) {
	c := newConsole(t)
	c.types("$W wrap '! test -t 1 && test -t 2' | cat\n")
	c.outcomeIs(passed)
}

func TestTerminalLosesNoOutputAtExit(t *testing.T) {
	c := newConsole(t)
	c.types(`$W wrap 'sleep 2 & printf "%0200000d\n" 0'` + "\n")
	c.outcomeIs(passed)
	expect(t, len(line(t, c.dir, "log")), 200000)
}

func TestCommandReadsTheTerminalAndGivesItBack(t *testing.T) {
	for name, read := range map[string]string{"stdin": "read a", "password prompt": "exec </dev/tty; stty -echo; read a; stty echo"} {
		t.Run(name, func(t *testing.T) {
			c := newConsole(t)
			c.types(`sh -c '$W wrap "` + read + `; echo got-\$a"; read b; echo then-$b'` + "\none\ntwo\n")
			c.sees("got-one")
			c.sees("then-two")
			c.outcomeIs(passed)
		})
	}
}

func TestGrandchildReadsTheTerminalUnderAParentThatNeverStops(t *testing.T) {
	c := newConsole(t)
	c.types(`$W wrap 'trap : TTIN; head -n 1 | sed s/^/got-/'` + "\none\n")
	c.sees("got-one")
	c.outcomeIs(passed)
}

func TestTypeAheadIsLeftForTheShell(t *testing.T) {
	c := newConsole(t)
	c.types("$W wrap 'sleep 0.2'\necho ahead-$((1+1))\n")
	c.sees("ahead-2")
}

func TestCtrlCIsSeenEvenIfTheCommandAnswersZero(t *testing.T) {
	for name, first := range map[string]string{"terminal ours": ":", "terminal lent": "read a"} {
		t.Run(name, func(t *testing.T) {
			c := newConsole(t)
			c.types(`$W wrap 'trap "exit 0" INT; ` + first + `; echo ready-$((1+1)); while :; do sleep 0.05; done'` + "\nline\n")
			c.sees("ready-2")
			c.types("\x03")
			c.outcomeIs(byCtrlC)
		})
	}
}

func TestCtrlZAndFg(t *testing.T) {
	for name, first := range map[string]string{"terminal ours": ":", "terminal lent": "read a"} {
		t.Run(name, func(t *testing.T) {
			c := newConsole(t)
			c.types(`mkfifo go; $W wrap '` + first + `; echo ready-$((1+1)); read b <go; echo again-$b; read c; echo got-$c'` + "\nline\n")
			c.sees("ready-2")
			c.types("\x1a")
			c.sees("prompt>")
			c.types("echo now >go &\nfg %1\n")
			c.sees("again-now")
			c.types("more\n")
			c.sees("got-more")
			c.outcomeIs(passed)
		})
	}
}

func TestBackgroundJobWaitsForFg(t *testing.T) {
	c := newConsole(t)
	c.types("$W wrap 'read a; echo got-$a' &\nuntil jobs >list; grep -q Stopped list; do sleep 0.05; done; echo halted-$((1+1)); fg\n")
	c.sees("halted-2")
	c.types("one\n")
	c.sees("got-one")
	c.outcomeIs(passed)
}
