package setup

import (
	"bytes"
	_ "embed" // for the instructions
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/view/agenthost"
)

//go:embed instructions.md
var embedded string

// instructions has plain line ends even where git converted the source's.
func instructions() string { return strings.ReplaceAll(embedded, "\r\n", "\n") }

const (
	// ownerMark is in a skill for as long as init may rewrite it.
	ownerMark = "<!-- Written by claimpin init. Delete this line to keep your own edits. -->"
	// A block in a shared file starts with the hosts that it is there for,
	// since two hosts may read one file.
	blockStart = "<!-- claimpin init keeps this section for: "
	blockEnd   = "<!-- end of claimpin's section -->"
)

func (e *editor) addInstructions(host agenthost.Host) error {
	where := layoutOf(host.Name)
	if where.skill == "" {
		return e.editBlock(e.sharedFiles(host)[0], "added instructions", func(hosts []string) []string {
			return list.SortedSet(append(hosts, string(host.Name)))
		})
	}
	skill := "---\n" + where.frontMatter + "---\n" + ownerMark + "\n\n# claimpin\n\n" + instructions()
	return e.editSkill(where.skill, []byte(skill), "instructions for the agent")
}

func (e *editor) removeInstructions(host agenthost.Host) error {
	if skill := layoutOf(host.Name).skill; skill != "" {
		return e.editSkill(skill, nil, "")
	}
	var failures []error
	for _, file := range e.sharedFiles(host) {
		failures = append(failures, e.editBlock(file, "removed instructions", func(hosts []string) []string {
			return slices.DeleteFunc(hosts, func(name string) bool { return name == string(host.Name) })
		}))
	}
	return errors.Join(failures...)
}

func (e *editor) editSkill(file string, data []byte, detail string) error {
	old, err := e.read(file)
	switch {
	case err != nil:
		return err
	case old != nil && !bytes.Contains(old, []byte(ownerMark)):
		data, detail = old, "it is your own version"
	case old != nil && bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), data):
		data, detail = old, ""
	}
	return e.write(file, old, data, detail)
}

// sharedFiles returns the files that may hold the host's instructions, with
// the one that it reads first.
func (e *editor) sharedFiles(host agenthost.Host) []string {
	if host.Name == agenthost.Codex {
		if override, _ := e.read("AGENTS.override.md"); len(override) > 0 {
			return []string{"AGENTS.override.md", "AGENTS.md"}
		}
		return []string{"AGENTS.md"}
	}
	const standard = "GEMINI.md"
	data, _ := e.read(layoutOf(host.Name).settings) // editSettings reports its faults
	doc, err := parseSettings(data, host)
	if err != nil {
		return []string{standard}
	}
	var names []string
	setting := doc.Root().Get("context").Get("fileName")
	for _, name := range append(setting.Elements(), setting) {
		if filepath.IsLocal(name.Text()) && strings.HasSuffix(name.Text(), ".md") {
			names = append(names, name.Text())
		}
	}
	if len(names) == 0 || slices.Contains(names, standard) {
		return []string{standard}
	}
	return []string{names[0], standard}
}

// editBlock changes the hosts that a shared file's block is there for. A block
// for no host is removed.
func (e *editor) editBlock(file, detail string, change func(hosts []string) []string) error {
	old, err := e.read(file)
	if err != nil {
		return err
	}
	text, err := withBlock(string(old), change)
	switch {
	case err != nil:
		return fmt.Errorf("%s is left alone: %w", file, err)
	case text == string(old):
		return e.write(file, old, old, "")
	case text == "":
		return e.write(file, old, nil, detail)
	}
	return e.write(file, old, []byte(text), detail)
}

func withBlock(text string, change func(hosts []string) []string) (string, error) {
	if strings.Contains(text, "\x00") {
		return "", hint.Wrap(errors.New("it is UTF-16 or binary"), "save it as UTF-8, then run this again")
	}
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	before, rest, found := strings.Cut(text, blockStart)
	body, after, closed := strings.Cut(rest, blockEnd)
	if found && (!closed || strings.Contains(body, blockStart)) {
		return "", hint.Wrap(errors.New("claimpin's section has lost its last line"), "end the section with "+blockEnd)
	}
	names, _, _ := strings.Cut(body, "-->")
	hosts := change(strings.Fields(names))
	if len(hosts) == 0 {
		after = strings.TrimPrefix(after, newline)
		if found && after == "" {
			before = strings.TrimSuffix(before, newline)
		}
		return before + after, nil
	}
	if !found {
		after = newline
		if before != "" {
			before += newline
		}
	}
	block := blockStart + strings.Join(hosts, " ") + " -->\n## claimpin\n\n" + instructions() + blockEnd
	return before + strings.ReplaceAll(block, "\n", newline) + after, nil
}
