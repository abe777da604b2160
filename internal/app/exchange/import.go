package exchange

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/report"
)

// maxExpanded bounds what the blobs of one bundle come to when decompressed.
const maxExpanded int64 = 4 << 30

// Stdin stands for standard input among the paths given to Import.
const Stdin = "-"

// Import checks the export files at the paths as typed, and keeps them in the
// store. If any is not intact, none is kept.
func Import(p *project.Project, typed []string, stdin io.Reader) (*report.Received, error) {
	var files []incoming
	for _, name := range typed {
		data, err := readTyped(p, name, stdin)
		var file incoming
		if err == nil {
			file, err = inspect(filepath.Base(name), data)
		}
		if err != nil && data != nil {
			err = fault.Mark(fault.ErrDamaged, err)
		}
		if err != nil {
			return nil, hint.Wrap(fmt.Errorf("import %s: %w", name, err), adviceOn(data, err))
		}
		files = append(files, file)
	}
	in := newImporter(p)
	for _, file := range files {
		if err := in.keep(file); err != nil {
			return nil, err
		}
	}
	return in.summary(), nil
}

// readTyped also reads a pipe: unlike a file in the store, the user chose it.
func readTyped(p *project.Project, name string, stdin io.Reader) ([]byte, error) {
	if name == Stdin {
		return bundle.ReadAll(stdin)
	}
	if info, err := os.Stat(p.Abs(name)); err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
		return bundle.Read(p.Abs(name))
	}
	pipe, err := os.Open(p.Abs(name))
	if err != nil {
		return nil, err
	}
	defer pipe.Close()
	return bundle.ReadAll(pipe)
}

func adviceOn(data []byte, err error) string {
	switch {
	case data == nil:
		return "name a file that `claimpin export` wrote"
	case errors.Is(err, record.ErrNewer):
		return "upgrade claimpin"
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), bytes.HasPrefix(data, []byte("\x1f\x8b")):
		return "this is an archive; unpack it first"
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return "this is a Git LFS pointer; fetch the file with `git lfs pull`"
	default:
		return "nothing was imported; get the file again as `claimpin export -o FILE` wrote it"
	}
}

// incoming is a bundle of which every byte has been checked.
type incoming struct {
	data    []byte
	task    string
	records []*record.Record
}

func inspect(name string, data []byte) (incoming, error) {
	b, records, err := unpack(name, data)
	if err == nil {
		err = project.CheckTaskName(b.Task)
	}
	if err != nil {
		return incoming{}, err
	}
	var expanded int64
	for digest, packed := range b.Blobs {
		blob, err := store.Expand(digest, packed)
		if err != nil {
			return incoming{}, fmt.Errorf("blob %.12q: %w", digest, err)
		}
		expanded += int64(len(blob))
		if expanded > maxExpanded {
			return incoming{}, fmt.Errorf("its logs and manifests expand to more than the limit of %d GiB", maxExpanded>>30)
		}
	}
	return incoming{data, b.Task, records}, nil
}

// importer keeps bundles and counts what is new in them.
type importer struct {
	project *project.Project
	// imported maps the names of the earlier imports to their paths.
	imported map[string]string
	known    map[string]map[record.ID]bool
	arrived  map[string]int
}

func newImporter(p *project.Project) *importer {
	in := &importer{p, map[string]string{}, map[string]map[record.ID]bool{}, map[string]int{}}
	for _, path := range p.Store.Bundles() {
		// An export in the work tree goes with its branch, so it does not count.
		if !p.Store.InWorkTree(path) {
			in.imported[filepath.Base(path)] = path
		}
	}
	return in
}

// has is false for a damaged copy, so that importing again mends it.
func (in *importer) has(name string) bool {
	data, err := bundle.Read(in.imported[name])
	return err == nil && bundle.Name(data) == name
}

func (in *importer) keep(file incoming) error {
	if in.has(bundle.Name(file.data)) {
		return nil
	}
	known := in.known[file.task]
	if known == nil {
		known = map[record.ID]bool{}
		for _, r := range in.project.Store.Task(file.task).All {
			known[r.ID] = true
		}
		in.known[file.task], in.arrived[file.task] = known, 0
	}
	for _, r := range file.records {
		if r.Task == file.task && !known[r.ID] {
			known[r.ID] = true
			in.arrived[file.task]++
		}
	}
	unlock, err := in.project.Store.LockForWriting()
	if err != nil {
		return err
	}
	defer unlock()
	return in.project.Store.Import(file.data)
}

func (in *importer) summary() *report.Received {
	received := &report.Received{Tasks: []report.Arrival{}, Warnings: []string{}}
	for _, task := range slices.Sorted(maps.Keys(in.arrived)) {
		received.Tasks = append(received.Tasks, report.Arrival{Task: task, Records: in.arrived[task]})
		if slices.ContainsFunc(in.project.Store.Task(task).UndroppedDamage(), func(d record.Damage) bool { return d.Path == "" }) {
			received.Warnings = append(received.Warnings,
				"task "+task+" names records that are not here; import its earlier exports too, or one written with -o")
		}
	}
	return received
}
