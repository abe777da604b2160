package spec

import (
	"fmt"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// The parser's time can grow with the square of a document's size, so these
// are checked first.
const (
	// maxNesting is the last column at which a list or quote marker may stand.
	maxNesting = 400
	// maxMarkup is the most brackets, emphasis marks and backticks in one
	// paragraph. Several paragraphs share it by their squares.
	maxMarkup = 15_000
	// maxCells is the most table cells, counting those that pad a short row.
	maxCells = 500_000
)

// maxPinSize bounds a document's normalised text, in which a link's target is
// repeated at each use.
const maxPinSize = 4 * MaxFileSize

func checkComplexity(path, source string) error {
	var number, marks, squares, columns, cells int
	fence := ""
	for l := range strings.Lines(source) {
		number++
		start := strings.TrimLeft(l, " \t")
		if fence != "" {
			if strings.HasPrefix(start, fence) {
				fence = ""
			}
			continue
		}
		if len(l)-len(start) < 4 && opensFence(start) {
			fence = start[:3]
			continue
		}
		depth, blank := nesting(l), strings.TrimLeft(start, "> \n") == ""
		if blank || depth > 0 && start[0] != '>' || start[0] == '#' || columns > 0 {
			squares, marks = squares+marks*marks, 0
		}
		if strings.Trim(l, "|-:> \t\n") == "" && (blank || columns == 0) {
			columns = strings.Count(l, "|")
		}
		cells += columns
		for _, mark := range []string{"[", "]", "<", "*", "_", "~", "`"} {
			marks += strings.Count(l, mark)
		}
		switch {
		case depth > maxNesting:
			return tooComplex(path, fmt.Sprintf("nests lists or quotes more than %d columns deep at line %d", maxNesting, number))
		case marks > maxMarkup || squares+marks*marks > maxMarkup*maxMarkup:
			return tooComplex(path, fmt.Sprintf("has paragraphs with thousands of marks such as [ and *, the last at line %d", number))
		case cells > maxCells:
			return tooComplex(path, fmt.Sprintf("has more than %d table cells by line %d", maxCells, number))
		}
	}
	return nil
}

func opensFence(l string) bool {
	return strings.HasPrefix(l, "~~~") || strings.HasPrefix(l, "```") && !strings.Contains(strings.TrimLeft(l, "`"), "`")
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
