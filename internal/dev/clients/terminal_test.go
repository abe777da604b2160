//go:build clients && linux

package clients

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

const (
	patience = 2 * time.Minute
	// typingPause keeps a client from taking the Enter key for a part of a paste.
	typingPause = time.Second
)

// tmuxArgs addresses the story's own tmux server.
func tmuxArgs(ts *testscript.TestScript, args ...string) []string {
	return append([]string{"-f", "/dev/null", "-S", filepath.Join(ts.Getenv("TMPDIR"), "tmux")}, args...)
}

// openTerminal is `terminal [FLAG...]`. It starts the client's terminal
// interface, and waits until that takes input.
func (c client) openTerminal(ts *testscript.TestScript, _ bool, args []string) {
	start := tmuxArgs(ts, "new-session", "-d", "-x", "200", "-y", "60")
	ts.Check(ts.Exec("tmux", append(start, c.command(ts, args...)...)...))
	stop := exec.Command("tmux", tmuxArgs(ts, "kill-server")...)
	ts.Defer(func() { _ = stop.Run() }) // it has ended if the client has
	awaitScreen(ts, false, []string{c.ready})
}

// enter TEXT types a line.
func enter(ts *testscript.TestScript, _ bool, args []string) {
	for _, keys := range [][]string{{"send-keys", "-l", args[0]}, {"send-keys", "Enter"}} {
		time.Sleep(typingPause)
		ts.Check(ts.Exec("tmux", tmuxArgs(ts, keys...)...))
	}
}

// awaitScreen is `[!] screen TEXT`. It waits until the terminal shows the text, or no longer does.
func awaitScreen(ts *testscript.TestScript, negated bool, args []string) {
	await(ts, func() bool { return strings.Contains(screen(ts), args[0]) != negated })
}

// awaitScript is `await [TEXT]`. It waits until the whole script is played, and
// the model has been sent the text. Standard output is then all that was new to it.
func awaitScript(ts *testscript.TestScript, _ bool, args []string) {
	model, heard := storyOf(ts).model, ""
	await(ts, func() bool {
		played := model.Unplayed() == 0
		heard += model.Heard()
		return played && strings.Contains(heard, strings.Join(args, " "))
	})
	fmt.Fprint(ts.Stdout(), heard)
}

func await(ts *testscript.TestScript, done func() bool) {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("%s\ngave up after %v", screen(ts), patience)
		}
	}
}

func screen(ts *testscript.TestScript) string {
	shown, err := exec.Command("tmux", tmuxArgs(ts, "capture-pane", "-p")...).Output()
	if err != nil {
		ts.Fatalf("the client has ended: %v", err)
	}
	return string(shown)
}
