package detect

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/claimpin/claimpin/internal/base/list"
)

// lineWidth is where a list of patterns is wrapped.
const lineWidth = 110

// Config returns the text of a claimpin.toml for the project.
func (p Project) Config() []byte {
	var b bytes.Buffer
	b.WriteString("# claimpin runs these checks, and says later whether their results still hold.\n\n")
	p.writeExcluded(&b)
	for _, check := range p.Checks {
		p.writeCheck(&b, check)
	}
	if len(p.Checks) == 0 {
		b.WriteString(`
# No test command was found. Put yours here:
# [checks.unit]
# command  = "make test"
# required = true
`)
	}
	if len(p.omitted) > 0 {
		b.WriteString("\n# Also found:\n")
		for _, check := range p.omitted {
			fmt.Fprintf(&b, "#   %s in %s\n", quote(check.Command), quote(check.Dir))
		}
	}
	b.WriteString(`
# [gate]
# require = ["SPEC.md"]  # in CI, a new or edited requirement here needs a verified claim

# [hooks]
# stop = "warn"          # by default, an agent is sent back once for what is not verified
`)
	return b.Bytes()
}

func (p Project) writeExcluded(b *bytes.Buffer) {
	if len(p.Excluded.Patterns()) == 0 {
		b.WriteString("# An edit to any file makes a result stale. List here what no check reads.\nexclude = []\n")
		return
	}
	b.WriteString("# An edit to any other file makes a result stale. If a check comes to read one of these, take it out.\nexclude = [\n")
	for _, group := range []struct {
		title    string
		patterns []string
	}{{"settings of CI, editors and agents", p.Excluded.Settings}, {"licences", p.Excluded.Licences}, {"prose", p.Excluded.Prose}} {
		if len(group.patterns) > 0 {
			fmt.Fprintf(b, "  # %s\n%s", group.title, wrapped(group.patterns))
		}
	}
	b.WriteString("]\n")
}

func (p Project) writeCheck(b *bytes.Buffer, check Check) {
	key := func(name, value, comment string) {
		fmt.Fprintf(b, "%-8s = %s", name, value)
		if comment != "" {
			b.WriteString("  # " + comment)
		}
		b.WriteByte('\n')
	}
	fmt.Fprintf(b, "\n# Found through %s. Run it with: claimpin run %s\n[checks.%[2]s]\n", quote(check.Source), check.Name)
	if p.alternative != "" && check.Dir == "." && check.purpose == "" {
		key("command", quote(check.Command), "or "+quote(p.alternative))
	} else {
		key("command", quote(check.Command), "")
	}
	if check.Dir != "." {
		key("dir", quote(check.Dir), "")
	}
	if check.report != "" {
		key("report", quote(check.report), "")
	}
	if len(check.tools) > 0 {
		key("tools", array(check.tools), "")
	}
	extra := slices.Concat(check.envFiles, check.installed)
	if check.readsProse && len(p.Excluded.Patterns()) > 0 {
		key("extra_inputs", "[\n"+wrapped(extra)+"  # this command may read what is excluded above\n"+wrapped(p.Excluded.Patterns())+"]", "")
	} else if len(extra) > 0 {
		key("extra_inputs", array(extra), "")
	}
	if len(p.outputs) > 0 {
		key("exclude", array(p.outputs), "written by checks, and not ignored by git")
	}
	if check.lockfile != "" {
		key("artifacts", array([]string{check.lockfile}), "the first run writes it; once it is committed, delete this line")
	}
	switch {
	case check.Required:
		key("required", "true", "")
	case check.purpose == "":
		b.WriteString("# required = true  # once there are tests\n")
	default:
		b.WriteString("# required = true  # if every change must pass it\n")
	}
}

// envFiles returns the patterns for the files from which tests in dir may load variables.
func (t *Tree) envFiles(dir string) []string {
	var patterns []string
	for _, dir := range list.Distinct([]string{".", dir}) {
		pattern := path.Join(dir, ".env*")
		if t.has(dir, ".env/pyvenv.cfg") { // a virtual environment, which runs write to
			pattern = path.Join(dir, ".env.*")
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

func array(items []string) string {
	quoted := make([]string, len(items))
	for n, item := range items {
		quoted[n] = quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// wrapped writes the items of an array on indented lines.
func wrapped(items []string) string {
	text, line := "", ""
	for _, item := range items {
		if line != "" && len(line)+len(item) > lineWidth {
			text, line = text+" "+line+"\n", ""
		}
		line += " " + quote(item) + ","
	}
	if line == "" {
		return text
	}
	return text + " " + line + "\n"
}

// quote writes a TOML string, whose escapes are fewer than Go's.
func quote(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
