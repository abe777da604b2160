package split

import (
	"path"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/shellquote"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// Placeholder stands in a split check's command for the packages to run.
const Placeholder = "{packages}"

// allPackages is the argument that selects every package.
func (t Tool) allPackages() string {
	switch t {
	case NPM:
		return "--workspaces"
	case PNPM:
		return "--recursive"
	case Cargo:
		return "--workspace"
	default:
		return "./..."
	}
}

// Arguments returns the words that select the wanted parts on the tool's command
// line, and the parts that those words do select, which may be more.
func (g *Graph) Arguments(wanted []Part) (words []string, selected []Part) {
	selected = g.withCompanions(wanted)
	length := 0
	for _, part := range selected {
		word := part.argument
		if part.mayBeEmpty {
			word += "/..."
		}
		words = append(words, word)
		length += len(word) + len(" ''")
	}
	if length > maxArgumentBytes() {
		return g.everyPackage, g.Parts
	}
	return words, selected
}

// withCompanions adds what a Go package needs if build constraints may leave it
// without files. The go command refuses such a package by name, but passes over
// it in a pattern, as long as some package remains. That pattern also selects
// the packages below it.
func (g *Graph) withCompanions(wanted []Part) []Part {
	chosen := map[string]bool{}
	for _, part := range wanted {
		chosen[part.Name] = true
		if !part.mayBeEmpty {
			continue
		}
		for _, other := range g.Parts {
			if pathglob.Within(other.Name, part.Name) {
				chosen[other.Name] = true
			}
		}
	}
	alwaysBuilt := func(part Part) bool { return !part.mayBeEmpty }
	isChosen := func(part Part) bool { return chosen[part.Name] }
	if len(wanted) > 0 && !slices.ContainsFunc(list.Filter(g.Parts, isChosen), alwaysBuilt) {
		if companion := slices.IndexFunc(g.Parts, alwaysBuilt); companion >= 0 {
			chosen[g.Parts[companion].Name] = true
		}
	}
	return list.Filter(g.Parts, isChosen)
}

// maxArgumentBytes leaves room for the rest of a command line.
func maxArgumentBytes() int {
	if runtime.GOOS == "windows" {
		return 7000 // cmd.exe allows 8,191 characters
	}
	return 100_000 // Linux allows 128 KiB in one argument, such as a script
}

// Expand replaces the placeholder in a command with words. The command is a
// program and its arguments or, with shell, one script.
func Expand(command []string, shell bool, words []string) []string {
	var expanded []string
	for _, argument := range command {
		if argument == Placeholder && !shell {
			expanded = append(expanded, words...)
			continue
		}
		// Inside an argument the words are for a shell, as in ["sh", "-c", "go test {packages}"].
		expanded = append(expanded, strings.ReplaceAll(argument, Placeholder, shellquote.Join(words)))
	}
	return expanded
}

// commandWords cuts the check's command at spaces, quotes, operators, commas and equals signs.
func (b *builder) commandWords() []string {
	return strings.FieldsFunc(strings.Join(b.request.Command, " "), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`"'=,;&|<>()`, r)
	})
}

// commandValues returns the words of the command that follow one of the options.
func (b *builder) commandValues(options ...string) []string {
	var values []string
	words := b.commandWords()
	for i := 1; i < len(words); i++ {
		if slices.Contains(options, words[i-1]) {
			values = append(values, words[i])
		}
	}
	return values
}

// commandPaths returns, from the root, the paths that the command names. A bare
// word counts only as a file: `go test` does not name the directory test.
func (b *builder) commandPaths() []string {
	var entered []string
	for _, dir := range b.commandValues("cd", "pushd", "-C", "--prefix", "--dir") {
		entered = append(entered, b.root.spell(path.Join(b.request.Dir, dir)))
	}
	paths := slices.Clone(entered)
	for _, word := range b.commandWords() {
		for _, dir := range append([]string{b.request.Dir}, entered...) {
			named := b.root.spell(path.Join(dir, strings.TrimPrefix(word, "$PWD/")))
			d, rest := b.root.nearest(named)
			if d.has(rest) || strings.Contains(word, "/") {
				paths = append(paths, named)
			}
		}
	}
	return paths
}
