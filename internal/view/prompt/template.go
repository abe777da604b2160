// Package prompt words a report as the recovery prompt, through the built-in
// template or the user's.
package prompt

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"text/template"
	"time"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/base/when"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

const templateHelp = "a template is Go's text/template over the fields of `claimpin verify --json`; see docs/agents.md#your-own-template"

//go:embed builtin.tmpl
var builtin string

// Template renders reports. It is not safe for concurrent use.
type Template struct {
	parsed *template.Template
	budget *budget
}

// Builtin returns the built-in template.
func Builtin() (*Template, error) { return compile("built-in", builtin) }

// Parse also tries the template on a report that has every field, so that a
// misspelt one is an error at once, and not a gap on the day that it matters.
func Parse(name, text string) (*Template, error) {
	t, err := compile(name, text)
	if err != nil {
		return nil, err
	}
	t.parsed.Option("missingkey=error")
	_, err = t.execute(sample())
	t.parsed.Option("missingkey=zero")
	_, overLimit := errors.AsType[limitError](err)
	if overLimit || err != nil && strings.Contains(err.Error(), "map has no entry for key") {
		return nil, err
	}
	return t, nil
}

func compile(name, text string) (*Template, error) {
	b := &budget{}
	parsed, err := template.New(name).Option("missingkey=zero").Funcs(b.functions()).Funcs(template.FuncMap{
		"short": render.ShortCommit,
		"ago":   ago,
		"first": func(n int, list values) values { return list[:min(n, len(list))] },
		"rest":  func(n int, list values) values { return list[min(n, len(list)):] },
	}).Parse(text)
	if err != nil {
		return nil, hint.Wrap(err, templateHelp)
	}
	addSteps(parsed)
	return &Template{parsed, b}, nil
}

var beforeQuote = memo.Regexp(`(\\*)("|$)`)

// quote doubles a backslash only where it could undo a quote's escape, since the
// text has its escapes for control characters already.
func quote(text string) string {
	return `"` + strings.ReplaceAll(beforeQuote().ReplaceAllString(text, "$1$1$2"), `"`, `\"`) + `"`
}

func ago(stamp string) string {
	then, err := time.Parse(time.RFC3339, stamp)
	if err != nil {
		return stamp
	}
	return when.Ago(then, time.Now())
}

// listOfTexts takes a list of the view, or a command.
func listOfTexts(list any) ([]string, error) {
	switch list := list.(type) {
	case report.Command:
		return list, nil
	case values:
		parts := make([]string, len(list))
		for i, part := range list {
			parts[i] = fmt.Sprint(part)
		}
		return parts, nil
	default:
		return nil, errors.New("its first argument is not a list")
	}
}

func (t *Template) execute(data fields) (string, error) {
	t.budget.reset()
	err := t.parsed.Execute(t.budget, data)
	if exceeded, ok := errors.AsType[limitError](err); ok {
		return "", hint.Wrap(fmt.Errorf("the template %s is refused: %w", t.parsed.Name(), exceeded), "look for a loop or a call that does not end")
	}
	if err != nil {
		return "", hint.Wrap(err, templateHelp)
	}
	return strings.TrimRight(t.budget.output.String(), "\n") + "\n", nil
}
