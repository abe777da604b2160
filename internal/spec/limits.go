package spec

import (
	"fmt"
	"strings"

	"github.com/claimpin/claimpin/internal/hint"
)

// The parser's time grows with the square of these, so they are checked first.
const (
	// maxNesting is the most columns of indentation and of list and quote
	// markers before the marker that opens a line's text.
	maxNesting = 400
	// maxMarkup is the most brackets, emphasis marks and backticks in a paragraph.
	maxMarkup = 10_000
)

// maxPinSize bounds a document's normalised text, in which a link's target is
// repeated at each use.
const maxPinSize = 4 * MaxFileSize

func checkComplexity(path, source string) error {
	number, markup, fence := 0, 0, ""
	for l := range strings.Lines(source) {
		number++
		start := strings.TrimLeft(l, " \t")
		if fence != "" {
			if strings.HasPrefix(start, fence) {
				fence = ""
			}
			continue
		}
		if len(l)-len(start) < 4 && (strings.HasPrefix(start, "```") && !strings.Contains(strings.TrimLeft(start, "`"), "`") || strings.HasPrefix(start, "~~~")) {
			fence, markup = start[:3], 0
			continue
		}
		columns := nesting(l)
		if columns > maxNesting {
			return tooComplex(path, fmt.Sprintf("nests lists or quotes more than %d columns deep at line %d", maxNesting, number))
		}
		if columns > 0 && !strings.HasPrefix(start, ">") || strings.TrimLeft(start, "> \n") == "" || start[0] == '|' || start[0] == '#' {
			markup = 0
		}
		for _, mark := range []string{"[", "]", "<", "*", "_", "~", "`"} {
			markup += strings.Count(l, mark)
		}
		if markup > maxMarkup {
			return tooComplex(path, fmt.Sprintf("has more than %d marks such as [ and * in the paragraph at line %d", maxMarkup, number))
		}
	}
	return nil
}

// nesting returns the column after the last list or quote marker that opens l.
func nesting(l string) int {
	end := 0
	for i := 0; i+1 < len(l); i++ {
		switch c := l[i]; {
		case c == '>', strings.IndexByte("-+*.)", c) >= 0 && (l[i+1] == ' ' || l[i+1] == '\t'):
			end = i + 1
		case c != ' ' && c != '\t' && (c < '0' || c > '9'):
			return end
		}
	}
	return end
}

func tooComplex(path, why string) error {
	return hint.Wrap(fmt.Errorf("%s %s", path, why), "put such data in a fenced code block, or pin the file with --file")
}
