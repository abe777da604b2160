package notes

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/app/notes/markdown"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/redact"
)

// lessonReader turns the files that are to be imported into notes without pins.
type lessonReader struct {
	book     *Book
	redactor *redact.Redactor
	// files has the absolute path of each file that was read, and origins the name that its notes give.
	files, origins []string
	lessons        []*Note
	skipped        []string
}

func (b *Book) readLessons(paths []string) (*lessonReader, error) {
	r := &lessonReader{book: b, redactor: redact.New(os.Environ()), skipped: []string{}}
	for _, name := range paths {
		if err := r.readPath(name); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// readPath reads a file, or the Markdown files of a folder. A file that was
// named and cannot be read is an error; one that was only found is skipped.
func (r *lessonReader) readPath(name string) error {
	name = fsdir.Resolve(name)
	info, err := os.Stat(name)
	if err != nil {
		return hint.Wrap(err, "name a Markdown file, or a folder of them")
	}
	if r.isOwn(name) {
		return hint.Wrap(fmt.Errorf("%s is among the project's notes already", name), "name the memory that is kept elsewhere")
	}
	dir := name
	if !info.IsDir() {
		dir = filepath.Dir(name)
	}
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if !info.IsDir() {
		return r.readFile(folder, filepath.Base(name))
	}
	files, unread, err := listMarkdown(folder)
	for _, broken := range unread {
		r.skipped = append(r.skipped, broken.File+": "+broken.Problem)
	}
	r.readFound(folder, files)
	return err
}

func (r *lessonReader) isOwn(name string) bool { return pathBelow(r.book.dir, name) != "" }

func (r *lessonReader) readFound(folder *os.Root, files []string) {
	for _, file := range files {
		if err := r.readFile(folder, file); err != nil {
			r.skipped = appendNew(r.skipped, oneLine(err.Error()))
		}
	}
}

// readFile reads one file, and those in its folder that it points at.
func (r *lessonReader) readFile(folder *os.Root, file string) error {
	full := filepath.Join(folder.Name(), filepath.FromSlash(file))
	if slices.Contains(r.files, full) || r.isOwn(full) {
		return nil
	}
	whole, err := readNote(folder, file)
	switch {
	case errors.Is(err, errGenerated):
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s does not exist", full)
	case err != nil:
		return fmt.Errorf("%s: %w", full, err)
	}
	r.files, r.origins = append(r.files, full), append(r.origins, r.origin(full))
	text, targets := markdown.CutPointers(whole.Body, isIndexPage(path.Base(file)))
	if !whole.Dropped && whole.SupersededBy == "" {
		r.addLessons(whole, text, r.origin(full))
	}
	for _, target := range targets {
		inFolder := path.Join(path.Dir(file), target)
		if path.IsAbs(target) || strings.HasPrefix(target, "~") || !fs.ValidPath(inFolder) {
			r.skipped = appendNew(r.skipped, oneLine(full+" points at "+target+", which is outside its folder; name that file to import it"))
			continue
		}
		r.readFound(folder, []string{inFolder})
	}
	return nil
}

// addLessons makes a note of each lesson in a file. text is its body without the pointer lines.
func (r *lessonReader) addLessons(whole *Note, text, origin string) {
	name := path.Base(whole.Name)
	lessons := []markdown.Lesson{{Summary: whole.Summary, Body: whole.Body}}
	firstLine, _ := markdown.FirstLine(whole.Body)
	if whole.header == "" || whole.Summary == oneLine(firstLine) { // the front matter does not sum it up
		lessons = markdown.Lessons(name, text)
	}
	for _, l := range lessons {
		summary, body := oneLine(r.redactor.Prose(l.Summary)), r.redactor.Prose(l.Body)
		if cutWords(summary) != summary && !strings.Contains(oneLine(body), summary) {
			body = strings.TrimSpace(summary + "\n\n" + body) // or its end would be lost
		}
		n := &Note{
			Summary: cutWords(summary), Body: body,
			Kind: cmp.Or(whole.Kind, Observation), Author: whole.Author, Expires: whole.Expires, ImportedFrom: origin,
		}
		n.ImportedDigest = digest.Short(markdown.EvenSpace(n.Summary + " " + n.Body))
		if len(lessons) == 1 && validName(name) == nil && !markdown.IsCollection(name) {
			n.Name = name // so that links to it still lead there
		}
		r.lessons = append(r.lessons, n)
	}
}

// cutWords shortens a summary to its limit.
func cutWords(summary string) string {
	if utf8.RuneCountInString(summary) <= maxSummaryRunes {
		return summary
	}
	summary = string([]rune(summary)[:maxSummaryRunes-1])
	if space := strings.LastIndexByte(summary, ' '); space > len(summary)/2 {
		summary = summary[:space]
	}
	return summary + "…"
}

// origin names a file from the root. Of one outside the work tree it gives only
// the end, since notes are shared and the rest of the path is this machine's.
func (r *lessonReader) origin(full string) string {
	return cmp.Or(pathBelow(r.book.tree.Root, full), "…/"+filepath.Base(filepath.Dir(full))+"/"+filepath.Base(full))
}
