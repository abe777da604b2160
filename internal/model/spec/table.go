package spec

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/claimpin/claimpin/internal/base/memo"
)

// table builds one line for each row. A row with an ID is a unit.
func (b *builder) table(n *gfm.Table) {
	header := Span{len(b.doc.lines), len(b.doc.lines) + 1}
	var titles []string
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		l := line{text: "|"}
		var cells []phrase
		var plain []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			words := b.inline(cell)
			cells, plain = append(cells, words), append(plain, words.plain)
			l.text += " " + strings.ReplaceAll(words.line().text, "|", `\|`) + " |"
			l.footnotes = append(l.footnotes, words.footnotes...)
		}
		l.text += b.surplusCells(row)
		b.lineNumber = b.lineOf(row)
		if row == n.FirstChild() {
			titles = plain
			b.emit(l)
			continue
		}
		var u *unit
		cell, id := rowID(titles, cells)
		if id.defines {
			u = b.open(tableRow, row)
			u.header, u.opening, u.label, u.struck = header, strings.Join(plain, " "), id, cell.struck()
		}
		b.emit(l)
		b.close(u)
	}
}

var irregularID = memo.Regexp(`^\p{Lu}[\p{Lu}0-9]*(?:-[\pL0-9]+)+$`)

// rowID returns the ID in a row's first cell or under the title "ID". That
// title also vouches for one that does not end in a number, such as C-SEQ.
func rowID(titles []string, cells []phrase) (cell phrase, id label) {
	titled := columnOf(titles, "id")
	for _, column := range []int{0, titled} {
		if column < 0 || column >= len(cells) {
			continue
		}
		cell = cells[column]
		id = readLabel(cell)
		if id.defines {
			return cell, id
		}
		if column == titled && irregularID().MatchString(cell.plain) {
			return cell, label{id: cell.plain, defines: true}
		}
	}
	return phrase{}, label{}
}

// columnOf returns the index of a title, or -1.
func columnOf(titles []string, title string) int {
	return slices.IndexFunc(titles, func(t string) bool { return strings.EqualFold(strings.TrimSpace(t), title) })
}

// surplusCells returns what a row has beyond the header's cells. The parser
// drops that, but it is still words.
func (b *builder) surplusCells(row ast.Node) string {
	last := row.LastChild()
	if last == nil || last.Lines().Len() == 0 {
		return ""
	}
	end := last.Lines().At(0).Stop
	lineEnd := b.lineEnds[b.lineEnds.lineAt(end)-1]
	surplus := strings.Trim(string(b.source[end:lineEnd]), "| \t")
	if surplus == "" {
		return ""
	}
	return " " + tidy(surplus)
}
