package config

import (
	"errors"
	"fmt"
	"sort"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/agnivade/levenshtein"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// Error is a fault in a config file.
type Error struct {
	File    string
	Line    int    // zero where no line is at fault
	Key     string // dotted, as "checks.unit.timeout"; may be empty
	Problem string
	Hint    string // the way out; may be empty
}

func (e *Error) Error() string {
	message := e.File
	if e.Line > 0 {
		message += fmt.Sprintf(":%d", e.Line)
	}
	if e.Key != "" {
		message += ": " + e.Key
	}
	message += ": " + e.Problem
	if e.Hint == "" {
		return message
	}
	return hint.Wrap(errors.New(message), e.Hint).Error()
}

func syntaxError(name, text string, err error) *Error {
	fault := &Error{File: name, Problem: err.Error(), Hint: `the file is TOML: [table] headers, then lines of key = "value"`}
	var parse toml.ParseError
	if !errors.As(err, &parse) {
		return fault
	}
	fault.Line, fault.Key, fault.Problem = parse.Position.Line, parse.LastKey, parse.Message
	lines := strings.Split(text, "\n")
	line := lines[min(max(fault.Line, 1), len(lines))-1]
	switch {
	case strings.HasSuffix(parse.Message, `table name, but got '\n' instead`):
		fault.Line-- // the library has already counted the line end
	case strings.Contains(parse.Message, "escape"), strings.Contains(parse.Message, "hexadecimal digits"):
		fault.Hint = `a backslash in "double quotes" starts an escape: write paths with /, or use 'single quotes'`
	case strings.Contains(parse.Message, "already"):
		fault.Key, fault.Hint = "", "keep one of the two definitions"
	case strings.Contains(line, "\u00a0"):
		fault.Hint = "the line has a no-break space, as text copied from a page does: retype its spaces"
	case strings.HasPrefix(line, "```"):
		fault.Hint = "remove the Markdown fence around the settings"
	case strings.ContainsAny(line, "“”‘’"):
		fault.Hint = `TOML needs straight quotes ("), not typographic ones`
	}
	return fault
}

// nearest returns the known word that typed is most likely a slip for, or "".
func nearest(typed string, known []string) string {
	typed = strings.ToLower(typed)
	best, least := "", len(typed)/3+2
	for _, word := range known {
		distance := levenshtein.ComputeDistance(typed, word)
		if len(typed) > 2 && (strings.HasPrefix(word, typed) || strings.HasPrefix(typed, word)) {
			distance = min(distance, 2)
		}
		if distance < least {
			best, least = word, distance
		}
	}
	return best
}

// lineOf returns the line of the statement that defines the key, or zero.
//
// The TOML library keeps positions to itself, and keeps just one for a key that
// repeats in an array of tables. So this bisects for the shortest run of lines
// that has the key. Only a faulty config pays for it.
func lineOf(text string, key keyPath) int {
	var ends []int
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	budget := 32 * MaxSize // bytes to parse before giving up
	found := sort.Search(len(ends), func(i int) bool {
		// A cut inside a statement does not parse: read on to its end.
		for _, end := range ends[i:] {
			if end < len(text) && endsInsideList(text[:end]) {
				continue
			}
			budget -= end
			if budget < 0 {
				break
			}
			var tree map[string]any
			if _, err := toml.Decode(text[:end], &tree); err == nil {
				return key.in(tree)
			}
		}
		return false
	})
	if found == len(ends) || budget < 0 {
		return 0
	}
	return found + 1
}

// endsInsideList spares parsing a text whose last line ends in a comma and has no comment.
func endsInsideList(text string) bool {
	before, comma := strings.CutSuffix(text, ",\n")
	lastLine := before[strings.LastIndexByte(before, '\n')+1:]
	return comma && !strings.Contains(lastLine, "#")
}
