package prompt

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"
	"time"
	"unicode"

	"github.com/claimpin/claimpin/internal/base/limit"
)

// The limits on one rendering. A template may come with a checkout, and
// text/template has no limits of its own that would stop it in time.
const (
	maxTime   = 3 * time.Second
	maxOutput = 16 << 20
	// maxBuilt bounds all the text that a template's functions return together.
	maxBuilt = 64 << 20
	// maxDepth bounds how deeply templates call each other.
	maxDepth = 100
)

// limitError says which limit a template is over.
type limitError string

func (e limitError) Error() string { return string(e) }

// budget is what is left of the limits during one rendering.
type budget struct {
	deadline time.Time
	built    int
	depth    int
	output   strings.Builder
}

func (b *budget) reset() { *b = budget{deadline: time.Now().Add(maxTime)} }

// Write collects the template's output.
func (b *budget) Write(p []byte) (int, error) {
	if b.output.Len()+len(p) > maxOutput {
		return 0, limitError(fmt.Sprintf("it prints more than %s", limit.Size(maxOutput)))
	}
	return b.output.Write(p)
}

// step is called in every round of a loop, and on entering and leaving a template.
func (b *budget) step(deeper int) (string, error) {
	b.depth += deeper
	if b.depth > maxDepth {
		return "", limitError(fmt.Sprintf("it nests more than %d calls", maxDepth))
	}
	return "", b.spend(0)
}

func (b *budget) spend(bytes int) error {
	b.built += bytes
	switch {
	case b.built > maxBuilt:
		return limitError(fmt.Sprintf("it builds more than %s of text", limit.Size(maxBuilt)))
	case time.Now().After(b.deadline):
		return limitError(fmt.Sprintf("it runs for more than %v", maxTime))
	}
	return nil
}

// spendOn counts each argument's text so many times, before a function builds on it.
func (b *budget) spendOn(times int, args []any) error {
	for _, arg := range args {
		if err := b.spend(times * len(fmt.Sprint(arg))); err != nil {
			return err
		}
	}
	return nil
}

// functions replaces each function that can return more text than it is given.
func (b *budget) functions() template.FuncMap {
	counted := func(build func(...any) string) func(...any) (string, error) {
		return func(args ...any) (string, error) {
			if err := b.spendOn(1, args); err != nil {
				return "", err
			}
			return build(args...), nil
		}
	}
	return template.FuncMap{
		stepFunction: b.step,
		"print":      counted(fmt.Sprint),
		"println":    counted(fmt.Sprintln),
		"html":       counted(template.HTMLEscaper),
		"js":         counted(template.JSEscaper),
		"urlquery":   counted(template.URLQueryEscaper),
		"quote":      func(text string) (string, error) { return quote(text), b.spend(len(text)) },
		"printf": func(format string, args ...any) (string, error) {
			// Each verb may print any argument, padded to its width.
			if err := errors.Join(b.spend(len(format)+padding(format)), b.spendOn(strings.Count(format, "%"), args)); err != nil {
				return "", err
			}
			return fmt.Sprintf(format, args...), nil
		},
		"join": func(list any, separator string) (string, error) {
			parts, err := listOfTexts(list)
			if err == nil {
				err = errors.Join(b.spend(len(parts)*len(separator)), b.spendOn(1, []any{parts}))
			}
			if err != nil {
				return "", err
			}
			return strings.Join(parts, separator), nil
		},
	}
}

// padding returns an upper bound on the widths in a format.
func padding(format string) int {
	const widest = 1_000_000 // fmt refuses more
	total := widest * strings.Count(format, "*")
	for _, afterPercent := range strings.Split(format, "%")[1:] {
		verb := strings.IndexFunc(afterPercent+"v", unicode.IsLetter)
		for digits := range strings.FieldsFuncSeq(afterPercent[:verb], func(r rune) bool { return !unicode.IsDigit(r) }) {
			width, _ := strconv.Atoi(digits)
			total += min(width, widest)
		}
	}
	return total
}

const stepFunction = "claimpinStep"

// addSteps makes every template of the set, and every loop in it, call step.
func addSteps(set *template.Template) {
	for _, t := range set.Templates() {
		if t.Tree == nil {
			continue
		}
		addStepsToLoops(t.Root)
		t.Root.Nodes = append(append([]parse.Node{stepNode(1)}, t.Root.Nodes...), stepNode(-1))
	}
}

func addStepsToLoops(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		var branch *parse.BranchNode
		switch node := node.(type) {
		case *parse.IfNode:
			branch = &node.BranchNode
		case *parse.WithNode:
			branch = &node.BranchNode
		case *parse.RangeNode:
			branch = &node.BranchNode
			node.List.Nodes = append([]parse.Node{stepNode(0)}, node.List.Nodes...)
		default:
			continue
		}
		addStepsToLoops(branch.List)
		addStepsToLoops(branch.ElseList)
	}
}

func stepNode(deeper int) parse.Node {
	text := fmt.Sprintf("{{%s %d}}", stepFunction, deeper)
	trees, _ := parse.Parse("step", text, "", "", map[string]any{stepFunction: true}) // the text is valid
	return trees["step"].Root.Nodes[0]
}
