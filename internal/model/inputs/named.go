package inputs

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

const (
	// maxNesting bounds how often a quoted word is read as a script of its own.
	maxNesting = 3
	// maxDirs bounds the directories that a script's cd commands may add.
	maxDirs = 16
	// maxEnteredEndings bounds those that one cd to an absolute path adds.
	maxEnteredEndings = 4
	// maxWord is the longest word that is taken for a path.
	maxWord = 1024
)

// namedPaths returns, as patterns from the root, every word of a command that
// could name a file which it reads. Most name nothing, which costs nothing.
//
// It does not parse the shell's grammar: a word too many only adds an input,
// and this must work on the scripts of any shell.
func namedPaths(d evidence.Definition) []string {
	n := namer{dirs: []string{path.Clean(d.Dir)}}
	if d.Shell && len(d.Command) > 0 {
		n.script(d.Command[0], 0)
	} else {
		n.command(d.Command, 0)
	}
	return list.SortedSet(n.patterns)
}

type namer struct {
	// dirs are those from which a word may be meant.
	dirs     []string
	patterns []string
}

func (n *namer) script(script string, nesting int) {
	for _, words := range splitCommands(script) {
		n.command(words, nesting)
	}
}

func (n *namer) command(words []string, nesting int) {
	if len(words) == 0 || slices.Contains([]string{"mkdir", "rm", "rmdir"}, words[0]) {
		return
	}
	for i, word := range words {
		if i > 0 && isNotRead(words[i-1]) {
			continue
		}
		n.word(word, nesting)
		if option, value, ok := strings.Cut(word, "="); ok && !isNotRead(option) {
			n.word(value, nesting)
		}
		if i > 0 && slices.Contains([]string{"cd", "pushd", "-C"}, words[i-1]) && len(n.dirs) < maxDirs {
			n.enter(word)
		}
	}
}

func (n *namer) enter(dir string) {
	if hasUnknownStart(dir) {
		n.dirs = append(n.dirs, list.First(endings(dir), maxEnteredEndings)...)
		return
	}
	n.dirs = append(n.dirs, path.Join(n.dirs[len(n.dirs)-1], dir), path.Join(n.dirs[0], dir))
}

// isNotRead reports whether what follows a word is written or left out, not read.
func isNotRead(word string) bool {
	return slices.Contains([]string{">", "--output", "--outDir", "--out-dir", "--ignore", "--exclude"}, word)
}

func (n *namer) word(word string, nesting int) {
	if nesting < maxNesting && strings.ContainsAny(word, " \t\n;|&(") { // as after sh -c
		n.script(word, nesting+1)
	}
	if len(word) > maxWord {
		return
	}
	word, _, _ = strings.Cut(word, "::") // pytest's FILE::TEST
	word = strings.ReplaceAll(strings.TrimPrefix(word, "$PWD/"), `\`, "/")
	n.path(word)
	for _, file := range filesWithin(word) {
		n.path(file)
	}
}

// filesWithin returns the file names that are only a piece of a word, as in
// a.md,b.md and spec.rb:12 and @args.txt and -fci.mk. Such a name has a dot.
func filesWithin(word string) []string {
	if strings.HasPrefix(word, "--") || strings.Contains(word, "://") {
		return nil
	}
	if len(word) > len("-f") && word[0] == '-' {
		word = word[len("-f"):]
	}
	pieces := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(",:@", r) })
	return list.Filter(pieces, func(piece string) bool { return strings.Contains(path.Base(piece), ".") })
}

func (n *namer) path(word string) {
	if !hasUnknownStart(word) {
		n.add(word, n.dirs)
		return
	}
	for _, ending := range endings(word) {
		// The ends of /tmp and /usr/bin are common names of a project's directories too.
		isBareWord := word[0] == '/' && !strings.ContainsAny(ending, "./") && ending == strings.ToLower(ending)
		if !isBareWord {
			n.add(ending, append([]string{"."}, n.dirs...))
		}
	}
}

// hasUnknownStart reports whether a path is absolute, or starts with a variable.
// It may then lead into the work tree.
func hasUnknownStart(word string) bool {
	first, _, hasSlash := strings.Cut(word, "/")
	hasDrive := len(first) == len("C:") && first[1] == ':'
	return hasSlash && (first == "" || hasDrive || strings.ContainsAny(first[:1], "$%~"))
}

// endings returns all that follows each slash of a path, the shortest first.
func endings(word string) []string {
	var found []string
	for at := len(word) - 2; at >= 0; at-- {
		if word[at] == '/' {
			found = append(found, word[at+1:])
		}
	}
	return found
}

// add notes a relative path as it is meant from each of the directories.
func (n *namer) add(word string, dirs []string) {
	// A word of wildcards alone is more often an argument of another kind.
	if strings.Trim(word, "*?./") == "" || word[0] == '-' {
		return
	}
	for _, dir := range dirs {
		name := path.Join(dir, word)
		if !fs.ValidPath(name) || name == "." {
			continue
		}
		// A glob also matches the name as it is written.
		if _, err := pathglob.Compile([]string{name}); err != nil {
			name = pathglob.Escape(name)
		}
		n.patterns = append(n.patterns, name)
	}
}

// splitCommands returns the words of each simple command, without quotes and
// comments. A redirection of output is the word ">".
func splitCommands(script string) [][]string {
	var commands [][]string
	var words []string
	var word []byte
	endWord := func() {
		if len(word) > 0 {
			words, word = append(words, string(word)), nil
		}
	}
	var quote byte
	for i := 0; i < len(script); i++ {
		switch c := script[i]; {
		case c == '\\' && quote != '\'' && i+1 < len(script) && strings.IndexByte(" \"'\n", script[i+1]) >= 0:
			i++
			if script[i] != '\n' {
				word = append(word, script[i])
			}
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word = append(word, c)
		case c == '"' || c == '\'':
			quote = c
		case c == '#' && len(word) == 0:
			for i+1 < len(script) && script[i+1] != '\n' {
				i++
			}
		case c == '>':
			endWord()
			words = append(words, ">")
		case strings.IndexByte(" \t\r<", c) >= 0:
			endWord()
		case strings.IndexByte("\n;|&()`", c) >= 0:
			endWord()
			commands, words = append(commands, words), nil
		default:
			word = append(word, c)
		}
	}
	endWord()
	return append(commands, words)
}
