package checkrun

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Bounds on a script whose lines are watched. The parser recurses at each bracket.
const (
	maxWatchedSize     = 32 << 10
	maxWatchedBrackets = 1000
)

// FailedLine is a line of a script that failed, after which the script went on.
type FailedLine struct{ Number, Status int }

// lineWatch finds the lines of a script that fail unnoticed: a shell goes on
// after them, and exits with the status of the last.
type lineWatch struct{ file string }

// watchLines returns the script with a call before each line, which notes a
// failure of the line above and leaves its status and all line numbers as they
// are. A script that needs no watch, or cannot have one, comes back unchanged.
func watchLines(script string) (string, lineWatch) {
	statements := parseLines(script)
	if len(statements) < 2 {
		return script, lineWatch{}
	}
	file, err := os.CreateTemp("", "claimpin-lines-")
	if err != nil {
		return script, lineWatch{}
	}
	watch := lineWatch{file.Name()}
	quoted, err := syntax.Quote(filepath.ToSlash(watch.file), syntax.LangPOSIX)
	if file.Close() != nil || err != nil {
		return script, watch
	}
	for i, next := range slices.Backward(statements[1:]) {
		above, at := statements[i], next.Pos().Offset()
		if next.Pos().Line() > above.End().Line() && !isCondition(above) && !readsStatus(next) {
			// On the left of &&, a status other than 0 does not set off `set -e`.
			script = fmt.Sprintf("%sclaimpin_line $? %d && :; %s", script[:at], above.Pos().Line(), script[at:])
		}
	}
	return `claimpin_line() { [ "$1" = 0 ] || echo "$2 $1" 2>/dev/null >>` + quoted + ` || :; return "$1"; }; ` + script, watch
}

func parseLines(script string) []*syntax.Stmt {
	if !strings.Contains(script, "\n") || strings.Contains(script, "\r") || len(script) > maxWatchedSize ||
		strings.Count(script, "(")+strings.Count(script, "{") > maxWatchedBrackets {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	return file.Stmts
}

// isCondition reports whether a line is like `[ -f .env ] && . ./.env`, whose
// status is no failure.
func isCondition(statement *syntax.Stmt) bool {
	list, ok := statement.Cmd.(*syntax.BinaryCmd)
	if !ok || list.Op != syntax.AndStmt {
		return false
	}
	switch first := list.X.Cmd.(type) {
	case *syntax.TestClause:
		return true
	case *syntax.CallExpr:
		return len(first.Args) > 0 && slices.Contains([]string{"[", "test", "command"}, first.Args[0].Lit())
	}
	return isCondition(list.X)
}

// readsStatus reports whether a line looks at how the one above it ended. The
// watch would also change what it finds in PIPESTATUS and $_.
func readsStatus(statement *syntax.Stmt) bool {
	reads := false
	syntax.Walk(statement, func(node syntax.Node) bool {
		if variable, ok := node.(*syntax.ParamExp); ok && variable.Param != nil {
			reads = reads || slices.Contains([]string{"?", "PIPESTATUS", "_"}, variable.Param.Value)
		}
		return !reads
	})
	return reads
}

// end returns the lines that failed, and removes the watch's file.
func (w lineWatch) end() []FailedLine {
	if w.file == "" {
		return nil
	}
	notes, _ := os.ReadFile(w.file) // a check that cleans the directory only loses a warning
	_ = os.Remove(w.file)
	var failed []FailedLine
	for note := range strings.Lines(string(notes)) {
		var line FailedLine
		if _, err := fmt.Sscan(note, &line.Number, &line.Status); err == nil {
			failed = append(failed, line)
		}
	}
	return failed
}
