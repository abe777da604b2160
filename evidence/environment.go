package evidence

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/clip"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/keyid"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/run/checkrun"
	"github.com/claimpin/claimpin/internal/run/process"
)

const (
	probeTimeout = 30 * time.Second
	// maxShown bounds how much of a probe's output is kept as text.
	maxShown = 120
)

// KeyID names a key. It is the same type as signing.KeyID.
type KeyID = keyid.KeyID

// Key digests secrets so that nobody else can test a guess against them.
type Key interface {
	ID() KeyID
	MAC(data []byte) string
}

// Variable pins an environment variable without its value.
type Variable struct {
	Name   string `json:"name"`
	Salt   string `json:"salt"`
	Digest string `json:"digest"`
	// Key is set for a secret: only that key can reproduce Digest.
	Key KeyID `json:"key,omitempty"`
}

// Holds compares the pin with this process's environment. Known is false for a
// secret that was pinned with another key; key may be nil.
func (v Variable) Holds(key Key) (holds, known bool) {
	if v.Key != "" && (key == nil || key.ID() != v.Key) {
		return false, false
	}
	return v.digestNow(key) == v.Digest, true
}

func (v Variable) digestNow(key Key) string {
	value, isSet := os.LookupEnv(v.Name)
	data := appendLists(nil, []string{v.Salt, v.Name, strconv.FormatBool(isSet), value})
	if v.Key != "" {
		return key.MAC(data)
	}
	return string(digestOf(data))
}

// Tool pins the output of the probe at the same place in Definition.Tools.
type Tool struct {
	// Digest covers the exit status and both streams.
	Digest gitstate.Digest `json:"digest"`
	// Shown is the start of the output, redacted.
	Shown string `json:"shown,omitempty"`
}

// Probe runs a tool's command in dir. If the command fails, the error comes
// with a Tool that differs from that of any success.
func Probe(ctx context.Context, dir, command string) (Tool, error) {
	stdout, stderr := clip.New(), clip.New()
	outcome, err := process.Run(ctx, process.Spec{Argv: process.Shell(command), Dir: dir, Timeout: probeTimeout, Stdout: stdout, Stderr: stderr})
	if err != nil {
		return Tool{}, err
	}
	if outcome.TimedOut || outcome.Interrupted {
		return Tool{}, fmt.Errorf("it was stopped, or took more than %s", probeTimeout)
	}
	out, errOut := stdout.Bytes(), stderr.Bytes()
	shown, _, _ := strings.Cut(redact.New(os.Environ()).String(string(bytes.TrimSpace(append(out[:len(out):len(out)], errOut...)))), "\n")
	tool := Tool{
		Digest: digestOf(appendLists(nil, []string{strconv.Itoa(outcome.Status), string(out), string(errOut)})),
		Shown:  strings.ToValidUTF8(strings.TrimSpace(shown[:min(len(shown), maxShown)]), ""),
	}
	if outcome.Status != 0 {
		return tool, fmt.Errorf("it exited with status %d: %s", outcome.Status, tool.Shown)
	}
	return tool, nil
}

// Executable pins the program that a command starts.
type Executable struct {
	// Path is relative to the root where the program lies in the work tree.
	Path   string          `json:"path"`
	Digest gitstate.Digest `json:"digest"`
}

// HashExecutable returns the digest that an Executable at path would have now.
func HashExecutable(path string) (gitstate.Digest, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return gitstate.Digest(hex.EncodeToString(hash.Sum(nil))), nil
}

// PinEnvironment pins the variables and tools that a definition names, as a run
// does before its command starts. The key is needed only for a secret.
func PinEnvironment(ctx context.Context, tree *gitstate.Worktree, d Definition, key Key) (variables []Variable, tools []Tool, err error) {
	for _, name := range set(d.Env) {
		variable := Variable{Name: name, Salt: rand.Text()}
		if redact.Secret(name, os.Getenv(name)) {
			if key == nil {
				return nil, nil, fmt.Errorf("%s looks like a secret, and there is no key to digest it with", name)
			}
			variable.Key = key.ID()
		}
		variable.Digest = variable.digestNow(key)
		variables = append(variables, variable)
	}
	for i, command := range d.Tools {
		tool, err := Probe(ctx, filepath.Join(tree.Root, filepath.FromSlash(d.Dir)), command)
		if err != nil {
			shown := d.redacted(redact.New(os.Environ())).Tools[i]
			return nil, nil, hint.Wrap(fmt.Errorf("tool probe %q: %w", shown, err), `give a command that succeeds and prints a version, such as "go version"`)
		}
		tools = append(tools, tool)
	}
	return variables, tools, nil
}

func (c *capture) pinEnvironment(ctx context.Context) (err error) {
	if c.Run.Env, c.Run.Tools, err = PinEnvironment(ctx, c.tree, c.Definition, c.Key); err != nil {
		return err
	}
	return c.pinExecutable()
}

// Program returns the absolute path of the program that the command would start
// now in the work tree at root. For a script that is its first word, where that
// names a program, since the shell itself says little about the result.
func (d Definition) Program(root string) (string, error) {
	argv, err := checkrun.Argv(d.Command, d.Shell)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, filepath.FromSlash(d.Dir))
	path, err := process.LookPath(argv[0], dir)
	if words := strings.Fields(d.Command[0]); err == nil && d.Shell && len(words) > 0 {
		names := words[:1]
		if argv[0] == "cmd" { // it looks in its directory before PATH
			names = []string{"./" + words[0], words[0]}
		}
		for _, name := range names {
			if program, err := process.LookPath(name, dir); err == nil {
				return program, nil
			}
		}
	}
	return path, err
}

func (c *capture) pinExecutable() error {
	path, err := c.Definition.Program(c.tree.Root)
	if err != nil {
		return err
	}
	// A program that may be executed but not read stays unpinned.
	if sum, err := HashExecutable(path); err == nil {
		if inside, err := filepath.Rel(c.tree.Root, path); err == nil && filepath.IsLocal(inside) {
			path = filepath.ToSlash(inside)
		}
		c.Run.Executable = &Executable{Path: path, Digest: sum}
	}
	return nil
}
