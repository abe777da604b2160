package keys

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/signing"
)

func run(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v: %s", argv, err, out)
	}
	return string(out)
}

// startAgent runs an ssh-agent of the test's own, and returns its directory.
func startAgent(t *testing.T) string {
	t.Helper()
	for _, program := range []string{"ssh-agent", "ssh-add", "ssh-keygen"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	dir, err := os.MkdirTemp("", "agent") // t.TempDir is too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("SSH_AUTH_SOCK", filepath.Join(dir, "socket"))
	agent := exec.CommandContext(t.Context(), "ssh-agent", "-D", "-a", os.Getenv("SSH_AUTH_SOCK"))
	out, _ := agent.StdoutPipe()
	if err := agent.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = agent.Wait()
		_ = os.RemoveAll(dir)
	})
	if _, err := bufio.NewReader(out).ReadString('\n'); err != nil { // printed once it listens
		t.Skipf("ssh-agent does not start here: %v", err)
	}
	return dir
}

func TestOpenSSHsAgentSigns(t *testing.T) {
	dir := startAgent(t)
	for n, kind := range []string{"ed25519", "ecdsa", "rsa"} {
		run(t, dir, "ssh-keygen", "-q", "-t", kind, "-N", "", "-f", kind)
		run(t, dir, "ssh-add", "-q", kind)
		id := strings.Fields(run(t, dir, "ssh-keygen", "-l", "-f", kind))[1]
		refs := []string{kind + ".pub", "ssh-agent:" + id}
		if n == 0 {
			refs = append(refs, "ssh-agent")
		}
		for _, ref := range refs {
			key, err := Open(t.Context(), ref, dir)
			if err != nil {
				t.Fatal(err)
			}
			if _, err := signing.Seal(t.Context(), []byte("{}"), key); err != nil || string(key.ID()) != id || key.Close() != nil {
				t.Errorf("%s: signed as %s: %v", ref, key.ID(), err)
			}
			if public, err := Public(t.Context(), ref, dir); err != nil || string(public.ID()) != id {
				t.Errorf("%s: %v, %v", ref, public, err)
			}
		}
	}
}

func TestGenerateLeavesNothingWhereItCannotWriteBothFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(path+".pub", []byte("kept"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Generate(path, signing.Ed25519, false)
	kept, _ := os.ReadFile(path + ".pub")
	if _, statErr := os.Stat(path); err == nil || statErr == nil || string(kept) != "kept" {
		t.Errorf("%v, %v, %q", err, statErr, kept)
	}
}

func TestAHugeFileIsNoKey(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "huge"), make([]byte, maxKeyFile+1), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), "huge", dir); err == nil || !strings.Contains(err.Error(), "limit of 256 KiB") {
		t.Error(err)
	}
}
