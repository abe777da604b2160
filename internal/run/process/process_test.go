//go:build unix

package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// patience bounds every wait. It is long, so that a loaded machine passes.
const patience = 30 * time.Second

// TestMain lets the test binary stand in for claimpin: given "wrap SCRIPT", it
// runs the script on its own standard streams, and leaves the exit and the
// captured output in files.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "wrap" {
		var log bytes.Buffer
		exit, err := Run(WithSignalRelay(context.Background()), Spec{Argv: sh(os.Args[2]), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Capture: &log})
		fmt.Println("wrapper ends")
		_ = os.WriteFile("log", log.Bytes(), 0o600)
		_ = os.WriteFile("exit", fmt.Appendln(nil, exit, err), 0o600)
		os.Exit(exit.Status)
	}
	if len(os.Args) == 3 && os.Args[1] == "embed" { // as a program that uses the library
		_, _ = Run(context.Background(), Spec{Argv: sh(os.Args[2]), Stdout: os.Stdout})
		_ = os.WriteFile("ran", []byte("yes\n"), 0o600)
		fmt.Println("program ends")
		os.Exit(0)
	}
	os.Exit(m.Run())
}

func sh(script string) []string { return []string{"sh", "-c", script} }

func self(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatal("never happened: " + what)
		}
	}
}

// line waits for a file to hold whole lines, and returns them.
func line(t *testing.T, dir, name string) string {
	t.Helper()
	var data []byte
	eventually(t, name+" is written", func() bool {
		data, _ = os.ReadFile(filepath.Join(dir, name))
		return bytes.HasSuffix(data, []byte("\n"))
	})
	return strings.TrimSpace(string(data))
}

