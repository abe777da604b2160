package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/jsonedit"
	"github.com/claimpin/claimpin/internal/view/agenthost"
)

// edit changes a host's settings and names what it added or removed.
type edit func(root jsonedit.Node, host agenthost.Host) (detail string, err error)

func (e *editor) editSettings(host agenthost.Host, change edit) error {
	file := layoutOf(host.Name).settings
	old, err := e.read(file)
	if err != nil {
		return err
	}
	var detail string
	doc, err := parseSettings(old, host)
	if err == nil {
		detail, err = change(doc.Root(), host)
	}
	if err != nil {
		return hint.Wrap(fmt.Errorf("%s is left alone: %w", file, err), "correct the file, then run this again")
	}
	data := doc.Bytes()
	switch {
	case detail == "":
		data = old
	case doc.Root().Empty() && doc.Standard():
		data = nil
	}
	return e.write(file, old, data, detail)
}

func parseSettings(data []byte, host agenthost.Host) (*jsonedit.Document, error) {
	doc, err := jsonedit.Parse(data)
	if err == nil && !doc.Standard() && !layoutOf(host.Name).comments {
		return nil, errors.New("it has a comment or a trailing comma, which JSON does not allow")
	}
	return doc, err
}

func (e *editor) addSettings(root jsonedit.Node, host agenthost.Host) (string, error) {
	if layoutOf(host.Name).flat {
		if err := root.Default("version", json.RawMessage("1")); err != nil {
			return "", err
		}
	}
	hooks, err := root.Object("hooks")
	if err != nil {
		return "", err
	}
	var events []string
	for _, subscription := range host.Subscriptions {
		list, err := hooks.Array(subscription.Event)
		if err != nil {
			return "", err
		}
		if len(installed(list, host)) > 0 {
			continue // perhaps with a path or time-out of the user's choice
		}
		if err := list.Append(hookEntry(host, subscription)); err != nil {
			return "", err
		}
		events = append(events, subscription.Event)
	}
	parts := listed("added hooks on", events)
	if host.Name == agenthost.Claude {
		rules, err := updateRules(root, e.allowRules)
		if err != nil {
			return "", err
		}
		parts = append(parts, rules...)
	}
	return strings.Join(parts, "; "), nil
}

func removeSettings(root jsonedit.Node, host agenthost.Host) (string, error) {
	// A command line that does more than call claimpin is the user's.
	ours := func(handler jsonedit.Node) bool {
		call, ok := parseCall(commandOf(handler), host)
		return ok && call.alone
	}
	var events []string
	hooks := root.Get("hooks")
	for _, event := range hooks.Keys() {
		nested := 0
		removed := hooks.Get(event).DeleteFunc(func(entry jsonedit.Node) bool {
			n := entry.Get("hooks").DeleteFunc(ours)
			nested += n
			return ours(entry) || n > 0 && entry.Get("hooks").Empty()
		})
		if removed+nested > 0 {
			events = append(events, event)
			prune(root, "hooks", event)
		}
	}
	if layoutOf(host.Name).flat && len(events) > 0 && slices.Equal(root.Keys(), []string{"version"}) {
		root.Delete("version")
	}
	parts := listed("removed hooks on", events)
	if host.Name == agenthost.Claude {
		parts = append(parts, removeRules(root)...)
	}
	return strings.Join(parts, "; "), nil
}

// prune deletes root[outer][inner] if it is empty, and then root[outer] likewise.
func prune(root jsonedit.Node, outer, inner string) {
	if root.Get(outer).Get(inner).Empty() {
		root.Get(outer).Delete(inner)
	}
	if root.Get(outer).Empty() {
		root.Delete(outer)
	}
}

// listed returns one phrase that names the events, or none if there are none.
func listed(lead string, events []string) []string {
	if len(events) == 0 {
		return nil
	}
	return []string{lead + " " + strings.Join(events, ", ")}
}

func hookEntry(host agenthost.Host, s agenthost.Subscription) json.RawMessage {
	command, timeout := "claimpin hook "+string(host.Name), int64(s.Timeout.Seconds())
	switch host.Name {
	case agenthost.Cursor:
		return fmt.Appendf(nil, `{"command":%q,"timeout":%d}`, command, timeout)
	case agenthost.Copilot:
		return fmt.Appendf(nil, `{"type":"command","command":%q,"timeoutSec":%d}`, command, timeout)
	case agenthost.Gemini:
		timeout = s.Timeout.Milliseconds()
		// Gemini takes a shell's 127 for a refusal, so a colleague who has not
		// installed claimpin could not send a prompt. PowerShell gives 1 itself.
		if runtime.GOOS != "windows" {
			command += softFailure
		}
	}
	matcher := ""
	if s.Matcher != "" {
		matcher = fmt.Sprintf(`"matcher":%q,`, s.Matcher)
	}
	return fmt.Appendf(nil, `{%s"hooks":[{"type":"command","command":%q,"timeout":%d}]}`, matcher, command, timeout)
}
