package memtool

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/internal/base/redact"
)

const (
	// snippetContext is how many lines are shown on each side of an edit.
	snippetContext = 3
	// maxMatchesShown bounds the list of lines for an ambiguous old_str.
	maxMatchesShown = 20
)

func (s session) create(call Call) (string, error) {
	at, err := parsePath("path", call.Path)
	if err != nil {
		return "", err
	}
	if call.FileText == nil {
		return "", errors.New("the parameter file_text is missing")
	}
	file := document{text: *call.FileText, perm: 0o600}
	data, notice, err := s.encode(at, &file)
	if err == nil {
		err = s.preparePath(at, "edit it with str_replace or insert, or delete it first")
	}
	if err != nil {
		return "", err
	}
	if err := atomicfile.WriteIn(s.root, at.native(), data, file.perm); err != nil {
		return "", describe(at, err)
	}
	return fmt.Sprintf("Created %s.%s", at, notice), nil
}

func (s session) replace(call Call) (string, error) {
	at, file, err := s.open(call)
	if err != nil {
		return "", err
	}
	old, replacement := withLF(call.OldStr), withLF(call.NewStr)
	if old == "" {
		return "", errors.New("the parameter old_str is missing or empty")
	}
	offset := strings.Index(file.text, old)
	if offset < 0 {
		return "", fmt.Errorf("nothing was replaced: old_str does not appear verbatim in %s", at)
	}
	if strings.LastIndex(file.text, old) != offset {
		return "", fmt.Errorf("nothing was replaced: old_str appears more than once in %s, at lines %s; give more of the text around it",
			at, matchingLines(file.text, old))
	}
	line := 1 + strings.Count(file.text[:offset], "\n")
	file.text = file.text[:offset] + replacement + file.text[offset+len(old):]
	return s.save(at, file, line, line+strings.Count(replacement, "\n"))
}

func matchingLines(text, old string) string {
	var numbers []string
	for line := 1; ; {
		offset := strings.Index(text, old)
		if offset < 0 {
			return strings.Join(slices.Compact(numbers), ", ")
		}
		if len(numbers) == maxMatchesShown {
			return strings.Join(slices.Compact(numbers), ", ") + " and further on"
		}
		numbers = append(numbers, strconv.Itoa(line+strings.Count(text[:offset], "\n")))
		line, text = line+strings.Count(text[:offset+1], "\n"), text[offset+1:]
	}
}

func (s session) insert(call Call) (string, error) {
	at, file, err := s.open(call)
	if err != nil {
		return "", err
	}
	if call.InsertLine == nil || call.InsertText == nil {
		return "", errors.New("insert needs the parameters insert_line and insert_text")
	}
	lines, after := splitLines(file.text), *call.InsertLine
	if after < 0 || after > len(lines) {
		return "", fmt.Errorf("insert_line %d is outside %s: it must be from 0 to %d", after, at, len(lines))
	}
	added := strings.Split(strings.TrimSuffix(withLF(*call.InsertText), "\n"), "\n")
	file.text = strings.Join(slices.Insert(lines, after, added...), "\n") + "\n"
	return s.save(at, file, after+1, after+len(added))
}

func (s session) remove(call Call) (string, error) {
	at, err := s.existing("path", call.Path)
	if err != nil {
		return "", err
	}
	if err := s.root.RemoveAll(at.native()); err != nil {
		return "", describe(at, err)
	}
	return fmt.Sprintf("Deleted %s.", at), nil
}

func (s session) rename(call Call) (string, error) {
	from, err := s.existing("old_path", call.OldPath)
	if err != nil {
		return "", err
	}
	to, err := parsePath("new_path", call.NewPath)
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(string(to), string(from)+"/") {
		return "", fmt.Errorf("%s cannot be moved into itself", from)
	}
	if err := s.preparePath(to, "choose another name, or delete it first"); err != nil {
		return "", err
	}
	if err := s.root.Rename(from.native(), to.native()); err != nil {
		return "", describe(to, err)
	}
	return fmt.Sprintf("Renamed %s to %s.", from, to), nil
}

// existing checks a path that is to be deleted or moved.
func (s session) existing(parameter, given string) (location, error) {
	at, err := parsePath(parameter, given)
	if err != nil {
		return "", err
	}
	if at == top {
		return "", fmt.Errorf("%s itself cannot be deleted or renamed", mount)
	}
	if _, err := s.root.Lstat(at.native()); err != nil {
		return "", describe(at, err)
	}
	return at, nil
}

// preparePath checks that a path is free and holds no secret, and makes its directories.
func (s session) preparePath(at location, ifTaken string) error {
	if s.redactor.String(string(at)) != string(at) {
		return errors.New("the path holds what looks like a secret: choose another name")
	}
	_, err := s.root.Lstat(at.native())
	if err == nil {
		return fmt.Errorf("%s already exists: %s", at, ifTaken)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = s.root.MkdirAll(at.parent().native(), 0o700)
	}
	if err != nil {
		return describe(at, err)
	}
	return nil
}

// open reads the file that a call edits.
func (s session) open(call Call) (location, document, error) {
	at, err := parsePath("path", call.Path)
	if err != nil {
		return "", document{}, err
	}
	file, err := s.read(at)
	if err != nil {
		return "", document{}, err
	}
	if _, err := s.root.Readlink(at.native()); err == nil {
		// An atomic write would replace the link and leave its target as it was.
		return "", document{}, fmt.Errorf("%s is a link: edit the file that it leads to", at)
	}
	return at, file, nil
}

// save writes an edited file and shows the lines first to last in their context.
func (s session) save(at location, file document, first, last int) (string, error) {
	data, notice, err := s.encode(at, &file)
	if err != nil {
		return "", err
	}
	if err := atomicfile.WriteIn(s.root, at.native(), data, file.perm); err != nil {
		return "", describe(at, err)
	}
	lines := splitLines(file.text)
	return numbered(fmt.Sprintf("Edited %s.%s", at, notice), lines, max(1, first-snippetContext), min(len(lines), last+snippetContext)), nil
}

// encode strips secrets from the file, and returns its bytes and what the model
// should be told. It takes the whole text, since two edits can make one secret.
func (s session) encode(at location, file *document) (data []byte, notice string, err error) {
	if strings.ContainsRune(file.text, 0) {
		return nil, "", errors.New("the text holds a NUL character: memories are text files")
	}
	if clean := s.redactor.Prose(file.text); clean != file.text {
		file.text, notice = clean, " What looked like a secret was stored as "+redact.Mark+"."
	}
	text := file.text
	if file.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if len(text) > maxFileSize {
		return nil, "", fmt.Errorf("%s would be over the limit of %s for one file: shorten or split it", at, humanSize(maxFileSize))
	}
	if longest := longestLine(text); longest > max(maxLine, file.longestLine) {
		return nil, "", fmt.Errorf("a line of %d characters is over the limit of %d that view can show: break it into lines", longest, maxLine)
	}
	return []byte(text), notice, nil
}

func longestLine(text string) (longest int) {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		longest = max(longest, utf8.RuneCountInString(line))
	}
	return longest
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
