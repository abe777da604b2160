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

// position is where a statement stands in its script. hidden and last are as in a step.
type position struct {
	hidden, last bool
	// needsErrexit is set where only "set -e" makes a failure end the script.
	needsErrexit bool
	nesting      int
}

type scriptWalker struct {
	steps []step
	shellOptions
}

// shellOptions are the options of "set" that decide a script's exit status.
type shellOptions struct{ errexit, pipefail bool }

func (o *shellOptions) set(args []string) {
	on := false
	for _, arg := range args {
		switch {
		case arg == "--":
			return
		case strings.HasPrefix(arg, "-"), strings.HasPrefix(arg, "+"):
			on = arg[0] == '-'
			if strings.Contains(arg, "e") {
				o.errexit = on
			}
		case arg == "errexit":
			o.errexit = on
		case arg == "pipefail":
			o.pipefail = on
		}
	}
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
			here.hidden, here.last, here.needsErrexit = at.hidden || !w.errexit, false, true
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
		isPipe, left := cmd.Op != syntax.AndStmt && cmd.Op != syntax.OrStmt, unrelated
		switch {
		case cmd.Op == syntax.AndStmt:
			left.hidden = at.hidden || at.needsErrexit // which passes over a failure before "&&"
		case isPipe && w.pipefail:
			left.hidden = at.hidden
		}
		w.stmt(cmd.X, left)
		piped := len(w.steps)
		w.stmt(cmd.Y, at)
		if isPipe && slices.ContainsFunc(w.steps[first:piped], step.checks) {
			for i := piped; i < len(w.steps); i++ {
				w.steps[i].edits = nil // a tee or a filter keeps the output
			}
		}
	case *syntax.Subshell:
		outer := w.shellOptions
		w.list(cmd.Stmts, at)
		w.shellOptions = outer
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
		w.set(argv[1:])
	case isShell(program) && len(argv) > 2 && strings.HasPrefix(argv[1], "-") && strings.HasSuffix(argv[1], "c") && at.nesting < maxShellNesting:
		var inner scriptWalker // a new shell inherits no option
		inner.set(argv[1:2])
		inner.script(argv[2], position{hidden: at.hidden, last: at.last, nesting: at.nesting + 1})
		w.steps = append(w.steps, inner.steps...)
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
