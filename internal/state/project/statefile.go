package project

import (
	"crypto/hmac"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/limit"
)

// maxStateBytes is far above what a state with thousands of branches takes.
const maxStateBytes = 16 << 20

// stateFile is a worktreeState on disk.
//
// An agent's sandbox cannot write the store in git's directory, so it writes the
// one in the work tree, while the hooks outside write the first. Each side reads
// both files and takes the newer. A file in the work tree may also have come
// with a checkout, so the other side takes it only if this machine wrote it.
type stateFile struct {
	worktreeState
	// MAC is of the state, under this machine's key.
	MAC string `json:"mac,omitempty"`

	written time.Time
}

func (p *Project) stateName() string { return "worktrees/" + p.WorktreeID() + ".json" }

// readState fails on a damaged file: a guess could judge the wrong task.
func (p *Project) readState() (worktreeState, error) {
	home := p.Store.Home()
	if home == "" {
		return worktreeState{}, nil
	}
	newest, err := p.readStateIn(home)
	if err != nil || os.Getenv("CLAIMPIN_DIR") != "" {
		return newest.worktreeState, err
	}
	for n, dir := range p.Store.Dirs {
		if dir == home {
			continue
		}
		// Damage there is for the side that writes it to report.
		other, err := p.readStateIn(dir)
		inWorkTree := n == len(p.Store.Dirs)-1
		if err == nil && other.written.After(newest.written) && (!inWorkTree || p.wrote(other)) {
			newest = other
		}
	}
	return newest.worktreeState, nil
}

// readStateIn returns the zero value where the directory has no such file.
func (p *Project) readStateIn(dir string) (stateFile, error) {
	path := filepath.Join(dir, filepath.FromSlash(p.stateName()))
	file, err := decodeState(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return stateFile{}, hint.Wrap(fmt.Errorf("%s, which says what task this worktree is on, cannot be read: %w", path, err),
			"say it again with `claimpin task use NAME`, or go by the branch with `claimpin task use --clear`")
	}
	return file, nil
}

func decodeState(path string) (stateFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return stateFile{}, err
	}
	data, err := limit.ReadFile(path, maxStateBytes)
	if err != nil {
		return stateFile{}, err
	}
	file := stateFile{written: info.ModTime()}
	err = json.Unmarshal(data, &file)
	return file, err
}

func (p *Project) writeState(s worktreeState) error {
	data, err := json.Marshal(stateFile{worktreeState: s, MAC: p.stateMAC(s)})
	if err != nil {
		return err
	}
	return p.Store.Write(p.stateName(), append(data, '\n'))
}

// wrote reports whether this machine wrote the file.
func (p *Project) wrote(file stateFile) bool {
	return file.MAC != "" && hmac.Equal([]byte(file.MAC), []byte(p.stateMAC(file.worktreeState)))
}

// stateMAC is empty where the machine has no key that can be read.
func (p *Project) stateMAC(s worktreeState) string {
	key, _ := p.Key()
	data, err := json.Marshal(s)
	if key == nil || err != nil {
		return ""
	}
	return key.MAC(append([]byte("worktree state\x00"), data...))
}
