package recordref

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/tree/git"
)

// lockRetries is how often a fetch waits for another process of this
// repository that is updating the same copies.
const lockRetries = 8

// File is a fetched member of a set.
type File struct {
	// Ref is the remote's ref that holds the file.
	Ref string
	// Name comes from the remote: check it before using it as a path.
	Name string
	Size int64

	entry entry
}

// entry is a line of a git tree.
type entry struct{ mode, kind, object, name string }

// Set is a set as it was when fetched. A set that the remote lacks is empty.
type Set struct {
	Files []File

	remote  *Remote
	ref     string
	tip     string
	entries []entry // Files, and whatever else a later release keeps there
}

// Files fetches the files of one set or, for the empty name, of all.
func (r *Remote) Files(ctx context.Context, set string) ([]File, error) {
	prefix := Namespace
	if set != "" {
		prefix = Ref(set)
	}
	sets, err := r.fetch(ctx, r.target, prefix)
	var files []File
	for _, set := range sets {
		files = append(files, set.Files...)
	}
	return files, err
}

// Fetch returns one set, to add to it.
func (r *Remote) Fetch(ctx context.Context, set string) (*Set, error) {
	return r.fetchRef(ctx, Ref(set))
}

func (r *Remote) fetchRef(ctx context.Context, ref string) (*Set, error) {
	sets, err := r.fetch(ctx, r.pushSource(ctx), ref)
	if err != nil {
		return nil, err
	}
	for _, set := range sets {
		if set.ref == ref {
			return set, nil
		}
	}
	return &Set{remote: r, ref: ref}, nil
}

// fetch uses a pattern even for one ref, since a pattern may match nothing.
func (r *Remote) fetch(ctx context.Context, source, prefix string) ([]*Set, error) {
	local := copies + shortDigest(source) + "/"
	pattern := local + strings.TrimPrefix(prefix, Namespace) + "*"
	for attempt := 0; ; attempt++ {
		_, err := git.Output(ctx, r.dir, "fetch", "--quiet", "--prune", "--no-prune-tags", "--no-tags", "--refmap=",
			"--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc", "--no-write-commit-graph", "--no-filter",
			"--", source, "+"+prefix+"*:"+pattern)
		if err == nil {
			break
		}
		if attempt == lockRetries || !strings.Contains(err.Error(), local) || !pause(ctx, attempt) {
			return nil, fmt.Errorf("fetch from %s: %w", r.Name, err)
		}
	}
	out, err := git.Output(ctx, r.dir, "for-each-ref", "--format=%(objecttype) %(objectname) %(refname)", pattern)
	if err != nil {
		return nil, err
	}
	var sets []*Set
	for row := range strings.Lines(string(out)) {
		fields := strings.Fields(row)
		if len(fields) != 3 || fields[0] != "commit" {
			continue
		}
		set := &Set{remote: r, ref: Namespace + strings.TrimPrefix(fields[2], local), tip: fields[1]}
		if err := set.list(ctx); err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	return sets, nil
}

func (s *Set) list(ctx context.Context) error {
	out, err := git.Output(ctx, s.remote.dir, "ls-tree", "-z", "--long", "--full-tree", s.tip)
	if err != nil {
		return err
	}
	for row := range bytes.SplitSeq(out, []byte{0}) {
		about, name, _ := strings.Cut(string(row), "\t")
		fields := strings.Fields(about)
		if len(fields) != 4 {
			continue
		}
		e := entry{mode: fields[0], kind: fields[1], object: fields[2], name: name}
		s.entries = append(s.entries, e)
		if size, err := strconv.ParseInt(fields[3], 10, 64); err == nil && e.mode == fileMode {
			s.Files = append(s.Files, File{Ref: s.ref, Name: name, Size: size, entry: e})
		}
	}
	return nil
}

// Read returns a fetched file's content. The caller decides from Size whether
// it wants that much in memory.
func (r *Remote) Read(ctx context.Context, file File) ([]byte, error) {
	return git.Output(ctx, r.dir, "cat-file", "blob", file.entry.object)
}

// pause waits for a time that grows with attempt and differs between racing
// processes. It reports false if ctx ended first.
func pause(ctx context.Context, attempt int) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(rand.N(time.Duration(min(attempt+1, 10)) * 50 * time.Millisecond)):
		return true
	}
}
