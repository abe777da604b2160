//go:build clients && linux

package clients

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// prefixVariable names the scratch prefix. It is set only inside the namespace.
const prefixVariable = "CLAIMPIN_CLIENTS_PREFIX"

// leastNode is the oldest Node.js that all the clients support.
const leastNode = 22

// tools are the programs that the stories need from wherever the user has them.
var tools = []string{"node", "go", "git", "tmux", "bwrap", "socat", "rg", "ip"}

// TestMain prepares the prefix, and then starts itself again in the namespace.
func TestMain(m *testing.M) {
	var err error
	if os.Getenv(prefixVariable) == "" {
		err = prepareAndRun()
	} else if err = checkIsolation(); err == nil {
		m.Run()
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "clients:", err)
		os.Exit(1)
	}
}

func prepareAndRun() error {
	scratch, err := os.MkdirTemp("", "clients")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	prefix := scratch
	if kept := os.Getenv("CLAIMPIN_CLIENTS"); kept != "" {
		if prefix, err = filepath.Abs(kept); err != nil {
			return err
		}
	}
	bin := filepath.Join(scratch, "bin")
	if err := linkTools(bin); err != nil {
		return err
	}
	if err := install(prefix); err != nil {
		return err
	}
	if err := run(exec.Command("go", "build", "-o", bin, "github.com/claimpin/claimpin/cmd/claimpin")); err != nil {
		return fmt.Errorf("build claimpin: %w", err)
	}
	return runIsolated(prefix, scratch, bin)
}

// linkTools keeps the user's PATH, and the clients on it, out of the stories.
func linkTools(bin string) error {
	failures := []error{os.Mkdir(bin, 0o755)}
	for _, tool := range tools {
		path, err := exec.LookPath(tool)
		if err == nil {
			err = os.Symlink(path, filepath.Join(bin, tool))
		}
		failures = append(failures, err)
	}
	if err := errors.Join(failures...); err != nil {
		return fmt.Errorf("the suite needs %s:\n%w", strings.Join(tools, ", "), err)
	}
	version, err := exec.Command("node", "--version").Output()
	major, _, _ := strings.Cut(strings.TrimPrefix(string(version), "v"), ".")
	if number, _ := strconv.Atoi(major); err != nil || number < leastNode {
		return fmt.Errorf("the suite needs Node.js %d or later, and found %q", leastNode, strings.TrimSpace(string(version)))
	}
	return nil
}

// install fetches the packages. It runs none of their code.
func install(prefix string) error {
	args := []string{"install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", "--loglevel=error"}
	for _, c := range allClients {
		args = append(args, c.npmPackage)
	}
	if err := run(exec.Command("npm", args...)); err != nil {
		return fmt.Errorf("install the clients: %w", err)
	}
	return nil
}

func run(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

// installed returns the path of a file in the prefix. ARCH in it stands for
// this machine's architecture, as npm spells it.
func installed(path string) string {
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	return filepath.Join(os.Getenv(prefixVariable), "node_modules", strings.ReplaceAll(path, "ARCH", arch))
}
