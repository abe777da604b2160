package evidence

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/keyid"
	"github.com/claimpin/claimpin/internal/run/checkrun"
	"github.com/claimpin/claimpin/internal/run/envpin"
	"github.com/claimpin/claimpin/internal/run/installed"
	"github.com/claimpin/claimpin/internal/tree/git"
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
	return envpin.Variable(v).DigestNow(key) == v.Digest, true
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
	tool, err := envpin.Probe(ctx, dir, command)
	return storedTool(tool), err
}

func storedTool(tool envpin.Tool) Tool {
	return Tool{Digest: gitstate.Digest(tool.Digest), Shown: tool.Shown}
}

// Executable pins the program that a command starts.
type Executable struct {
	// Path is relative to the root where the program lies in the work tree.
	Path   string          `json:"path"`
	Digest gitstate.Digest `json:"digest"`
}

// OtherCheckout is a way by which a run may have loaded code from another
// worktree of the repository, whose files it does not pin.
type OtherCheckout struct {
	// Through is a variable's name, or the path of an editable install or a link.
	Through string `json:"through"`
	Root    string `json:"root"`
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

// pinEnvironment pins the variables and the tools that the definition names.
func (c *capture) pinEnvironment(ctx context.Context) error {
	variables, err := envpin.Variables(c.Definition.Env, c.Key)
	if err != nil {
		return err
	}
	for _, variable := range variables {
		c.Run.Env = append(c.Run.Env, Variable(variable))
	}
	tools, err := envpin.Tools(ctx, c.dir(), c.Definition.Tools)
	for _, tool := range tools {
		c.Run.Tools = append(c.Run.Tools, storedTool(tool))
	}
	return err
}

// pinProgram pins the program that the command starts, and notes how that may
// load code from another worktree.
func (c *capture) pinProgram() error {
	path, err := checkrun.Program(c.Definition.Command, c.Definition.Shell, c.dir())
	if err != nil {
		return err
	}
	for _, link := range first(installed.OtherCheckouts(git.Location(*c.tree), c.dir(), path)) {
		c.Run.OtherCheckouts = append(c.Run.OtherCheckouts, OtherCheckout{Through: link.From, Root: link.To})
	}
	// A program that may be executed but not read stays unpinned.
	if sum, err := HashExecutable(path); err == nil {
		if relative, inside := fsdir.Within(c.tree.Root, path); inside {
			path = filepath.ToSlash(relative)
		}
		c.Run.Executable = &Executable{Path: path, Digest: sum}
	}
	return nil
}
