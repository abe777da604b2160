package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
)

const (
	gettingStartedFile  = "../../docs/getting-started.md"
	gettingStartedWrite = "go test ./cmd/claimpin -run TestGettingStarted -write-getting-started"
)

var writeGettingStarted = flag.Bool("write-getting-started", false, "put the real output into docs/getting-started.md")

// TestGettingStarted plays the page as a reader would. A code block below a
// file's name is written to that file, and each "$ " line is run.
func TestGettingStarted(t *testing.T) {
	for _, program := range []string{"sh", "sed", "git", "go"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("the page needs " + program)
		}
	}
	page, err := os.ReadFile(gettingStartedFile)
	if err != nil {
		t.Fatal(err)
	}
	shell := newPageShell(t)
	shell.run("git init -q --bare -b main ../origin && git init -q -b main && git remote add origin ../origin")
	block := regexp.MustCompile("(?ms)^(?:`([^`\n]+)`:\n\n)?```(\\w*)\n(.*?)^```\n")
	played := block.ReplaceAllStringFunc(string(page), func(whole string) string {
		parts := block.FindStringSubmatch(whole)
		file, language, body := parts[1], parts[2], parts[3]
		if file != "" {
			if err := os.WriteFile(filepath.Join(shell.dir, file), []byte(body), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if language != "console" {
			return whole
		}
		var session strings.Builder
		for line := range strings.Lines(body) {
			if command, typed := strings.CutPrefix(line, "$ "); typed {
				session.WriteString(line + shell.run(command))
			}
		}
		return "```console\n" + session.String() + "```\n"
	})
	if *writeGettingStarted {
		page = []byte(played)
		if err := os.WriteFile(gettingStartedFile, page, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	varying := regexp.MustCompile(`\b[0-9a-f]{7,64}\b|SHA256:\S+|just now|\d+ \w+ ago|\b[\d.]+ ?m?s\b`)
	if diff := gocmp.Diff(varying.ReplaceAllString(string(page), "…"), varying.ReplaceAllString(played, "…")); diff != "" {
		t.Errorf("the page is out of date; read the difference, then run: %s\n%s", gettingStartedWrite, diff)
	}
}

// pageShell runs commands in a project directory, with a home of its own.
type pageShell struct {
	*testing.T
	dir, home string
	env       []string
}

func newPageShell(t *testing.T) pageShell {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := pageShell{T: t, dir: filepath.Join(top, "client"), home: filepath.Join(top, "home")}
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	for _, err := range []error{err, os.Mkdir(s.dir, 0o755), os.Mkdir(s.home, 0o700)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	s.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "GOCACHE=" + strings.TrimSpace(string(goCache)), "GOTOOLCHAIN=local", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	return s
}

// run returns what a command prints. Its exit status shows in that.
func (s pageShell) run(command string) string {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = s.dir, s.env
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() > 1 {
		s.Fatalf("%s: %v\n%s", command, err, output)
	}
	return strings.ReplaceAll(string(output), s.home, "~")
}
