package store

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/report"
	"github.com/claimpin/claimpin/signing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// filled returns a store with a chain of todos in task "t", and their files.
func filled(t *testing.T, count int) (*Store, []string) {
	t.Helper()
	t.Setenv("CLAIMPIN_DIR", "")
	root := t.TempDir()
	s := must(Open(&gitstate.Worktree{Root: root, CommonDir: filepath.Join(root, ".git")}))
	key := must(signing.NewKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))))
	var paths []string
	var parents []record.ID
	for i := range count {
		r := &record.Record{Header: record.Header{Task: "t", Parents: parents}, Todo: &record.Todo{ID: fmt.Sprint("todo", i)}}
		if err := s.Append(r, must(r.Seal(t.Context(), key))); err != nil {
			t.Fatal(err)
		}
		parents, paths = []record.ID{r.ID}, append(paths, filepath.Join(s.Dirs[0], RecordsDir, TaskDir("t"), string(r.ID)+recordSuffix))
	}
	return s, paths
}

// settled reads the task as if its files were old enough to be cached.
func settled(s *Store) (records int, damage []report.Verdict) {
	s.Refresh()
	s.opened = time.Now().Add(time.Minute)
	task := s.Task("t")
	for _, d := range task.Damage {
		damage = append(damage, d.Verdict)
	}
	return len(task.SinceClose), damage
}

func TestCacheLetsNoChangedRecordPass(t *testing.T) {
	for name, c := range map[string]struct {
		harm func(path string) error
		want report.Verdict
	}{
		"flipped, with size and time kept": {func(path string) error {
			info, data := must(os.Stat(path)), must(os.ReadFile(path))
			data[len(data)/3] ^= 1
			return errors.Join(os.WriteFile(path, data, 0o600), os.Chtimes(path, time.Time{}, info.ModTime()))
		}, report.Untrusted},
		"cut":     {func(path string) error { return os.Truncate(path, 10) }, report.Untrusted},
		"deleted": {os.Remove, report.Missing},
		"replaced by a directory": {func(path string) error {
			return errors.Join(os.Remove(path), os.Mkdir(path, 0o700))
		}, report.Unknown},
	} {
		t.Run(name, func(t *testing.T) {
			s, paths := filled(t, 2*cacheAfter)
			settled(s)
			if cached := ReadCache[[]checked](s, sourceCache(filepath.Dir(paths[0]))); len(cached) != len(paths) {
				t.Fatalf("%d records are cached, want %d", len(cached), len(paths))
			}
			time.Sleep(20 * time.Millisecond) // a tick of the file system's clock
			if err := c.harm(paths[3]); err != nil {
				t.Fatal(err)
			}
			if records, damage := settled(s); records != len(paths)-1 || len(damage) != 1 || damage[0] != c.want {
				t.Errorf("got %d records and damage %v, want one that is %s", records, damage, c.want)
			}
		})
	}
}

