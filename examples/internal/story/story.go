// Package story plays a session with the real claimpin binary in a temporary
// repository, and prints it as a terminal would show it.
//
// Every step states what it expects. After the first that goes otherwise the
// rest are skipped and Play returns the error, so a story reads as a plain list
// of steps and is a test as well.
package story

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/claimpin/claimpin/report"
)

// Story is a session in progress.
type Story struct {
	// Dir is where commands run and relative paths start. It begins as an empty
	// repository on the branch main. Its parent is temporary too, and has room
	// for clones and remotes.
	Dir string

	out io.Writer
	bin string
	env []string
	err error
}

// Main plays a story on standard output and exits with 1 if it went wrong.
func Main(tell func(*Story)) {
	if err := Play(os.Stdout, tell); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

// Play builds claimpin from the module in the current directory, and calls tell
// with a new repository and a home directory of its own. The user's keys,
// records and git settings are neither read nor written.
func Play(out io.Writer, tell func(*Story)) error {
	temp, err := os.MkdirTemp("", "claimpin-story-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	s := &Story{Dir: filepath.Join(temp, "project"), out: out, bin: filepath.Join(temp, "bin")}
	home := filepath.Join(temp, "home")
	for _, dir := range []string{s.Dir, s.bin, home} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-o", s.bin, "github.com/claimpin/claimpin/cmd/claimpin")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build claimpin (run this from its repository): %w\n%s", err, output)
	}
	if s.env, err = environment(home, s.bin); err != nil {
		return err
	}
	s.Git("init", "--quiet")
	s.Git("symbolic-ref", "HEAD", "refs/heads/main")
	tell(s)
	return s.err
}

// Say prints a line of narration.
func (s *Story) Say(text string) {
	if s.err == nil {
		fmt.Fprintf(s.out, "\n# %s\n", text)
	}
}

// Setenv sets a variable for the commands that follow.
func (s *Story) Setenv(name, value string) { s.env = append(s.env, name+"="+value) }

// Path returns the absolute form of a slash-separated path relative to Dir.
func (s *Story) Path(name string) string { return filepath.Join(s.Dir, filepath.FromSlash(name)) }

// Write creates or replaces a file.
func (s *Story) Write(name, content string) {
	if s.err == nil {
		s.err = os.MkdirAll(filepath.Dir(s.Path(name)), 0o700)
	}
	if s.err == nil {
		s.err = os.WriteFile(s.Path(name), []byte(content), 0o600)
	}
}

// Read returns a file's content.
func (s *Story) Read(name string) string {
	var content []byte
	if s.err == nil {
		content, s.err = os.ReadFile(s.Path(name))
	}
	return string(content)
}

// Edit replaces the first old in a file, which must contain it.
func (s *Story) Edit(name, old, replacement string) {
	content := s.Read(name)
	s.Expect(strings.Contains(content, old), fmt.Sprintf("%s contains %q", name, old))
	s.Write(name, strings.Replace(content, old, replacement, 1))
}

// Remove deletes a file.
func (s *Story) Remove(name string) {
	if s.err == nil {
		s.err = os.Remove(s.Path(name))
	}
}

// Expect ends the story unless what it describes holds.
func (s *Story) Expect(holds bool, what string) {
	if s.err == nil && !holds {
		s.err = errors.New("expected that " + what)
	}
}

// Git runs git without showing it, and returns its output less the last line
// end. It must succeed.
func (s *Story) Git(args ...string) string {
	return strings.TrimSpace(s.run(io.Discard, 0, "git", args).Text)
}

// Commit commits everything in Dir.
func (s *Story) Commit(message string) {
	s.Git("add", "--all")
	s.Git("commit", "--quiet", "--message", message)
}

// Claimpin shows and runs a claimpin command, which must exit with status.
func (s *Story) Claimpin(status int, args ...string) Output {
	if s.err == nil {
		fmt.Fprintf(s.out, "\n$ claimpin %s\n", report.Command(args).String())
	}
	output := s.run(s.out, status, filepath.Join(s.bin, "claimpin"), args)
	if s.err == nil && status != 0 {
		fmt.Fprintf(s.out, "[exit status %d]\n", status)
	}
	return output
}

func (s *Story) run(show io.Writer, status int, program string, args []string) Output {
	if s.err != nil {
		return Output{story: s}
	}
	var text bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.Dir, s.env
	cmd.Stdout = io.MultiWriter(show, &text)
	cmd.Stderr = cmd.Stdout
	err := cmd.Run()
	name := filepath.Base(program) + " " + report.Command(args).String()
	if cmd.ProcessState == nil {
		s.err = fmt.Errorf("%s: %w", name, err)
	} else if got := cmd.ProcessState.ExitCode(); got != status {
		s.err = fmt.Errorf("%s exited with %d, not %d:\n%s", name, got, status, &text)
	}
	return Output{Text: text.String(), story: s}
}

// Output is what a command wrote to both its streams.
type Output struct {
	Text  string
	story *Story
}

// Shows ends the story unless the output contains every one of parts.
func (o Output) Shows(parts ...string) {
	for _, part := range parts {
		o.story.Expect(strings.Contains(o.Text, part), fmt.Sprintf("the output shows %q:\n%s", part, o.Text))
	}
}
