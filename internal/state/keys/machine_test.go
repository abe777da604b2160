package keys

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/claimpin/claimpin/internal/base/sandbox"
)

func setHome(t *testing.T, dir string) {
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("HOME", dir)
	t.Setenv("AppData", dir)
}

func ensure(t *testing.T, fallback string) *Machine {
	t.Helper()
	key, err := EnsureMachine(fallback)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func TestLoadCreatesNothing(t *testing.T) {
	home := t.TempDir()
	setHome(t, home)
	_, err := LoadMachine(filepath.Join(home, "store"))
	if entries, _ := os.ReadDir(home); !errors.Is(err, fs.ErrNotExist) || len(entries) > 0 {
		t.Errorf("%v, %v", err, entries)
	}
}

func TestRacersAllGetOnePrivateKey(t *testing.T) {
	setHome(t, t.TempDir())
	keys := make([]*Machine, 20)
	var group errgroup.Group
	for n := range keys {
		group.Go(func() (err error) {
			keys[n], err = EnsureMachine("")
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	kept := ensure(t, "")
	for _, key := range keys {
		if key.ID() != kept.ID() {
			t.Fatalf("%s was lost", key.ID())
		}
	}
	if info, err := os.Stat(kept.Path()); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info, err)
	}
}

func TestWithoutAUsableHomeTheKeyLivesInTheStore(t *testing.T) {
	for _, home := range []string{"", os.DevNull, "relative"} {
		t.Chdir(t.TempDir())
		setHome(t, home)
		store := t.TempDir()
		key := ensure(t, store)
		if filepath.Dir(key.Path()) != store || ensure(t, store).ID() != key.ID() {
			t.Errorf("HOME=%s: the key is at %s", home, key.Path())
		}
		if _, err := LoadMachine(""); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("HOME=%s: without the store: %v", home, err)
		}
	}
}

func TestADamagedKeyIsReportedAndKept(t *testing.T) {
	setHome(t, t.TempDir())
	path := ensure(t, "").Path()
	if err := os.WriteFile(path, []byte("half a key"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := EnsureMachine(t.TempDir())
	if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), path+" is damaged") || string(kept) != "half a key" {
		t.Errorf("%v, %q", err, kept)
	}
}

func TestAHiddenKeyIsNeitherDamagedNorReplaced(t *testing.T) {
	setHome(t, t.TempDir())
	path, store := ensure(t, "").Path(), t.TempDir()
	if err := errors.Join(os.Remove(path), os.Symlink("/dev/null", path)); err != nil || runtime.GOOS == "windows" {
		t.Skip("cannot mask the key here:", err)
	}
	t.Setenv("SANDBOX_RUNTIME", "1")
	_, err := EnsureMachine(store)
	if made, _ := os.ReadDir(store); !errors.Is(err, sandbox.ErrHidden) || !strings.Contains(err.Error(), "permissions.deny") || len(made) > 0 {
		t.Errorf("%v, %v", err, made)
	}
}

func TestMACDependsOnKeyAndData(t *testing.T) {
	setHome(t, t.TempDir())
	one, again := ensure(t, ""), ensure(t, "")
	setHome(t, t.TempDir())
	a, b := []byte("a"), []byte("b")
	if one.MAC(a) != again.MAC(a) || one.MAC(a) == one.MAC(b) || one.MAC(a) == ensure(t, "").MAC(a) {
		t.Error("MAC ignores one of them")
	}
}
