package html

import (
	"bufio"
	"context"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// browser drives one tab of a headless Chromium, through the DevTools protocol on a pipe.
type browser struct {
	t       *testing.T
	in      *os.File
	out     *bufio.Reader
	session string
	calls   int
	// loads counts the pages that have loaded, and requests lists all that they asked for.
	loads    int
	requests []string
}

type params = map[string]any

func findChromium() string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func startBrowser(t *testing.T) *browser {
	program := findChromium()
	if program == "" || runtime.GOOS == "windows" {
		t.Skip("needs Chromium on Unix")
	}
	// The browser's helpers may still write as they end, which would fail the removal of a t.TempDir.
	profile, err := os.MkdirTemp("", "claimpin-browser")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", "--user-data-dir=" + profile}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	commands, in, err := os.Pipe()
	check(t, err)
	out, answers, err := os.Pipe()
	check(t, err)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	cmd := exec.CommandContext(ctx, program, append(args, "about:blank")...)
	cmd.ExtraFiles = []*os.File{commands, answers}
	check(t, cmd.Start())
	commands.Close()
	answers.Close()
	t.Cleanup(func() {
		in.Close() // the browser ends with its pipe
		_ = cmd.Wait()
		out.Close()
		cancel()
	})

	b := &browser{t: t, in: in, out: bufio.NewReader(out)}
	target := b.call("Target.createTarget", params{"url": "about:blank"})
	b.session = b.call("Target.attachToTarget", params{"targetId": target.TargetID, "flatten": true}).SessionID
	b.call("Page.enable", params{})
	b.call("Network.enable", params{})
	b.call("Emulation.setFocusEmulationEnabled", params{"enabled": true})
	return b
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// message has the fields of answers and events that the tests read.
type message struct {
	ID     int
	Method string
	Params struct{ Request struct{ URL string } }
	Error  json.RawMessage
	Result result
}

type result struct {
	TargetID, SessionID string
	Result              struct{ Value string }
	ExceptionDetails    json.RawMessage
}

func (b *browser) read() message {
	data, err := b.out.ReadBytes(0)
	check(b.t, err)
	var m message
	check(b.t, json.Unmarshal(data[:len(data)-1], &m))
	switch m.Method {
	case "Page.loadEventFired":
		b.loads++
	case "Network.requestWillBeSent":
		b.requests = append(b.requests, m.Params.Request.URL)
	}
	return m
}

func (b *browser) call(method string, arguments params) result {
	b.t.Helper()
	b.calls++
	call := params{"id": b.calls, "method": method, "params": arguments}
	if b.session != "" {
		call["sessionId"] = b.session
	}
	data, err := json.Marshal(call)
	check(b.t, err)
	_, err = b.in.Write(append(data, 0))
	check(b.t, err)
	for {
		m := b.read()
		if m.Error != nil || m.Result.ExceptionDetails != nil {
			b.t.Fatalf("%s: %s%s", method, m.Error, m.Result.ExceptionDetails)
		}
		if m.ID == b.calls {
			return m.Result
		}
	}
}

// open shows a page from a file.
func (b *browser) open(page string) {
	path := filepath.Join(b.t.TempDir(), "page.html")
	check(b.t, os.WriteFile(path, []byte(page), 0o644))
	b.loads, b.requests = 0, nil
	b.call("Page.navigate", params{"url": (&url.URL{Scheme: "file", Path: path}).String()})
	for b.loads == 0 || b.value("location.protocol") != "file:" {
		b.read()
	}
}

func (b *browser) value(expression string) string {
	b.t.Helper()
	return b.call("Runtime.evaluate", params{"expression": "String(" + expression + ")"}).Result.Value
}

func (b *browser) want(expression, want string) {
	b.t.Helper()
	if got := b.value(expression); got != want {
		b.t.Errorf("%s\nis %q, want %q", expression, got, want)
	}
}

func (b *browser) press(key string, code int) {
	for _, kind := range []string{"rawKeyDown", "keyUp"} {
		b.call("Input.dispatchKeyEvent", params{"type": kind, "key": key, "windowsVirtualKeyCode": code})
	}
}
