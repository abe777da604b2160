package notes

import (
	"encoding/binary"
	"path/filepath"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/notes/wording"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/state/store"
)

// cacheVersion must grow when parsing or stemming gives other results for the same files.
const cacheVersion = 2

// cachedBook is a folder as it was read, without the notes' bodies.
type cachedBook struct {
	Stamp  uint64
	Notes  []*Note
	Broken []brokenFile
	Words  *wording.Index
}

// OpenForOffers is Open for a caller that only offers and judges notes, as a
// hook does at every prompt. The notes lack their bodies, and no forge is asked.
// While no file of the folder changes, they come from the store's cache.
func OpenForOffers(tree *gitstate.Worktree, s *store.Store) (*Book, error) {
	b := newBook(tree)
	b.Offline = true
	hash := xxhash.NewWithSeed(cacheVersion)
	settled := stampFolder(hash, b.dir, time.Now())
	name := "notes-" + digest.Short(b.dir)
	if settled {
		if cached := store.ReadCache[cachedBook](s, name); cached.Stamp == hash.Sum64() {
			b.notes, b.broken, b.wordIndex = cached.Notes, cached.Broken, cached.Words
			b.relate()
			return b, nil
		}
	}
	if err := b.load(); err != nil {
		return b, err
	}
	words := b.words()
	for _, n := range b.notes {
		n.Body = ""
	}
	if settled {
		store.WriteCache(s, name, cachedBook{hash.Sum64(), b.notes, b.broken, words})
	}
	return b, nil
}

// stampFolder hashes the name and the stat data of all in a folder. It reports
// whether any later edit is certain to give another hash.
func stampFolder(hash *xxhash.Digest, path string, now time.Time) bool {
	dir, err := fsdir.Open(path)
	if err != nil {
		return false
	}
	defer dir.Close()
	entries, err := dir.List(path)
	if err != nil {
		return false
	}
	var line []byte
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name, ".") {
			continue
		}
		name := entry.Name + "\x00"
		info, err := dir.Lstat(name)
		if err != nil || info.Kind == fsdir.Symlink || !info.Key.Settled(now) {
			return false
		}
		line = binary.AppendUvarint(binary.AppendVarint(append(line[:0], name...), info.Key.Changed), info.Key.Rest)
		_, _ = hash.Write(line)
		if info.Kind == fsdir.Directory && !stampFolder(hash, filepath.Join(path, entry.Name), now) {
			return false
		}
	}
	return true
}
