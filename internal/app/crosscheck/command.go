package crosscheck

import (
	"path"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
)

// commandInCopy makes a command's arguments lead into the copy, and lets its
// runner go on after a failure.
func commandInCopy(check evidence.Definition, root, copyRoot string) []string {
	command := slices.Clone(check.Command)
	for i, word := range command {
		command[i] = pathsInCopy(word, root, copyRoot)
	}
	if check.Shell {
		return []string{strings.Join(withoutFailFast(strings.Split(command[0], " ")), " ")}
	}
	return withoutFailFast(command)
}

// withoutFailFast keeps a runner from stopping at its first failure. Else one
// rewritten test would hide what the change did to all that come after it.
func withoutFailFast(words []string) []string {
	const cargoFlag = "--no-fail-fast"
	var kept []string
	inPytest := false
	for i := 0; i < len(words); i++ {
		word := words[i]
		flag, _, hasValue := strings.Cut(word, "=")
		switch {
		case slices.Contains([]string{"-failfast", "--failfast", "--fail-fast", "--exitfirst", "--maxfail", "--bail"}, flag):
			if !hasValue && i+1 < len(words) && consistsOf(words[i+1], "0123456789") {
				i++ // the flag's number
			}
		case inPytest && word == "-x":
		case inPytest && strings.HasPrefix(word, "-") && consistsOf(word[1:], "xvsq"):
			kept = append(kept, strings.ReplaceAll(word, "x", ""))
		case i > 0 && words[i-1] == "cargo" && word == "test" && !slices.Contains(words, cargoFlag):
			kept = append(kept, word, cargoFlag)
		default:
			kept = append(kept, word)
		}
		inPytest = path.Base(word) == "pytest" || inPytest && !strings.ContainsAny(word, ";&|\n")
	}
	return kept
}

func consistsOf(word, letters string) bool { return word != "" && strings.Trim(word, letters) == "" }
