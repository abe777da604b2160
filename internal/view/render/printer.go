// Package render prints results for people. All text passes through
// plain.Line, so nothing in a record can act on a terminal.
package render

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/report"
)

// Printer writes lines, and remembers the first error.
type Printer struct {
	// Colour and Now are set by New.
	Colour bool
	Now    time.Time

	out io.Writer
	err error
}

// New returns a Printer that uses colour only on a terminal, and never under NO_COLOR.
func New(out io.Writer) *Printer {
	return &Printer{out: out, Now: time.Now(), Colour: IsTerminal(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// IsTerminal reports whether a person is likely to be reading out.
func IsTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Err returns the first error in writing.
func (p *Printer) Err() error { return p.err }

// Line prints the parts, with nothing between them, as one harmless line.
func (p *Printer) Line(parts ...string) { p.raw(plain.Line(strings.Join(parts, ""))) }

// Labelled prints a line whose first column holds a verdict or a like word.
func (p *Printer) Labelled(label, text string) {
	padding := strings.Repeat(" ", max(1, labelWidth-len(label)))
	if colour := colourOf(report.Verdict(label)); p.Colour && colour != "" {
		label = "\x1b[" + colour + "m" + label + "\x1b[0m"
	} else {
		label = plain.Line(label)
	}
	p.raw(label + padding + plain.Line(text))
}

// Detail prints a line below a Labelled one.
func (p *Printer) Detail(text string) { p.Labelled("", text) }

func (p *Printer) raw(line string) {
	if p.err == nil {
		_, p.err = fmt.Fprintln(p.out, strings.TrimRight(line, " "))
	}
}

// labelWidth fits the longest verdict and two spaces.
const labelWidth = len(report.Untrusted) + 2

func colourOf(v report.Verdict) string {
	switch v {
	case report.Untrusted, report.Failed, report.Missing:
		return "1;31"
	case staleLabel, report.Changed, report.NeverRun, report.Unknown:
		return "1;33"
	case report.Unchanged, report.Verified:
		return "32"
	default:
		return ""
	}
}

// JSON prints a value, indented.
func JSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
