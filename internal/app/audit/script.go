package audit

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Bounds on a script. Past them, its lines are read as plain words.
const (
	maxScriptSize    = 256 << 10
	maxScriptOpeners = 5000 // brackets and pipes, which bound the parser's depth
	maxShellNesting  = 4
)

// step is one simple command of a script.
type step struct {
	role
	// words is the command without its wrappers and redirections.
	words string
	// hidden is set where the script can succeed though this step failed.
	hidden bool
	// last is set where no later step can fail the script.
	last bool
}

func (s step) checks() bool { return s.tests || s.builds }

// parseScript lists the steps of a shell script in order.
func parseScript(script string) []step {
	var w scriptWalker
	w.script(script, position{last: true})
	return w.steps
}

type position struct {
	hidden, last bool
	nesting      int
}

type scriptWalker struct {
	steps             []step
	errexit, pipefail bool
}

func (w *scriptWalker) script(script string, at position) {
	if len(script) <= maxScriptSize && strings.Count(script, "(")+strings.Count(script, "{")+strings.Count(script, "|") <= maxScriptOpeners {
		if file, err := syntax.NewParser().Parse(strings.NewReader(script), ""); err == nil {
			w.list(file.Stmts, at)
			return
		}
	}
	// Perhaps PowerShell. Nothing is known of what decides its status.
	for line := range strings.FieldsFuncSeq(script, func(r rune) bool { return strings.ContainsRune("\n;|&", r) }) {
		w.steps = append(w.steps, step{role: classify(unwrap(strings.Fields(line))), hidden: true})
	}
}

func (w *scriptWalker) list(stmts []*syntax.Stmt, at position) {
	for i, stmt := range stmts {
		here := at
		if i < len(stmts)-1 {
			here.hidden, here.last = at.hidden || !w.errexit, false
		}
		w.stmt(stmt, here)
	}
}

func (w *scriptWalker) stmt(stmt *syntax.Stmt, at position) {
	unrelated := position{hidden: true, nesting: at.nesting}
	if stmt.Background || stmt.Negated {
		at = unrelated
	}
	var written []string
	for _, r := range stmt.Redirs {
		if r.Op == syntax.RdrOut || r.Op == syntax.AppOut {
			written = append(written, literal(r.Word))
		}
	}
	first := len(w.steps)
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		w.call(cmd, at)
	case *syntax.BinaryCmd:
		left := unrelated
		if cmd.Op == syntax.AndStmt || cmd.Op != syntax.OrStmt && w.pipefail {
			left.hidden = at.hidden
		}
		w.stmt(cmd.X, left)
		piped := len(w.steps)
		w.stmt(cmd.Y, at)
		if cmd.Op != syntax.AndStmt && cmd.Op != syntax.OrStmt && slices.ContainsFunc(w.steps[first:piped], step.checks) {
			for i := piped; i < len(w.steps); i++ {
				w.steps[i].edits = nil // a tee or a filter keeps the output
			}
		}
	case *syntax.Subshell:
		w.list(cmd.Stmts, at)
	case *syntax.Block:
		w.list(cmd.Stmts, at)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			w.stmt(cmd.Stmt, at)
		}
	default:
		w.inside(cmd, unrelated)
	}
	// Where a test or a build writes its output is no edit.
	if len(written) > 0 && !slices.ContainsFunc(w.steps[first:], step.checks) {
		w.steps = append(w.steps, step{role: role{edits: written}, hidden: true})
	}
}

// inside walks the statements within a loop, a condition or a substitution.
func (w *scriptWalker) inside(node syntax.Node, at position) {
	syntax.Walk(node, func(n syntax.Node) bool {
		stmt, ok := n.(*syntax.Stmt)
		if ok {
			w.stmt(stmt, at)
		}
		return !ok
	})
}

func (w *scriptWalker) call(cmd *syntax.CallExpr, at position) {
	w.inside(cmd, position{hidden: true, nesting: at.nesting})
	var argv []string
	for _, word := range cmd.Args {
		argv = append(argv, literal(word))
	}
	argv = unwrap(argv)
	if len(argv) == 0 {
		return
	}
	switch program := path.Base(argv[0]); {
	case program == "set":
		w.pipefail = w.pipefail || slices.Contains(argv, "pipefail")
		w.errexit = w.errexit || len(argv) > 1 && strings.HasPrefix(argv[1], "-") && strings.Contains(argv[1], "e")
	case isShell(program) && len(argv) > 2 && strings.HasPrefix(argv[1], "-") && strings.HasSuffix(argv[1], "c") && at.nesting < maxShellNesting:
		at.nesting++
		w.script(argv[2], at)
	default:
		w.steps = append(w.steps, step{classify(argv), strings.Join(argv, " "), at.hidden, at.last})
	}
}

func isShell(program string) bool { return oneOf(program, "sh bash zsh dash") }

// literal returns a word without its quotes, and with "$" for each expansion.
func literal(word *syntax.Word) string {
	var text strings.Builder
	syntax.Walk(word, func(n syntax.Node) bool {
		switch part := n.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ProcSubst:
			text.WriteByte('$')
			return false
		}
		return true
	})
	return text.String()
}
