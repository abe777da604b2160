package fsdir

import (
	"os"
	"testing"
)

func TestADirectoryHasOneLockHoweverItIsNamed(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	first, second := NewLock(dir), NewLock(".")
	defer second.Close()
	if err := first.Lock(); err != nil {
		t.Fatal(err)
	}
	if locked, err := second.TryLock(); locked || err != nil {
		t.Errorf("while it is held: %t, %v", locked, err)
	}
	_ = first.Close()
	if locked, err := second.TryLock(); !locked || err != nil {
		t.Errorf("once it is free: %t, %v", locked, err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("the lock left %v", entries)
	}
}
