package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

// TestMain lets the test binary stand in for a command. As "parent" it starts
// a child and prints its process ID; both then sleep.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "parent":
		child := exec.Command(os.Args[0], "child")
		if err := child.Start(); err != nil {
			panic(err)
		}
		fmt.Println(child.Process.Pid)
		fallthrough
	case "child":
		time.Sleep(time.Minute)
	default:
		m.Run()
	}
}

// runInCmd runs a script where there is no sh.
func runInCmd(t *testing.T, dir, script string) (status int, output string) {
	t.Helper()
	t.Setenv("PATH", filepath.Join(os.Getenv("SystemRoot"), "System32"))
	var log bytes.Buffer
	exit, err := Run(t.Context(), Spec{Argv: Shell(script), Dir: dir, Capture: &log})
	if err != nil {
		t.Fatal(err)
	}
	return exit.Status, strings.TrimSpace(log.String())
}

func TestCmdRunsAScriptAsItIsWritten(t *testing.T) {
	for script, want := range map[string]string{
		`echo "a  b"`:            `0 "a  b"`,
		`echo "a|b; c"`:          `0 "a|b; c"`,
		`echo a&& exit 3`:        "3 a",
		`cmd /c exit 1|| exit 4`: "4 ",
		"\r\necho one line\n":    "0 one line",
	} {
		if status, output := runInCmd(t, "", script); fmt.Sprint(status, " ", output) != want {
			t.Errorf("%q gave %d %q, want %s", script, status, output, want)
		}
	}
}

func TestCmdRefusesAScriptWhoseFailureItWouldLose(t *testing.T) {
	for _, script := range []string{"exit 1 | echo piped", `echo ^" | echo piped`, "echo first\nexit 1", "echo first; exit 1"} {
		if status, output := runInCmd(t, "", script); status != StatusNotExecutable || !strings.Contains(output, "Git for Windows") {
			t.Errorf("%q gave %d %q", script, status, output)
		}
	}
}

func TestABatchFileIsFoundWithoutItsExtension(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my tools")
	if err := errors.Join(os.Mkdir(dir, 0o755), os.WriteFile(filepath.Join(dir, "check.cmd"), []byte("@exit /b %1\r\n"), 0o644)); err != nil {
		t.Fatal(err)
	}
	if exit, err := Run(t.Context(), Spec{Argv: []string{"./check", "4"}, Dir: dir}); err != nil || exit.Status != 4 {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestATimeOutEndsTheCommand(t *testing.T) {
	exit, err := Run(t.Context(), Spec{Argv: []string{os.Args[0], "child"}, Timeout: 100 * time.Millisecond})
	if err != nil || exit != (Exit{Status: StatusTimedOut, TimedOut: true}) {
		t.Errorf("got %+v, %v", exit, err)
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(data []byte) (int, error) {
	f(data)
	return len(data), nil
}

func TestCancellingEndsTheCommandsChildren(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var child windows.Handle
	var openErr error
	exit, err := Run(ctx, Spec{Argv: []string{os.Args[0], "parent"}, Stdout: writerFunc(func(line []byte) {
		pid, _ := strconv.Atoi(string(bytes.TrimSpace(line)))
		child, openErr = windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
		cancel()
	})})
	if err = errors.Join(err, openErr); err != nil || !exit.Interrupted {
		t.Fatalf("got %+v, %v", exit, err)
	}
	defer windows.CloseHandle(child) //nolint:errcheck // Nothing depends on it.
	if event, err := windows.WaitForSingleObject(child, 30_000); event != windows.WAIT_OBJECT_0 {
		t.Errorf("the child lives on: %d, %v", event, err)
	}
}
