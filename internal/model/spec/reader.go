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
	found, err := r.find(ref)
	if err != nil {
		return Requirement{}, err
	}
	return found.doc.requirement(found.unit, found.fragment), nil
}

// List returns the requirements under ref, in the document's order. A directory
// stands for the specs under it. The list is empty only if all that ref holds
// has been withdrawn: struck through, or filed under "REMOVED".
func (r *Reader) List(ref Ref) ([]Requirement, error) {
	edition := r.Edition(ref)
	return edition.Requirements(), edition.Err(ref)
}

// scope is the part of a document that a REF names.
type scope struct {
	doc      *document
	unit     *unit
	fragment string // in its canonical spelling
}

// scopes returns what ref names: one part, or each spec under a directory.
func (r *Reader) scopes(ref Ref, wanted func(file string) bool) ([]scope, error) {
	name := path.Clean(ref.Path())
	if ref.Fragment() == "" && !wanted(name) {
		if info, err := fs.Stat(r.fsys, name); err == nil && info.Mode().IsRegular() {
			return nil, nil
		}
	}
	found, err := r.find(ref)
	switch {
	case errors.Is(err, errDirectory) && ref.Fragment() == "":
		return r.specsUnder(name, wanted)
	case err != nil:
		return nil, err
	}
	return []scope{found}, nil
}

func (r *Reader) specsUnder(dir string, wanted func(file string) bool) ([]scope, error) {
	var all []scope
	skipped := false
	err := fs.WalkDir(r.fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !MayHaveParts(name) {
			return err
		}
		if !wanted(name) {
			skipped = true
			return nil
		}
		doc, err := r.document(name)
		otherJSON := !namedAsSpec(name) && (err != nil || doc.format != featureList)
		if otherJSON {
			return nil
		}
		if err == nil {
			all = append(all, scope{doc: doc, unit: doc.root})
		}
		return err
	})
	if err == nil && len(all) == 0 && !skipped {
		err = hint.Wrap(fmt.Errorf("%s %w: the directory has no Markdown files, Gherkin features or feature lists", dir, ErrNotFound),
			"name the file that holds the requirements")
	}
	return all, err
}

func (r *Reader) find(ref Ref) (scope, error) {
	if ref.Remote() {
		return scope{}, fmt.Errorf("%s is an issue, not a file", ref)
	}
	doc, err := r.document(ref.Path())
	if err != nil {
		return scope{}, err
	}
	found, fragment, err := doc.lookUp(ref.Fragment())
	return scope{doc, found, fragment}, err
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
	kind := "a binary file"
	switch {
	case len(data) <= MaxFileSize:
		text, err := textfile.Decode(data)
		if err == nil {
			return parse(name, text)
		}
	case isMarkdown(name):
		return nil, hint.Wrap(fmt.Errorf("%s is larger than the limit of %d MiB", name, MaxFileSize>>20), "split it, or pin it with --file")
	default:
		kind = "a large file"
	}
	sum := sha256.New()
	sum.Write(data)
	if _, err := io.Copy(sum, file); err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	pin := fmt.Sprintf("%s with SHA-256 %x", kind, sum.Sum(nil))
	if namedAsSpec(name) {
		return malformed(name, kind, pin), nil
	}
	return undivided(name, kind, pin), nil
}

// namedAsSpec reports a file whose name alone says that it has parts.
func namedAsSpec(file string) bool {
	return isMarkdown(file) || isGherkin(file) || namedFeatureList(file)
}

// parse reads a text file in the format that its name stands for.
func parse(name, text string) (*document, error) {
	whole := strings.TrimSuffix(text, "\n")
	switch {
	case isMarkdown(name):
		return readMarkdown(name, text)
	case isGherkin(name):
		return parseGherkin(name, whole), nil
	case isJSON(name):
		return parseFeatureList(name, whole), nil
	}
	return undivided(name, "not Markdown, Gherkin or a feature list", whole), nil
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
			if namedAsSpec(entry.Name()) || strings.EqualFold(entry.Name(), path.Base(name)) {
				names = append(names, path.Join(dir, entry.Name()))
			}
		}
	}
	if len(names) == 0 {
		return "a REF is PATH, PATH#heading, PATH#ID or PATH#heading/2"
	}
	return candidates(closestFirst(name, names), len(names))
}
