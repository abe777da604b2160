package render

import (
	"strings"

	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

const minute = "2006-01-02 15:04"

// History prints one line for each event.
func (p *Printer) History(events []report.Event) {
	if len(events) == 0 {
		p.Line("no records")
	}
	rows := make([][]string, len(events))
	for i, e := range events {
		rows[i] = []string{e.At.In(p.Now.Location()).Format(minute), record.ID(e.Record).Short(), e.Type, strings.TrimSpace(e.ID + "  " + e.Text)}
	}
	p.Table(rows)
}

// Events prints each event with who wrote it and all that it pins.
func (p *Printer) Events(events []report.Event) {
	for _, e := range events {
		p.Line()
		p.Labelled(e.Type, strings.TrimSpace(e.ID+"  "+e.Text))
		origin := "record " + record.ID(e.Record).Short() + ", " + e.At.In(p.Now.Location()).Format(minute)
		if e.Commit != "" {
			origin += " at " + ShortCommit(e.Commit)
		}
		origin += ", by "
		if e.Agent != "" {
			origin += e.Agent + " with "
		}
		p.Detail(origin + string(e.Trust) + " key " + string(e.Key))
		for _, detail := range e.Details {
			p.Detail(detail)
		}
		for _, file := range e.Dirty[:min(len(e.Dirty), maxReasons)] {
			p.Detail("dirty " + file.Path + " " + string(file.Digest))
		}
		if len(e.Dirty) > maxReasons {
			p.Detail("and more dirty files; all are in --json")
		}
	}
}

// Table prints rows in aligned columns.
func (p *Printer) Table(rows [][]string) {
	widths := map[int]int{}
	for _, row := range rows {
		for column, cell := range row {
			widths[column] = max(widths[column], len([]rune(cell)))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for column, cell := range row {
			line.WriteString(cell)
			if column < len(row)-1 {
				line.WriteString(strings.Repeat(" ", widths[column]-len([]rune(cell))+2))
			}
		}
		p.Line(line.String())
	}
}
