package detect

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
)

// Config returns the text of a claimpin.toml for the project.
func (p Project) Config() []byte {
	var b bytes.Buffer
	b.WriteString(`# claimpin runs these checks, and says later whether their results still hold.

# An edit to any other file makes a result stale. If tests read one of these, take it out.
exclude = ["docs/**", "**/*.md"]
`)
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

func (p Project) writeCheck(b *bytes.Buffer, check Check) {
	fmt.Fprintf(b, "\n# Found through %s. Run it with: claimpin run %s\n", quote(check.Source), check.Name)
	fmt.Fprintf(b, "[checks.%s]\ncommand  = %s", check.Name, quote(check.Command))
	if p.alternative != "" && check.Dir == "." {
		fmt.Fprintf(b, "  # or %s", quote(p.alternative))
	}
	b.WriteByte('\n')
	if check.Dir != "." {
		fmt.Fprintf(b, "dir      = %s\n", quote(check.Dir))
	}
	if len(p.exclude) > 0 {
		fmt.Fprintf(b, "exclude  = %s  # written by tests, and not ignored by git\n", list(p.exclude...))
	}
	if check.lockfile != "" {
		fmt.Fprintf(b, "artifacts = %s  # the first run writes it; once it is committed, delete this line\n", list(check.lockfile))
	}
	if check.Required {
		b.WriteString("required = true\n")
	} else {
		b.WriteString("# required = true  # once there are tests\n")
	}
}

func list(items ...string) string {
	quoted := make([]string, len(items))
	for n, item := range items {
		quoted[n] = quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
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
