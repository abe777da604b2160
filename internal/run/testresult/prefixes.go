package testresult

import "strings"

// maxPrefixes bounds the tasks whose output is told apart.
const maxPrefixes = 2000

// linePrefix is what a tool that runs tasks side by side puts before each line.
type linePrefix struct {
	// task is the prefix without its last mark, and owner the package or the
	// service in it.
	task, owner string
}

// prefixes recognises the line prefixes of pnpm ("packages/web test: "),
// Turborepo ("web:test: "), Nx ("web: ") and Docker Compose ("web-1  | ").
//
// Much other text looks like that. So a prefix counts if its tool has announced
// it or, since a tail lacks the announcement, if it names a test script.
type prefixes struct{ announced map[string]bool }

func (p *prefixes) announce(task string) {
	if p.announced == nil {
		p.announced = map[string]bool{}
	}
	if len(p.announced) < maxPrefixes {
		p.announced[strings.Clone(task)] = true
	}
}

// cut returns a line's prefix and the rest, or reports that it has none.
func (p *prefixes) cut(text string) (prefix linePrefix, rest string, ok bool) {
	first, rest, _ := strings.Cut(text, " ")
	if first == "" {
		return linePrefix{}, "", false
	}
	if task, ok := strings.CutSuffix(first, ":"); ok {
		owner, script, isTurbo := strings.Cut(task, ":")
		isTurbo = isTurbo && isScriptName(script)
		if isTurbo && strings.HasPrefix(rest, "cache ") {
			p.announce(task)
		}
		return linePrefix{task, owner}, rest, p.announced[task] || isTurbo && isTestScript(script)
	}
	second, after, _ := strings.Cut(strings.TrimLeft(rest, " "), " ")
	switch {
	case second == "":
	case second == "|":
		service := strings.TrimRight(first, "0123456789")
		isNumbered := service != first && (strings.HasSuffix(service, "-") || strings.HasSuffix(service, "_"))
		return linePrefix{first, first}, after, isNumbered || p.announced[first]
	case strings.HasSuffix(second, ":") && rest[0] != ' ':
		task := text[:len(first)+len(second)]
		isPath := strings.Contains(first, "/") && isScriptName(second)
		return linePrefix{task, first}, after, p.announced[task] || isPath && isTestScript(second)
	case strings.HasSuffix(second, "$") && rest[0] != ' ' && isScriptName(second):
		task := text[:len(first)+len(second)]
		p.announce(task)
		return linePrefix{task, first}, "$ " + after, true
	case first == ">" && second == "nx" && strings.HasPrefix(after, "run "):
		project, _, _ := strings.Cut(after[len("run "):], ":")
		p.announce(project)
	case first == "Attaching" && second == "to":
		for container := range strings.SplitSeq(after, ", ") {
			p.announce(container)
		}
	}
	return linePrefix{}, "", false
}

// isScriptName keeps out times and places, as in "12:30:" and "a_test.go:12:".
func isScriptName(text string) bool { return text != "" && text[0] >= 'a' && text[0] <= 'z' }
