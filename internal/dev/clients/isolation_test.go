//go:build clients && linux

package clients

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// machineSettings are read by the clients whatever HOME is, and may hold real keys.
var machineSettings = []string{"/etc/claude-code", "/etc/codex", "/etc/gemini-cli"}

// runIsolated starts this test binary again, in new namespaces and with an
// environment made from nothing. Whatever the clients leave running ends with it.
func runIsolated(prefix, scratch, bin string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := []string{"--net", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"}
	if os.Geteuid() != 0 {
		args = append(args, "--map-root-user")
	}
	// The shell stays as process 1, which has to reap orphans.
	args = append(args, "sh", "-c", `ip link set lo up && "$@"; exit`, "sh", self)
	cmd := exec.Command("unshare", append(args, os.Args[1:]...)...)
	cmd.Env = []string{prefixVariable + "=" + prefix, "HOME=" + scratch, "TMPDIR=" + scratch, "PATH=" + bin + ":/usr/bin:/bin"}
	if err := run(cmd); err != nil {
		return fmt.Errorf("the suite failed, or unshare could not make its namespaces: %w", err)
	}
	return nil
}

// checkIsolation says why no client may run in this process's surroundings.
func checkIsolation() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	if err := isolated(interfaces, os.Environ()); err != nil {
		return fmt.Errorf("refusing to run a client: %w", err)
	}
	for _, dir := range machineSettings {
		if _, err := os.Stat(dir); err == nil {
			return fmt.Errorf("refusing to run a client: it would read the settings in %s", dir)
		}
	}
	return nil
}

func isolated(interfaces []net.Interface, environment []string) error {
	for _, device := range interfaces {
		if device.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the network has the interface %s beside loopback", device.Name)
		}
	}
	// The shell adds the last four.
	expected := []string{prefixVariable, "HOME", "TMPDIR", "PATH", "PWD", "OLDPWD", "SHLVL", "_"}
	values := map[string]string{}
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		if !slices.Contains(expected, name) {
			return fmt.Errorf("the environment has %s", name)
		}
		values[name] = value
	}
	if home := values["HOME"]; home != values["TMPDIR"] || !strings.HasPrefix(filepath.Base(home), "clients") {
		return fmt.Errorf("HOME is %q, and not the suite's scratch directory", home)
	}
	return nil
}

func TestTheSuiteRefusesToRunUnlessIsolated(t *testing.T) {
	loopback := []net.Interface{{Name: "lo", Flags: net.FlagLoopback}}
	scratch := []string{"HOME=/tmp/clients1", "TMPDIR=/tmp/clients1"}
	if err := isolated(loopback, scratch); err != nil {
		t.Error(err)
	}
	for cause, err := range map[string]error{
		"eth0":              isolated(append(loopback, net.Interface{Name: "eth0"}), scratch),
		"ANTHROPIC_API_KEY": isolated(loopback, append(scratch, "ANTHROPIC_API_KEY=x")),
		"/home/me":          isolated(loopback, []string{"HOME=/home/me", "TMPDIR=/home/me"}),
	} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("with %s: got %v", cause, err)
		}
	}
}
