package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/internal/view/agenthost"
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

// memoryPath names the file of the event's conversation, in the store's directory home.
func memoryPath(home string, t *task.Task, event agenthost.Event) string {
	return filepath.Join(home, "hooks", shortDigest(string(event.Host.Name), event.Conversation, t.Project.Tree.Root)+".state")
}

// recall locks and loads a conversation, or starts one.
func recall(ctx context.Context, path string) (*memory, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	m := &memory{path: path, lock: flock.New(strings.TrimSuffix(path, ".state") + ".lock")}
	// On a file system without locks, the worst outcome is a message said twice.
	_, err := m.lock.TryLockContext(ctx, lockRetry)
	if ctx.Err() != nil {
		return nil, fmt.Errorf("wait for another call of the hook: %w", err)
	}
	if !m.load() {
		m.conversation = conversation{}
		sweep(filepath.Dir(path))
	}
	return m, nil
}

// load returns false where the file is absent or damaged.
func (m *memory) load() bool {
	m.stored, _ = limit.ReadFile(m.path, maxMemoryBytes)
	return json.Unmarshal(m.stored, &m.conversation) == nil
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
