package notes

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/base/redact"
)

// lessonReader turns the files that are to be imported into notes without pins.
type lessonReader struct {
	book     *Book
	redactor *redact.Redactor
	// files has the absolute path of each file that was read.
	files   []string
	notes   []*Note
	skipped []string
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
	if !info.IsDir() {
		folder, err := os.OpenRoot(filepath.Dir(name))
		if err != nil {
			return err
		}
		defer folder.Close()
		return r.readFile(folder, filepath.Base(name))
	}
	folder, err := os.OpenRoot(name)
	if err != nil {
		return err
	}
	defer folder.Close()
	files, unread, err := listMarkdown(folder)
	for _, broken := range unread {
		r.skipped = append(r.skipped, broken.File+": "+broken.Problem)
	}
	r.readFound(folder, files)
	return err
}

func (r *lessonReader) isOwn(name string) bool {
	relative, err := filepath.Rel(r.book.dir, name)
	return err == nil && filepath.IsLocal(relative)
}

func (r *lessonReader) readFound(folder *os.Root, files []string) {
	for _, file := range files {
		if err := r.readFile(folder, file); err != nil {
			r.skipped = with(r.skipped, oneLine(err.Error()))
		}
	}
}

// pointerLine matches a line that only points at another file: an entry of an
// index such as "- [Title](topic.md): what it is about", or "@topic.md".
var pointerLine = memo.Regexp(`(?m)^(?:(?:[-*+] +)?\**\[[^\]\n]*\]\(([^):\n]+\.md)(?:#[^)\n]*)?\).*|@(\S+\.md)[ \t]*)$`)

// readFile reads one file, and those in its folder that it points at.
func (r *lessonReader) readFile(folder *os.Root, file string) error {
	full := filepath.Join(folder.Name(), filepath.FromSlash(file))
	if slices.Contains(r.files, full) || r.isOwn(full) {
		return nil
	}
	whole, err := readNote(folder, file)
	if errors.Is(err, errGenerated) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w", full, err)
	}
	r.files = append(r.files, full)
	var pointedAt []string
	text := pointerLine().ReplaceAllStringFunc(whole.Body, func(line string) string {
		match := pointerLine().FindStringSubmatch(line)
		if match[1] != "" && !isIndexPage(path.Base(file)) {
			return line // in any other file, a link is part of a lesson
		}
		target, _ := url.PathUnescape(match[1] + match[2])
		pointedAt = append(pointedAt, path.Join(path.Dir(file), target))
		return ""
	})
	name := nameOf(path.Base(file))
	lessons := lessonsOf(name, whole, text)
	for _, l := range lessons {
		n := &Note{
			Summary: cutWords(oneLine(r.redactor.Prose(l.summary))), Body: r.redactor.Prose(l.body),
			Kind: cmp.Or(whole.Kind, Observation), Author: whole.Author, Expires: whole.Expires, ImportedFrom: r.origin(full),
		}
		n.ImportedDigest = digest.Short(evenSpace(n.Summary + " " + n.Body))
		if len(lessons) == 1 && validName(name) == nil && !manyLessons().MatchString(name) {
			n.Name = name // so that links to it still lead there
		}
		if !whole.Dropped && whole.SupersededBy == "" {
			r.notes = append(r.notes, n)
		}
	}
	r.readFound(folder, pointedAt)
	return nil
}

// manyLessons matches the name or title of a file that collects lessons.
var manyLessons = memo.Regexp(`(?i)\b(?:agents|claude|conventions|gemini|gotchas|guidelines|instructions|learnings|lessons|memory|notes|readme|rules|tips)\b`)

// lessonsOf returns the file whole if it is one lesson, and else splits text,
// which is its body without the lines that point at other files.
func lessonsOf(name string, whole *Note, text string) []lesson {
	firstText, _ := firstLine(whole.Body)
	if whole.header != "" && whole.Summary != oneLine(firstText) { // the front matter sums it up
		return []lesson{{cutWords(whole.Summary), whole.Body}}
	}
	blocks := blocksOf(text)
	if len(blocks) < 2 || manyLessons().MatchString(name) {
		return splitLessons(text)
	}
	titled := blocks[0].kind == headingBlock && !manyLessons().MatchString(blocks[0].text)
	sections := slices.ContainsFunc(blocks[1:], func(b block) bool { return b.kind == headingBlock })
	title, rest := withoutMarkup(strings.TrimLeft(blocks[0].text, "# ")), joinBlocks(blocks[1:])
	switch {
	case titled && wordCount(title) >= 4:
		return []lesson{{cutWords(title), rest}}
	case titled && !sections && blocks[1].kind == paragraphBlock && !introduces(blocks[1]):
		return []lesson{{cutWords(title + ": " + firstSentence(blocks[1].text)), rest}}
	default:
		return splitLessons(text)
	}
}

// origin names a file from the root. Of one outside the work tree it gives only
// the end, since notes are shared and the rest of the path is this machine's.
func (r *lessonReader) origin(full string) string {
	if relative, err := filepath.Rel(r.book.tree.Root, full); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return "…/" + filepath.Base(filepath.Dir(full)) + "/" + filepath.Base(full)
}
