package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/claimpin/claimpin/internal/base/atomicfile"
)

const (
	// forgetAfter is how long an idle conversation is remembered; the hosts
	// delete their transcripts after about as long.
	forgetAfter = 30 * 24 * time.Hour
	// maxMemoryBytes is some 100,000 items. A larger file is taken as damaged.
	maxMemoryBytes = 32 << 20
	lockRetry      = 10 * time.Millisecond
)

// memory is a conversation on disk, held under a lock so that two calls for
// one event take turns and the second sees what the first said.
type memory struct {
	conversation
	path   string
	stored []byte
	lock   *flock.Flock
}

// recall loads a conversation, or starts one where its file is absent or damaged.
func recall(ctx context.Context, dir, name string) (*memory, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	m := &memory{path: filepath.Join(dir, name+".state"), lock: flock.New(filepath.Join(dir, name+".lock"))}
	// On a file system without locks, the worst outcome is a message said twice.
	if _, err := m.lock.TryLockContext(ctx, lockRetry); ctx.Err() != nil {
		return nil, fmt.Errorf("wait for another call of the hook: %w", err)
	}
	if info, err := os.Stat(m.path); err == nil && info.Mode().IsRegular() && info.Size() <= maxMemoryBytes {
		m.stored, _ = os.ReadFile(m.path)
	}
	if json.Unmarshal(m.stored, &m.conversation) != nil {
		m.conversation = conversation{}
		sweep(dir)
	}
	return m, nil
}

// keep writes the conversation back if it changed.
func (m *memory) keep() error {
	data, err := json.Marshal(m.conversation)
	if err != nil || bytes.Equal(data, m.stored) {
		return err
	}
	return atomicfile.WriteUnsynced(m.path, data, 0o600)
}

func (m *memory) release() { _ = m.lock.Close() }

// sweep deletes what is left of conversations that ended long ago.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > forgetAfter {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
