package store

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/gofrs/flock"
)

// LocksDir holds empty files whose locks the system frees when a process dies.
const LocksDir = "locks"

// Unlock frees a lock.
type Unlock func()

// LockForWriting keeps a collection from starting while a record and its blobs are
// being stored. Any number of writers hold it at once.
func (s *Store) LockForWriting() (Unlock, error) {
	lock, err := s.lock("store")
	if err != nil {
		return nil, err
	}
	// Where the file system has no locks, LockForGC fails, so none is needed.
	_ = lock.RLock()
	return func() { _ = lock.Close() }, nil
}

// LockForGC waits for the writers in dir to finish, and keeps new ones
// waiting. It makes no trial write, so that it works on a full disk.
func LockForGC(dir string) (Unlock, error) {
	lock := flock.New(filepath.Join(dir, LocksDir, "store"))
	err := os.MkdirAll(filepath.Dir(lock.Path()), privateDir)
	if err == nil {
		err = lock.Lock()
	}
	if err != nil {
		return nil, fmt.Errorf("lock the store: %w", err)
	}
	return func() { _ = lock.Close() }, nil
}

// TryLock takes the lock with that name, or returns nil if another process has it.
func (s *Store) TryLock(name string) (Unlock, error) {
	lock, err := s.lock(digest.Short(name))
	if err != nil {
		return nil, err
	}
	if got, err := lock.TryLock(); err != nil || !got {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

func (s *Store) lock(name string) (*flock.Flock, error) {
	dir, err := s.Dir()
	if err == nil {
		err = os.MkdirAll(filepath.Join(dir, LocksDir), privateDir)
	}
	return flock.New(filepath.Join(dir, LocksDir, name)), err
}
