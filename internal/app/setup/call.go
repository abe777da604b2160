package setup

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/jsonedit"
	"github.com/claimpin/claimpin/internal/view/agenthost"
)

// softFailure turns any failure into the status that blocks nothing.
const softFailure = " || exit 1"

// call is a command line that runs claimpin's hook.
type call struct {
	// program is the word that names claimpin, without quotes.
	program string
	// alone says that the line does nothing else.
	alone bool
	// group and handler are its position among the event's entries.
	group, handler int
}

// installed returns the calls of claimpin among one event's entries.
func installed(list jsonedit.Node, host agenthost.Host) []call {
	var calls []call
	for group, entry := range list.Elements() {
		for at, handler := range append(entry.Get("hooks").Elements(), entry) {
			if found, ok := parseCall(commandOf(handler), host); ok {
				found.group, found.handler = group, at
				calls = append(calls, found)
			}
		}
	}
	return calls
}

// commandOf also knows Copilot's key for a command that is for one shell.
func commandOf(handler jsonedit.Node) string {
	return cmp.Or(handler.Get("command").Text(), handler.Get("bash").Text())
}

func parseCall(command string, host agenthost.Host) (call, bool) {
	command = strings.TrimSuffix(strings.TrimSpace(command), softFailure)
	words := splitWords(command)
	for at, word := range words {
		program := strings.TrimSuffix(path.Base(strings.ReplaceAll(word, `\`, "/")), ".exe")
		verb := at + slices.Index(words[at:], "hook")
		if program == "claimpin" && verb > at && slices.Contains(words[verb:], string(host.Name)) {
			return call{program: word, alone: at == 0 && !strings.ContainsAny(command, ";&|\n")}, true
		}
	}
	return call{}, false
}

// splitWords splits at spaces and operators outside quotes, and drops the quotes.
func splitWords(command string) []string {
	var words []string
	var word strings.Builder
	var quote rune
	for _, r := range command + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 || !strings.ContainsRune(" \t\n;&|", r):
			word.WriteRune(r)
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	return words
}
