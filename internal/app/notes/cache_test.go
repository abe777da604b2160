package notes

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/state/store"
)

func TestTheCacheJudgesAsTheFilesDoAndSeesEveryEdit(t *testing.T) {
	p := newProject(t)
	p.write("a.conf", "limit=3")
	p.note("old", "Kafka is next")
	p.note("sub/new", "---\nsummary: Postgres is next\nsupersedes: old\nquotes: [{source: a.conf, text: limit=2}]\n---\nSee [[gone]].")
	p.note("cut", "---\n")
	s, err := store.Open(p.tree)
	p.ok(err)
	_, err = s.Dir()
	p.ok(err)
	open := func() *Book {
		b, err := OpenForOffers(p.tree, s)
		p.ok(err)
		return b
	}
	// Files are cached only once their times have settled.
	for deadline := time.Now().Add(10 * time.Second); store.ReadCache[cachedBook](s, "notes-"+digest.Short(open().dir)).Stamp == 0; {
		if time.Now().After(deadline) {
			t.Fatal("nothing was cached")
		}
		time.Sleep(50 * time.Millisecond)
	}
	if diff := cmp.Diff(p.open().Check(t.Context()), open().Check(t.Context())); diff != "" {
		t.Error(diff)
	}
	if got := namesOf(open().Relevant(t.Context(), Work{Text: "kafka"}, 3)); len(got) != 1 || got[0] != "sub/new" {
		t.Errorf("offered %v", got)
	}

	// The same size and time, in a file that is settled again.
	file := filepath.Join(p.tree.Root, Dir, "old.md")
	info, err := os.Stat(file)
	p.ok(err)
	p.note("old", "Redis is next")
	p.ok(os.Chtimes(file, info.ModTime(), info.ModTime()))
	time.Sleep(150 * time.Millisecond)
	if got := open().find("old").Summary; got != "Redis is next" {
		t.Errorf("the cache gave %q", got)
	}
}
