package detect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/model/config"
)

// Splitting is the way to run a check package by package.
type Splitting struct {
	Tool evidence.Split
	// Command has {packages} in it.
	Command string
}

// WithSplit returns the text of a config in which the check that has the found
// command is split, and that check's name. The name is empty if there is no
// such check, or if its command is not written on one plain line.
func WithSplit(text string, found Check) (edited, name string) {
	parsed, err := config.Parse(config.FileName, []byte(text))
	if err != nil {
		return text, ""
	}
	lines := strings.SplitAfter(text, "\n")
	for i, line := range lines {
		key, value, _ := strings.Cut(line, "=")
		for _, command := range []string{found.Command, cmp.Or(found.earlierCommand, found.Command)} {
			rest, isCommand := strings.CutPrefix(strings.TrimLeft(value, " \t"), quote(command))
			if !isCommand || strings.TrimSpace(key) != "command" {
				continue
			}
			end := rest[len(strings.TrimRight(rest, "\r\n")):]
			if end == "" {
				rest, end = rest+"\n", "\n"
			}
			replaced := fmt.Sprintf("%s= %s%ssplit    = %s%s", key, quote(found.Splitting.Command), rest, quote(string(found.Splitting.Tool)), end)
			edited = strings.Join(slices.Concat(lines[:i], []string{replaced}, lines[i+1:]), "")
			if name := newlySplit(parsed, edited, found.Dir); name != "" {
				return edited, name
			}
		}
	}
	return text, ""
}

// newlySplit names the check in dir that is split in the edited text, and was not before.
func newlySplit(before *config.Config, edited, dir string) string {
	after, err := config.Parse(config.FileName, []byte(edited))
	if err != nil {
		return ""
	}
	for name, check := range after.Checks {
		if check.Dir == dir && check.Split != before.Checks[name].Split {
			return name
		}
	}
	return ""
}
