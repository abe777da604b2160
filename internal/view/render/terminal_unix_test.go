//go:build unix

package render

import (
	"testing"

	"github.com/creack/pty"
)

func TestColourOnlyOnATerminalAndNeverUnderNoColor(t *testing.T) {
	controller, terminal, err := pty.Open()
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	defer controller.Close()
	defer terminal.Close()
	t.Setenv("TERM", "xterm")
	for value, want := range map[string]bool{"": true, "1": false} {
		if t.Setenv("NO_COLOR", value); New(terminal).Colour != want {
			t.Errorf("with NO_COLOR=%q, colour is %t", value, !want)
		}
	}
}
