package report

import "strings"

// Command is a program and its arguments.
type Command []string

// Claimpin returns the command that calls claimpin with args.
func Claimpin(args ...string) Command { return append(Command{"claimpin"}, args...) }

// String quotes the command so that a POSIX shell reads the same words back.
func (c Command) String() string {
	words := make([]string, len(c))
	for i, word := range c {
		words[i] = word
		if word == "" || word[0] == '#' || strings.ContainsFunc(word, needsQuotes) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func needsQuotes(r rune) bool {
	plain := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
	return !plain && !strings.ContainsRune("-_./:=@%+,#", r)
}
