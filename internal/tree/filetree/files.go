package filetree

import (
	"crypto/sha256"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/claimpin/claimpin/internal/base/fsdir"
)

const (
	// statBatch is the share of a large directory that one goroutine stats.
	statBatch = 1024
	// readSize is all the memory that hashing a file of any size takes.
	readSize = 128 << 10
)

// finding is an entry that may have changed since it was hashed.
type finding struct {
	index int
	info  fsdir.Info
	err   error
}

// job is a file to hash. It is small, since a first scan has one for each file.
type job struct {
	*dirAt
	index int
}

// dirAt is a directory with its path.
type dirAt struct {
	dir    *Dir
	prefix string
}

// statFiles updates the keys of the files in d, and queues those to be hashed.
func (s *scanner) statFiles(handle fsdir.Dir, prefix string, d *Dir, tree *workTree) {
	if len(d.entries) <= statBatch {
		s.note(prefix, d, tree.markMasks(prefix, d, d.stat(handle, 0, len(d.entries))))
		return
	}
	var wg sync.WaitGroup
	batches := make([][]finding, (len(d.entries)+statBatch-1)/statBatch)
	for i := range batches {
		s.spawn(&wg, func() { batches[i] = d.stat(handle, i*statBatch, min((i+1)*statBatch, len(d.entries))) })
	}
	wg.Wait()
	for _, findings := range batches {
		s.note(prefix, d, tree.markMasks(prefix, d, findings))
	}
}

func (d *Dir) stat(handle fsdir.Dir, from, to int) []finding {
	var findings []finding
	for i := from; i < to; i++ {
		e := &d.entries[i]
		if e.kind == fsdir.Directory || !e.counts() {
			continue
		}
		if info, err := handle.Lstat(d.nameNUL(e)); err != nil || info.Key != e.key || e.flags&settled == 0 {
			findings = append(findings, finding{i, info, err})
		}
	}
	return findings
}

func (s *scanner) note(prefix string, d *Dir, findings []finding) {
	if len(findings) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	in := &dirAt{d, prefix}
	for _, f := range findings {
		e := d.edit(f.index)
		e.key, e.kind = f.info.Key, f.info.Kind
		e.flags &^= settled | unreadable
		switch {
		case f.err != nil:
			d.fail(e, f.err)
		case e.kind == fsdir.Directory: // it was a file when the names were read
			d.fail(e, fsdir.ErrNotRegular)
		case e.kind != fsdir.Other:
			s.jobs, s.queued = append(s.jobs, job{in, f.index}), s.queued+f.info.Size
			if e.key.Settled(s.start) {
				s.spend(costOfOpen + time.Duration(f.info.Size)*costOfByte)
			}
		}
	}
}

// fail marks an entry as unreadable, or as no input if it has just been deleted.
func (d *Dir) fail(e *entry, err error) {
	e.kind = fsdir.Other
	if fsdir.Gone(err) {
		return
	}
	if d.errs == nil {
		d.errs = map[string]error{}
	}
	e.flags |= unreadable
	d.errs[d.nameOf(e)] = err
}

// hash reads the queued files. Each key was taken before its file is read, so
// an edit in between shows in the next scan.
func (s *scanner) hash(root fsdir.Dir) {
	if len(s.jobs) == 0 {
		return
	}
	advance, finish := s.meter()
	defer finish()
	var next atomic.Int64
	work := func() {
		buf, digest := make([]byte, readSize), sha256.New()
		use := func(data []byte) error {
			digest.Write(data)
			advance(len(data))
			return s.ctx.Err()
		}
		for i := next.Add(1) - 1; i < int64(len(s.jobs)) && s.ctx.Err() == nil; i = next.Add(1) - 1 {
			j := s.jobs[i]
			e := &j.dir.entries[j.index]
			digest.Reset()
			if err := read(root, j.prefix+j.dir.nameOf(e), e.kind, buf, use); err != nil {
				s.mu.Lock()
				j.dir.fail(e, err)
				s.mu.Unlock()
				continue
			}
			digest.Sum(e.sum[:0])
			if e.key.Settled(s.start) {
				e.flags |= settled
			}
		}
	}
	var wg sync.WaitGroup
	// Twice the processors keeps them busy while some reads wait for the disk.
	for range min(len(s.jobs), 2*runtime.GOMAXPROCS(0)) - 1 {
		wg.Go(work)
	}
	work()
	wg.Wait()
	s.jobs = nil
}

func read(root fsdir.Dir, path string, kind fsdir.Kind, buf []byte, use func([]byte) error) error {
	if kind != fsdir.Symlink {
		return root.Read(path, buf, use)
	}
	target, err := root.Readlink(path, buf)
	if err != nil {
		return err
	}
	return use(target)
}

// meter reports progress one call at a time, and reaches the total only in
// finish, however the files have grown or shrunk.
func (s *scanner) meter() (advance func(bytes int), finish func()) {
	done, total := int64(0), s.queued
	if s.Progress == nil || total == 0 {
		return func(int) {}, func() {}
	}
	var mu sync.Mutex
	s.Progress(0, total)
	return func(bytes int) {
		mu.Lock()
		defer mu.Unlock()
		done += int64(bytes)
		s.Progress(min(done, total-1), total)
	}, func() { s.Progress(total, total) }
}
