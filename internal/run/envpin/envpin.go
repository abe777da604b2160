// Package envpin pins a check's variables and the output of its tool probes.
// Package evidence has the stored forms of both.
package envpin

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/base/clip"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/keyid"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/run/process"
)

const (
	probeTimeout = 30 * time.Second
	// maxShown bounds how much of a probe's output is kept as text.
	maxShown = 120
)

// Key digests secrets.
type Key interface {
	ID() keyid.KeyID
	MAC(data []byte) string
}

// Variable has the fields of evidence.Variable.
type Variable struct {
	Name, Salt, Digest string
	Key                keyid.KeyID
}

// Tool has the fields of evidence.Tool.
type Tool struct{ Digest, Shown string }

// Variables pins variables of this process's environment. The key may be nil
// unless one of them is a secret.
func Variables(names []string, key Key) ([]Variable, error) {
	return list.Convert(list.SortedSet(names), func(name string) (Variable, error) {
		variable := Variable{Name: name, Salt: rand.Text()}
		if redact.Secret(name, os.Getenv(name)) {
			if key == nil {
				return Variable{}, fmt.Errorf("%s looks like a secret, and there is no key to digest it with", name)
			}
			variable.Key = key.ID()
		}
		variable.Digest = variable.DigestNow(key)
		return variable, nil
	})
}

// DigestNow digests the value that the variable has in this process.
func (v Variable) DigestNow(key Key) string {
	value, isSet := os.LookupEnv(v.Name)
	data := digest.AppendLists(nil, []string{v.Salt, v.Name, strconv.FormatBool(isSet), value})
	if v.Key != "" {
		return key.MAC(data)
	}
	return digest.Hex(data)
}

// Tools runs each probe in dir, and fails if one of them does.
func Tools(ctx context.Context, dir string, commands []string) ([]Tool, error) {
	return list.Convert(commands, func(command string) (Tool, error) {
		tool, err := Probe(ctx, dir, command)
		if err != nil {
			shown := redact.New(os.Environ()).Args([]string{command})[0]
			return Tool{}, hint.Wrap(fmt.Errorf("tool probe %q: %w", shown, err), `give a command that succeeds and prints a version, such as "go version"`)
		}
		return tool, nil
	})
}

// Probe runs a tool's command in dir. If the command fails, the error comes
// with a Tool that differs from that of any success.
func Probe(ctx context.Context, dir, command string) (Tool, error) {
	stdout, stderr := clip.New(), clip.New()
	exit, err := process.Run(ctx, process.Spec{Argv: process.Shell(command), Dir: dir, Timeout: probeTimeout, Stdout: stdout, Stderr: stderr})
	if err != nil {
		return Tool{}, err
	}
	if exit.TimedOut || exit.Interrupted {
		return Tool{}, fmt.Errorf("it was stopped, or took more than %s", probeTimeout)
	}
	out, errOut := stdout.Bytes(), stderr.Bytes()
	tool := Tool{
		Digest: digest.Hex(digest.AppendLists(nil, []string{strconv.Itoa(exit.Status), string(out), string(errOut)})),
		Shown:  firstLine(slices.Concat(out, errOut)),
	}
	if exit.Status != 0 {
		return tool, fmt.Errorf("it exited with status %d: %s", exit.Status, tool.Shown)
	}
	return tool, nil
}

// firstLine returns the start of a probe's output, redacted.
func firstLine(output []byte) string {
	text := redact.New(os.Environ()).String(string(bytes.TrimSpace(output)))
	line, _, _ := strings.Cut(text, "\n")
	return strings.ToValidUTF8(strings.TrimSpace(line[:min(len(line), maxShown)]), "")
}