func pidIn(t *testing.T, dir, name string) int {
	t.Helper()
	pid, err := strconv.Atoi(line(t, dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return pid
}

func alive(pid int) bool {
	return slices.ContainsFunc(processTable(), func(p entry) bool { return p.pid == pid })
}

func expect[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func run(t *testing.T, spec Spec) Exit {
	t.Helper()
	exit, err := Run(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return exit
}

func TestStreamsAndStatus(t *testing.T) {
	var stdout, stderr, log bytes.Buffer
	dir := t.TempDir()
	exit := run(t, Spec{Argv: sh(`cat; echo "$WHO $PWD" >&2; exit 7`), Dir: dir, Env: append(os.Environ(), "WHO=me"),
		Stdin: strings.NewReader("in\n"), Stdout: &stdout, Stderr: &stderr, Capture: &log})
	expect(t, exit, Exit{Status: 7})
	expect(t, stdout.String(), "in\n")
	expect(t, stderr.String(), "me "+dir+"\n")
	expect(t, log.Len(), stdout.Len()+stderr.Len())
}

func TestKilledCommand(t *testing.T) {
	expect(t, run(t, Spec{Argv: sh("kill -9 $$")}), Exit{Status: 137, Signal: "SIGKILL"})
}

func TestOneDestinationKeepsOrder(t *testing.T) {
	var both bytes.Buffer
	run(t, Spec{Argv: sh("for i in 1 2 3 4; do printf o; printf e >&2; done"), Stdout: &both, Stderr: &both})
	expect(t, both.String(), "oeoeoeoe")
}

func TestCaptureDoesNotMixLines(t *testing.T) {
	var log bytes.Buffer
	run(t, Spec{Argv: sh("printf half; sleep 0.1; echo other >&2; sleep 0.1; echo ' whole'"), Stdout: io.Discard, Capture: &log})
	if !strings.Contains(log.String(), "half whole\n") {
		t.Errorf("the line was split: %q", log.String())
	}
}

func TestStdinThatNeverEndsIsNotAwaited(t *testing.T) {
	stdin, open := io.Pipe()
	defer open.Close()
	expect(t, run(t, Spec{Argv: []string{"true"}, Stdin: stdin}), Exit{})
}

func TestTimeoutEndsEveryDescendant(t *testing.T) {
	for name, script := range map[string]string{
		"grandchild":      "sleep 600 & echo $! >pid; wait",
		"ignores SIGTERM": "trap '' TERM; sleep 600 & echo $! >pid; wait",
		"answers with 0":  "trap 'exit 0' TERM; (trap '' TERM; exec sleep 600) & echo $! >pid; wait",
		"own group":       self(t) + " wrap 'echo $$ >pid; exec sleep 600' & wait",
		"stopped":         "echo $$ >pid; kill -STOP $$",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// Under load the time-out may come before the script has begun.
			for timeout := 300 * time.Millisecond; timeout < patience; timeout *= 3 {
				dir := t.TempDir()
				exit := run(t, Spec{Argv: sh(script), Dir: dir, Timeout: timeout})
				exit.Signal = ""
				expect(t, exit, Exit{Status: 124, TimedOut: true})
				if data, _ := os.ReadFile(filepath.Join(dir, "pid")); len(data) > 0 {
					pid := pidIn(t, dir, "pid")
					eventually(t, "the descendant ends", func() bool { return !alive(pid) })
					return
				}
			}
			t.Error("the script never began")
		})
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(data []byte) (int, error) { f(data); return len(data), nil }

func TestCancelIsNeverAPass(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	spec := Spec{Argv: sh("trap 'exit 0' TERM; echo ready; while :; do sleep 0.05; done"), Capture: writerFunc(func([]byte) { cancel() })}
	for range 2 { // The second time, it is cancelled before it starts.
		exit, err := Run(ctx, spec)
		expect(t, err, nil)
		expect(t, exit, Exit{Status: 143, Signal: "SIGTERM", Interrupted: true})
	}
}

func TestCancelGivesUpOnAStalledReader(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	exit, _ := Run(ctx, Spec{Argv: sh("echo one"), Stdout: writerFunc(func([]byte) { cancel(); <-t.Context().Done() })})
	expect(t, exit.Interrupted, true)
}

func TestBackgroundChildIsNeitherAwaitedNorHarmed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var log bytes.Buffer
	script := "(until [ -e go ] || [ ! -d \"$PWD\" ]; do sleep 0.05; done; echo late && echo survived >mark) & echo started"
	expect(t, run(t, Spec{Argv: sh(script), Dir: dir, Capture: &log}), Exit{})
	expect(t, log.String(), "started\n")
	expect(t, os.WriteFile(filepath.Join(dir, "go"), nil, 0o600), nil)
	expect(t, line(t, dir, "mark"), "survived")
}

func TestSlowReaderLosesNothing(t *testing.T) {
	t.Parallel()
	got, stall := 0, sync.OnceFunc(func() { time.Sleep(3 * lateOutputGrace) })
	run(t, Spec{Argv: sh("sleep 2 & printf a; sleep 0.1; printf '%010000d' 0"), Stdout: writerFunc(func(data []byte) { stall(); got += len(data) })})
	expect(t, got, 10001)
}

func wrapper(t *testing.T, script string) *exec.Cmd {
	cmd := exec.Command(self(t), "wrap", script)
	cmd.Dir = t.TempDir()
	return cmd
}

func TestSignalsReachTheGroup(t *testing.T) {
	for sig, want := range map[syscall.Signal]string{
		syscall.SIGTERM: "{143 SIGTERM false true} <nil>",
		syscall.SIGINT:  "{130 SIGINT false true} <nil>",
	} {
		t.Run(sig.String(), func(t *testing.T) {
			cmd := wrapper(t, "trap 'echo cleaned; exit 0' INT TERM; sleep 600 & echo $! >pid; wait")
			expect(t, cmd.Start(), nil)
			pid := pidIn(t, cmd.Dir, "pid")
			expect(t, cmd.Process.Signal(sig), nil)
			expect(t, line(t, cmd.Dir, "exit"), want)
			expect(t, line(t, cmd.Dir, "log"), "cleaned")
			eventually(t, "the grandchild ends", func() bool { return !alive(pid) })
			_ = cmd.Wait()
		})
	}
}

func TestAnEmbeddingProgramKeepsItsSIGTERM(t *testing.T) {
	cmd := wrapper(t, "sleep 1; echo $$ >pid; exec sleep 600")
	cmd.Args[1] = "embed"
	expect(t, cmd.Start(), nil)
	pid := pidIn(t, cmd.Dir, "pid")
	expect(t, cmd.Process.Signal(syscall.SIGTERM), nil)
	expect(t, fmt.Sprint(cmd.Wait()), "signal: terminated")
	eventually(t, "the command ends", func() bool { return !alive(pid) })
}

func TestAnEmbeddingProgramGetsItsSIGPIPEBack(t *testing.T) {
	cmd := wrapper(t, "echo lost")
	cmd.Args[1] = "embed"
	reader, writer, err := os.Pipe()
	expect(t, errors.Join(err, reader.Close()), nil)
	defer writer.Close()
	cmd.Stdout = writer
	expect(t, fmt.Sprint(cmd.Run()), "signal: broken pipe")
	expect(t, line(t, cmd.Dir, "ran"), "yes")
}

func TestKillingUsKillsTheCommand(t *testing.T) {
	cmd := wrapper(t, "sleep 600 & echo $$ >group; echo $! >pid; wait")
	expect(t, cmd.Start(), nil)
	pid, group := pidIn(t, cmd.Dir, "pid"), pidIn(t, cmd.Dir, "group")
	eventually(t, "the guard has started", func() bool {
		return len(slices.DeleteFunc(processTable(), func(p entry) bool { return p.group != group })) == 3
	})
	expect(t, cmd.Process.Kill(), nil)
	_ = cmd.Wait()
	eventually(t, "the grandchild ends", func() bool { return !alive(pid) })
}

func TestClosedOutputHarmsNothing(t *testing.T) {
	cmd := wrapper(t, "printf '%0200000d' 0; echo; yes | head -n 1")
	reader, writer, err := os.Pipe()
	expect(t, errors.Join(err, reader.Close()), nil)
	defer writer.Close()
	cmd.Stdout = writer
	expect(t, cmd.Run(), nil)
	// A "yes" that had inherited an ignored SIGPIPE would have complained.
	expect(t, line(t, cmd.Dir, "log") == strings.Repeat("0", 200000)+"\ny", true)
}

func TestCommandsThatCannotStart(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"crlf": "#!/bin/sh\r\n", "binary": "\x00\x01\x02\x03"} {
		expect(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700), nil)
	}
	expect(t, os.WriteFile(filepath.Join(dir, "plain"), nil, 0o600), nil)
	for _, c := range []struct {
		program, dir string
		status       int
		says         string
	}{
		{"no-such-program", "", 127, "command not found"},
		{"", "", 127, "empty"},
		{"go test ./...", "", 127, "separate words"},
		{"CI=1", "", 127, "env CI="},
		{"plain", "", 127, "./plain"},
		{"./plain", "", 126, "chmod +x"},
		{"./", "", 126, "is a directory"},
		{"./crlf", "", 127, "CRLF"},
		{"./binary", "", 126, "format"},
		{"true", "gone", 126, "gone does not exist"},
	} {
		_, err := Run(t.Context(), Spec{Argv: []string{c.program}, Dir: filepath.Join(dir, c.dir)})
		if refusal, ok := errors.AsType[*StartError](err); !ok || refusal.Status != c.status || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q: got %#v (%v), want status %d and %q", c.program, err, err, c.status, c.says)
		}
	}
}

