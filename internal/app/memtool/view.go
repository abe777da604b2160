package memtool

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/internal/base/textfile"
)

const (
	listDepth = 2
	// noticeRoom is kept free in a view for the line that says what was cut.
	noticeRoom = 200
)

func (s session) view(call Call) (string, error) {
	at, err := parsePath("path", call.Path)
	if err != nil {
		return "", err
	}
	if info, err := s.root.Stat(at.native()); err == nil && info.IsDir() {
		size, entries, err := s.list(at, 1)
		if err != nil {
			return "", describe(at, err)
		}
		return listing(at, size, entries), nil
	}
	file, err := s.read(at)
	if err != nil {
		return "", err
	}
	s.markRead(at)
	lines := splitLines(file.text)
	first, last := 1, len(lines)
	if r := call.ViewRange; len(r) > 0 {
		if len(r) != 2 || r[0] < 1 || r[0] > max(1, len(lines)) || r[1] != -1 && r[1] < r[0] {
			return "", fmt.Errorf("view_range must be [first, last], from 1, with -1 for the end; %s has %d lines", at, len(lines))
		}
		first = r[0]
		if r[1] != -1 {
			last = min(r[1], last)
		}
	}
	if len(lines) == 0 {
		return fmt.Sprintf("The file %s is empty.", at), nil
	}
	return numbered(fmt.Sprintf("The content of %s, with line numbers:", at), lines, first, last), nil
}

// document is a file's text with LF line ends, and how to write it back.
type document struct {
	text string
	crlf bool
	perm fs.FileMode
	// longestLine is as it was read. A line that is too long already bars no edit.
	longestLine int
}

func (s session) read(at location) (document, error) {
	// Asked first, because opening a FIFO would never return.
	info, err := s.root.Stat(at.native())
	switch {
	case err != nil:
		return document{}, describe(at, err)
	case info.IsDir():
		return document{}, fmt.Errorf("%s is a directory, not a file", at)
	case !info.Mode().IsRegular():
		return document{}, fmt.Errorf("%s is not a regular file", at)
	}
	file, err := s.root.Open(at.native())
	if err != nil {
		return document{}, describe(at, err)
	}
	defer file.Close()
	data, err := limit.ReadAll(file, maxFileSize)
	if err != nil {
		return document{}, describe(at, err)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return document{}, describe(at, err)
	}
	return document{text: text, crlf: bytes.Contains(data, []byte("\r\n")), perm: info.Mode().Perm(), longestLine: longestLine(text)}, nil
}

// splitLines counts as an editor does: a final line end starts no further line.
func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// numbered shows the lines first to last, or as many as fit and how to get the rest.
func numbered(title string, lines []string, first, last int) string {
	var view strings.Builder
	view.WriteString(title)
	room := maxView - noticeRoom - utf8.RuneCountInString(title)
	for n := first; n <= last; n++ {
		line := fmt.Sprintf("\n%6d\t%s", n, lines[n-1])
		size := utf8.RuneCountInString(line)
		if size > room && n > first {
			fmt.Fprintf(&view, "\n[cut at %d characters: view with view_range [%d, %d] for the rest]", maxView, n, last)
			break
		}
		if size > room {
			line = cut(line, room) + fmt.Sprintf("\n[line %d is too long to show whole]", n)
		}
		view.WriteString(line)
		room -= size
	}
	return view.String()
}

// list returns the size of all that is visible under dir, and a line for each
// entry down to listDepth. It follows no links.
func (s session) list(dir location, depth int) (total int64, lines []string, err error) {
	entries, err := fs.ReadDir(s.root.FS(), string(dir))
	for _, entry := range slices.DeleteFunc(entries, hidden) {
		at := location(path.Join(string(dir), entry.Name()))
		var size int64
		var below []string
		name := at.String()
		if entry.IsDir() {
			size, below, _ = s.list(at, depth+1) // Viewing an unreadable one tells why.
			name += "/"
		} else if info, err := entry.Info(); err == nil {
			size = info.Size()
		}
		total += size
		if depth <= listDepth {
			lines = append(append(lines, humanSize(size)+"\t"+name), below...)
		}
	}
	return total, lines, err
}

func hidden(entry fs.DirEntry) bool {
	return strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"
}

func listing(dir location, size int64, entries []string) string {
	var view strings.Builder
	fmt.Fprintf(&view, "Files and directories in %s, up to %d levels deep, without hidden ones and node_modules:\n%s\t%s",
		dir, listDepth, humanSize(size), dir)
	for i, entry := range entries {
		if view.Len()+len(entry) > maxView-noticeRoom {
			fmt.Fprintf(&view, "\n[cut at %d characters: %d more entries are not shown]", maxView, len(entries)-i)
			break
		}
		view.WriteString("\n" + entry)
	}
	return view.String()
}

func humanSize(size int64) string {
	switch {
	case size < 1<<10:
		return fmt.Sprintf("%dB", size)
	case size < 1<<20:
		return fmt.Sprintf("%.1fK", float64(size)/(1<<10))
	}
	return fmt.Sprintf("%.1fM", float64(size)/(1<<20))
}

// cut shortens text to most characters, the last of them an ellipsis.
func cut(text string, most int) string {
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most-1]) + "…"
}