func TestDamagedCacheCostsOnlyTime(t *testing.T) {
	s, paths := filled(t, 2*cacheAfter)
	settled(s)
	cache := s.CachePath(sourceCache(filepath.Dir(paths[0])))
	whole := must(os.ReadFile(cache))
	for _, damaged := range [][]byte{nil, whole[:len(whole)/2], bytes.Replace(whole, []byte("todo3"), []byte("todo4"), 1)} {
		if err := os.WriteFile(cache, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		if settled(s); len(s.Task("t").Items(record.KindTodo)) != len(paths) {
			t.Errorf("a cache of %d bytes changed the task", len(damaged))
		}
	}
}

func TestBundleJoinsTheStoreAndIsHeldAgainstItsName(t *testing.T) {
	s, paths := filled(t, 3)
	log := []byte("log")
	name := gitstate.Digest(digest.Hex(log))
	b := bundle.Bundle{Task: "t", Blobs: map[gitstate.Digest][]byte{name: Compress(log)}}
	for _, path := range paths[:2] {
		b.Envelopes = append(b.Envelopes, must(signing.ParseEnvelope(must(os.ReadFile(path)))))
	}
	data := must(b.Encode())
	export := filepath.Join(s.Exports, bundle.Name(data))
	crlf := bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	if err := errors.Join(os.Remove(paths[0]), os.Mkdir(s.Exports, 0o700), os.WriteFile(export, crlf, 0o600)); err != nil {
		t.Fatal(err)
	}
	if records, damage := settled(s); records != 3 || damage != nil {
		t.Errorf("got %d records and damage %v", records, damage)
	}
	if got, err := s.Blob(name); err != nil || !bytes.Equal(got, log) {
		t.Errorf("got the blob %q, %v", got, err)
	}
	b.Envelopes = b.Envelopes[:1]
	if err := os.WriteFile(export, must(b.Encode()), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, damage := settled(s); len(damage) != 2 {
		t.Errorf("got damage %v, want the bundle and the record that only it had", damage)
	}
}

func TestAnImportIsVerifiedOnceWhileItIsUnchanged(t *testing.T) {
	s, paths := filled(t, 2*cacheAfter)
	b := bundle.Bundle{Task: "t"}
	for _, path := range paths {
		b.Envelopes = append(b.Envelopes, must(signing.ParseEnvelope(must(os.ReadFile(path)))))
	}
	data := must(b.Encode())
	if err := errors.Join(os.RemoveAll(filepath.Dir(paths[0])), s.Import(data)); err != nil {
		t.Fatal(err)
	}
	settled(s)
	s.checked.verified = 0
	if records, _ := settled(s); records != len(paths) || s.checked.verified != 0 {
		t.Errorf("got %d records, of which %d were verified again", records, s.checked.verified)
	}

	time.Sleep(20 * time.Millisecond) // a tick of the file system's clock
	data[len(data)/2] ^= 1
	if err := os.WriteFile(s.Bundles()[0], data, 0o600); err != nil {
		t.Fatal(err)
	}
	if records, damage := settled(s); records != 0 || len(damage) != 1 {
		t.Errorf("after an edit, got %d records and damage %v", records, damage)
	}
}

func TestBlobIsHeldAgainstItsNameAndItsLimit(t *testing.T) {
	s, _ := filled(t, 0)
	huge := make([]byte, MaxBlob+1)
	for name, data := range map[gitstate.Digest][]byte{gitstate.Digest(digest.Hex(nil)): []byte("other"), gitstate.Digest(digest.Hex(huge)): huge} {
		if _, err := s.Blob(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("before it is stored: %v", err)
		}
		if err := s.PutBlob(name, data); err != nil {
			t.Fatal(err)
		}
		if _, err := s.Blob(name); !errors.Is(err, ErrBadBlob) {
			t.Errorf("a blob of %d bytes: %v", len(data), err)
		}
	}
	if s.HasBlob("../../config") {
		t.Error("a path passed for a blob's name")
	}
}

func TestACacheWrittenThroughAPointerIsRead(t *testing.T) {
	s := &Store{Dirs: []string{t.TempDir()}}
	type cached struct{ Name string }
	WriteCache(s, "c", &cached{"a"})
	if got := ReadCache[cached](s, "c"); got.Name != "a" {
		t.Errorf("got %v", got)
	}
}

func TestACacheOfAnotherLayoutIsNotRead(t *testing.T) {
	s := &Store{Dirs: []string{t.TempDir()}}
	{
		type cached struct{ Name string }
		WriteCache(s, "c", []*cached{{"a"}})
		if got := ReadCache[[]*cached](s, "c"); len(got) != 1 {
			t.Fatalf("the same layout reads as %v", got)
		}
	}
	type cached struct {
		Name  string
		Parts []cached
	}
	if got := ReadCache[[]*cached](s, "c"); got != nil {
		t.Errorf("a type with one more field reads as %v", got)
	}
}
