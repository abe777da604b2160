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

// denyRules keep Claude Code's file tools off the store, the exports and the
// key. A rule that starts with // matches anywhere, which covers linked
// worktrees and every system's config directory. The fallback store is left
// out: it is where claimpin itself writes inside a sandbox built from these rules.
var denyRules = []string{
	"Edit(/.git/claimpin/**)",
	"Edit(//**/.git/claimpin/**)",
	"Edit(/.claimpin/*.jsonl)",
	"Edit(~/.config/claimpin/**)",
	"Edit(//**/claimpin/machine.key)",
	"Read(//**/claimpin/machine.key)",
}

// edit changes a host's settings and names what it added or removed.
type edit func(root jsonedit.Node, host agenthost.Host) (detail string, err error)

func (p *Project) editSettings(host agenthost.Host, change edit) error {
	file := layoutOf(host.Name).settings
	old, err := p.read(file)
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
	return p.write(file, old, data, detail)
}

func parseSettings(data []byte, host agenthost.Host) (*jsonedit.Document, error) {
	doc, err := jsonedit.Parse(data)
	if err == nil && !doc.Standard() && !layoutOf(host.Name).comments {
		return nil, errors.New("it has a comment or a trailing comma, which JSON does not allow")
	}
	return doc, err
}

func addSettings(root jsonedit.Node, host agenthost.Host) (string, error) {
	if host.Name == agenthost.Cursor {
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
	rules := 0
	if host.Name == agenthost.Claude {
		if rules, err = addDenyRules(root); err != nil {
			return "", err
		}
	}
	return summary("added", events, rules), nil
}

func addDenyRules(root jsonedit.Node) (added int, err error) {
	permissions, err := root.Object("permissions")
	if err != nil {
		return 0, err
	}
	deny, err := permissions.Array("deny")
	if err != nil {
		return 0, err
	}
	for _, rule := range denyRules {
		if slices.ContainsFunc(deny.Elements(), func(n jsonedit.Node) bool { return n.Text() == rule }) {
			continue
		}
		if err := deny.Append(fmt.Appendf(nil, "%q", rule)); err != nil {
			return 0, err
		}
		added++
	}
	return added, nil
}

func removeSettings(root jsonedit.Node, host agenthost.Host) (string, error) {
	// A command line that does more than call claimpin is the user's.
	ours := func(handler jsonedit.Node) bool {
		call, ok := parseCall(handler.Get("command").Text(), host)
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
	rules := root.Get("permissions").Get("deny").DeleteFunc(func(n jsonedit.Node) bool {
		return slices.Contains(denyRules, n.Text())
	})
	if rules > 0 {
		prune(root, "permissions", "deny")
	}
	if host.Name == agenthost.Cursor && len(events) > 0 && slices.Equal(root.Keys(), []string{"version"}) {
		root.Delete("version")
	}
	return summary("removed", events, rules), nil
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

func summary(verb string, events []string, rules int) string {
	var parts []string
	if len(events) > 0 {
		parts = append(parts, "hooks on "+strings.Join(events, ", "))
	}
	if rules > 0 {
		parts = append(parts, fmt.Sprintf("deny rules for the store and the key (%d)", rules))
	}
	if len(parts) == 0 {
		return ""
	}
	return verb + " " + strings.Join(parts, "; ")
}

func hookEntry(host agenthost.Host, s agenthost.Subscription) json.RawMessage {
	command, timeout := "claimpin hook "+string(host.Name), int64(s.Timeout.Seconds())
	if host.Name == agenthost.Cursor {
		return fmt.Appendf(nil, `{"command":%q,"timeout":%d}`, command, timeout)
	}
	if host.Name == agenthost.Gemini {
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
