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

// maxOutput bounds what a template may produce, in bytes.
const maxOutput = 16 << 20

const templateHelp = "a template is Go's text/template over the fields of `claimpin verify --json`; see docs/prompt.md"

//go:embed builtin.tmpl
var builtin string

// Template renders reports.
type Template struct{ parsed *template.Template }

// Builtin returns the built-in template.
func Builtin() (*Template, error) { return parse("built-in", builtin) }

// Parse also tries the template on a report that has every field, so that a
// misspelt one is an error at once, and not a gap on the day that it matters.
func Parse(name, text string) (*Template, error) {
	t, err := parse(name, text)
	if err != nil {
		return nil, err
	}
	t.parsed.Option("missingkey=error")
	_, err = t.execute(sample())
	t.parsed.Option("missingkey=zero")
	if err != nil && strings.Contains(err.Error(), "map has no entry for key") {
		return nil, err
	}
	return t, nil
}

func parse(name, text string) (*Template, error) {
	parsed, err := template.New(name).Option("missingkey=zero").Funcs(template.FuncMap{
		"quote": quote,
		"short": render.ShortCommit,
		"ago":   ago,
		"join":  join,
		"first": func(n int, list values) values { return list[:min(n, len(list))] },
		"rest":  func(n int, list values) values { return list[min(n, len(list)):] },
	}).Parse(text)
	if err != nil {
		return nil, hint.Wrap(err, templateHelp)
	}
	return &Template{parsed}, nil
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

// join takes a list of the view, or a command.
func join(list any, separator string) (string, error) {
	switch list := list.(type) {
	case report.Command:
		return strings.Join(list, separator), nil
	case values:
		parts := make([]string, len(list))
		for i, part := range list {
			parts[i] = fmt.Sprint(part)
		}
		return strings.Join(parts, separator), nil
	default:
		return "", errors.New("its first argument is not a list")
	}
}

func (t *Template) execute(data fields) (string, error) {
	var out bounded
	if err := t.parsed.Execute(&out, data); err != nil {
		return "", hint.Wrap(err, templateHelp)
	}
	return strings.TrimRight(out.text.String(), "\n") + "\n", nil
}

type bounded struct{ text strings.Builder }

func (b *bounded) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > maxOutput {
		return 0, errors.New("the template produces more than 16 MiB")
	}
	return b.text.Write(p)
}
