package spec

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
	"syscall"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/textfile"
)

// MaxFileSize is the largest file that is pinned as text. A larger Markdown
// file is refused; any other is pinned by its digest.
const MaxFileSize = 8 << 20

// Reader resolves REFs in one tree. It reads each file once, so all its answers
// describe the same moment. It is safe for concurrent use.
type Reader struct {
	fsys fs.FS

	mu    sync.Mutex
	files map[string]func() (*document, error)
}

// NewReader returns a Reader of the files in fsys.
func NewReader(fsys fs.FS) *Reader {
	return &Reader{fsys: fsys, files: map[string]func() (*document, error){}}
}

// Resolve returns the one requirement that ref names, under the canonical
// spelling of ref.
func (r *Reader) Resolve(ref Ref) (Requirement, error) {
	doc, found, fragment, err := r.find(ref)
	if err != nil {
		return Requirement{}, err
	}
	return doc.requirement(found, fragment), nil
}

// List returns the requirements under ref, in the document's order. A directory
// stands for its Markdown files. The list is empty only if all that ref holds
// has been withdrawn: struck through, or filed under "REMOVED".
func (r *Reader) List(ref Ref) ([]Requirement, error) {
	doc, scope, fragment, err := r.find(ref)
	if errors.Is(err, errDirectory) && ref.Fragment() == "" {
		return r.listDirectory(path.Clean(ref.Path()))
	}
	if err != nil {
		return nil, err
	}
	var list []Requirement
	for _, u := range doc.checklist(scope) {
		if u == scope {
			list = append(list, doc.requirement(u, fragment))
		} else {
			list = append(list, doc.requirement(u, doc.name(u)))
		}
	}
	return list, nil
}

func (r *Reader) listDirectory(dir string) ([]Requirement, error) {
	var all []Requirement
	files := 0
	err := fs.WalkDir(r.fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !isMarkdown(name) {
			return err
		}
		files++
		list, err := r.List(Ref(name))
		all = append(all, list...)
		return err
	})
	if err == nil && files == 0 {
		err = hint.Wrap(fmt.Errorf("%s %w: the directory has no Markdown files", dir, ErrNotFound), "name the file that holds the requirements")
	}
	return all, err
}

func (r *Reader) find(ref Ref) (doc *document, found *unit, fragment string, err error) {
	if ref.Remote() {
		return nil, nil, "", fmt.Errorf("%s is an issue, not a file", ref)
	}
	if doc, err = r.document(ref.Path()); err != nil {
		return nil, nil, "", err
	}
	if strings.TrimSpace(ref.Fragment()) == "" {
		return doc, doc.root, "", nil
	}
	found, fragment, err = doc.lookUp(ref.Fragment())
	return doc, found, fragment, err
}

func (r *Reader) document(name string) (*document, error) {
	name = path.Clean(name)
	r.mu.Lock()
	load, ok := r.files[name]
	if !ok {
		load = sync.OnceValues(func() (*document, error) { return r.load(name) })
		r.files[name] = load
	}
	r.mu.Unlock()
	return load()
}

var errDirectory = errors.New("is a directory")

func (r *Reader) load(name string) (*document, error) {
	file, err := r.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	kind := "a large file"
	if len(data) <= MaxFileSize {
		text, err := textfile.Decode(data)
		switch {
		case err != nil:
			kind = "a binary file"
		case isMarkdown(name):
			return parseMarkdown(name, text)
		default:
			return undivided(name, "not Markdown", strings.TrimSuffix(text, "\n")), nil
		}
	} else if isMarkdown(name) {
		return nil, hint.Wrap(fmt.Errorf("%s is larger than the limit of %d MiB", name, MaxFileSize>>20), "split it, or pin it with --file")
	}
	sum := sha256.New()
	sum.Write(data)
	if _, err := io.Copy(sum, file); err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	return undivided(name, kind, fmt.Sprintf("%s with SHA-256 %x", kind, sum.Sum(nil))), nil
}

// open checks the file's type first, because opening a named pipe would block.
func (r *Reader) open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, hint.Wrap(fmt.Errorf("%s is outside the work tree", name), "name a file inside it")
	}
	info, err := fs.Stat(r.fsys, name)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, hint.Wrap(fmt.Errorf("%s %w: there is no such file", name, ErrNotFound), r.neighbours(name))
	case err != nil:
		return nil, fmt.Errorf("read %s: %w", name, err)
	case info.IsDir():
		return nil, hint.Wrap(fmt.Errorf("%s %w", name, errDirectory), "name a file in it")
	case !info.Mode().IsRegular():
		return nil, hint.Wrap(fmt.Errorf("%s is not a regular file", name), "name the file that holds the requirement")
	}
	file, err := r.fsys.Open(name)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	return file, nil
}

// neighbours suggests the documents next to a file that does not exist.
func (r *Reader) neighbours(name string) string {
	dir := path.Dir(name)
	var names []string
	if info, err := fs.Stat(r.fsys, dir); err == nil && info.IsDir() {
		entries, _ := fs.ReadDir(r.fsys, dir) // an error only shortens the list
		for _, entry := range entries {
			if isMarkdown(entry.Name()) || strings.EqualFold(entry.Name(), path.Base(name)) {
				names = append(names, path.Join(dir, entry.Name()))
			}
		}
	}
	if len(names) == 0 {
		return "a REF is PATH, PATH#heading, PATH#ID or PATH#heading/2"
	}
	return candidates(closestFirst(name, names), len(names))
}
