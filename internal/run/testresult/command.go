package testresult

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Bounds on a script that is parsed. The parser recurses at each bracket.
const (
	maxScriptSize     = 64 << 10
	maxScriptBrackets = 1000
	maxEchoSize       = 4 << 10
	maxEchoes         = 200
	maxShellNesting   = 3
)

// commandLine is what is known of the command whose output is read. A runner's
// flags can say what its output cannot, such as that it only listed its tests.
type commandLine struct {
	// steps are the words of each simple command.
	steps  [][]string
	echoes int
	// filtered is set where output is piped into a program that cuts it.
	filtered bool
	// These two spare their readers a search of the steps at every line.
	startsRSpec, startsGradle bool
}

// add adds one script, or a program with its arguments.
func (c *commandLine) add(command []string) {
	if len(command) == 1 {
		c.addScript(command[0], 0)
	} else {
		c.addWords(command, 0)
	}
}

// addWords adds a program with its arguments, or the script that it hands to a shell.
func (c *commandLine) addWords(words []string, nesting int) {
	for i := 1; i < len(words)-1 && nesting < maxShellNesting; i++ {
		isScriptFlag := words[i] == "/c" || strings.HasPrefix(words[i], "-") && strings.HasSuffix(words[i], "c") && len(words[i]) <= 4
		if isScriptFlag && slices.ContainsFunc(words[:i], isShell) {
			c.addScript(words[i+1], nesting+1)
			return
		}
	}
	if len(words) == 0 {
		return
	}
	c.steps = append(c.steps, words)
	for _, word := range words {
		c.startsRSpec = c.startsRSpec || programName(word) == "rspec"
		c.startsGradle = c.startsGradle || strings.HasPrefix(programName(word), "gradle")
	}
}

// addEcho adds the command that npm, Yarn, make or `set -x` prints before it
// runs it, if the line is one.
func (c *commandLine) addEcho(text string) {
	if len(text) < 3 || len(text) > maxEchoSize || c.echoes >= maxEchoes {
		return
	}
	marked := text[1] == ' ' && strings.IndexByte(">$+", text[0]) >= 0
	if marked {
		text = text[2:]
	}
	if marked || strings.HasPrefix(text, "go test ") && strings.Contains(text, " -v") {
		filtered := c.filtered // too much other text looks like an echo to trust its pipes
		c.addScript(text, 0)
		c.filtered = filtered
		c.echoes++
	}
}

func isFilter(program string) bool {
	return slices.Contains([]string{"tail", "head", "grep", "egrep", "rg", "sed", "awk"}, program)
}

func isShell(word string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh", "cmd"}, programName(word))
}

func programName(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

func (c *commandLine) addScript(script string, nesting int) {
	for _, stage := range strings.Split(script, "|")[1:] {
		program, _, _ := strings.Cut(strings.TrimLeft(stage, "& \t\n"), " ")
		c.filtered = c.filtered || isFilter(program)
	}
	if len(script) > maxScriptSize || strings.Count(script, "(")+strings.Count(script, "{") > maxScriptBrackets {
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		var words []string
		for _, word := range call.Args {
			words = append(words, literal(word.Parts))
		}
		c.addWords(words, nesting)
		return false // a command inside $(…) does not print to the console
	})
}

// literal returns a word without its quotes and expansions.
func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts))
		}
	}
	return text.String()
}

// arguments are the words after a program's name.
type arguments []string

// calls returns the arguments of each step that starts the program, directly or
// through a wrapper such as npx. Of the subcommands, if any, one must follow.
func (c *commandLine) calls(program string, subcommands ...string) []arguments {
	var calls []arguments
	for _, words := range c.steps {
		at := slices.IndexFunc(words, func(word string) bool { return programName(word) == program })
		if at >= 0 && (len(subcommands) == 0 || arguments(words[at+1:]).has(subcommands...)) {
			calls = append(calls, words[at+1:])
		}
	}
	return calls
}

// mentions reports whether any step has one of the flags.
func (c *commandLine) mentions(flags ...string) bool {
	return slices.ContainsFunc(c.steps, func(words []string) bool { return arguments(words).has(flags...) })
}

// has reports whether one of the flags is given, and not set to false.
func (a arguments) has(flags ...string) bool {
	return slices.ContainsFunc(a, func(word string) bool {
		name, value, _ := strings.Cut(word, "=")
		return slices.Contains(flags, name) && value != "false"
	})
}

// value returns what follows the flag, after "=" or as the next word.
func (a arguments) value(flag string) string {
	for i, word := range slices.Backward(a) {
		if value, ok := strings.CutPrefix(word, flag+"="); ok {
			return value
		}
		if word == flag && i+1 < len(a) {
			return a[i+1]
		}
	}
	return ""
}

// allHave reports whether there are calls, and each has one of the flags.
func allHave(calls []arguments, flags ...string) bool {
	return len(calls) > 0 && !slices.ContainsFunc(calls, func(a arguments) bool { return !a.has(flags...) })
}