func TestRelativePathEntryAndScriptWithoutInterpreter(t *testing.T) {
	dir := t.TempDir()
	expect(t, os.Mkdir(filepath.Join(dir, "bin"), 0o700), nil)
	expect(t, os.WriteFile(filepath.Join(dir, "bin", "local"), []byte("exit $1\n"), 0o700), nil)
	t.Setenv("PATH", "bin:"+os.Getenv("PATH"))
	path, _ := LookPath("local", dir)
	expect(t, path, filepath.Join(dir, "bin", "local"))
	expect(t, run(t, Spec{Argv: []string{"local", "5"}, Dir: dir}), Exit{Status: 5})
}

func TestShellNeverLosesAFailureInAPipe(t *testing.T) {
	for _, path := range []string{os.Getenv("PATH"), t.TempDir()} {
		t.Setenv("PATH", path)
		expect(t, run(t, Spec{Argv: Shell("false | true")}).Status != 0, true)
		expect(t, run(t, Spec{Argv: Shell("false || true")}).Status, 0)
	}
}

func BenchmarkQuickCommand(b *testing.B) {
	b.Run("Run", func(b *testing.B) {
		for b.Loop() {
			_, _ = Run(b.Context(), Spec{Argv: []string{"true"}, Stdout: io.Discard, Capture: io.Discard})
		}
	})
	b.Run("os/exec", func(b *testing.B) {
		for b.Loop() {
			_, _ = exec.Command("true").CombinedOutput()
		}
	})
}
