package setup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/jsonedit"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/config"
)

// Only Claude Code gets permission rules. Those of Codex and Gemini CLI match
// the start of a command, so one for `claimpin run unit` would also allow
// `claimpin run unit -- ANYTHING`.

// denyRules keep Claude Code's file tools from changing the store, the exports
// and the key. A rule that starts with // matches anywhere, which covers linked
// worktrees and every system's config directory. The fallback store is left
// out: it is where claimpin itself writes inside a sandbox built from these rules.
var denyRules = []string{
	"Edit(/.git/claimpin/**)",
	"Edit(//**/.git/claimpin/**)",
	"Edit(/.claimpin/*.jsonl)",
	"Edit(~/.config/claimpin/**)",
	"Edit(//**/claimpin/machine.key)",
}

// keyHidingRule was written by the first release. A sandbox that is built from
// it can hide the key from claimpin itself.
const keyHidingRule = "Read(//**/claimpin/machine.key)"

// allowedCommands take no command from their arguments.
var allowedCommands = []string{"verify", "status", "resume", "run --stale", "done"}

// Allowance is the allow rules for Claude Code.
type Allowance struct {
	Rules []string `json:"rules"`
	// Added says that they are in the settings; otherwise they are only proposed.
	Added bool `json:"added"`
	// Grants says, a sentence each, what they let an agent do.
	Grants []string `json:"grants"`
}

var grants = []string{
	"They let Claude Code run exactly these commands without asking.",
	"Those run the checks in " + config.FileName + ", and rerun any that this machine has run in the task.",
	"An agent that may edit the checks or the tests decides what they do.",
	"To let it claim as well, add Bash(claimpin claim *) yourself. Never allow claimpin run *, which runs anything.",
}

// allowRules have no wildcard, so none matches `claimpin run NAME -- COMMAND`.
func allowRules(checks []string) []string {
	commands := slices.Clone(allowedCommands)
	for _, name := range slices.Sorted(slices.Values(checks)) {
		commands = append(commands, "run "+name)
	}
	rules := make([]string, len(commands))
	for n, command := range commands {
		rules[n] = "Bash(claimpin " + command + ")"
	}
	return rules
}

// isAllowRule also knows the rule for a check that has left the config since.
func isAllowRule(rule string) bool {
	command, ok := strings.CutPrefix(strings.TrimSuffix(rule, ")"), "Bash(claimpin ")
	check, runs := strings.CutPrefix(command, "run ")
	return ok && (slices.Contains(allowedCommands, command) || runs && !strings.ContainsAny(check, " *"))
}

// updateRules adds the deny rules and the given allow rules, and returns a
// phrase for each change.
func updateRules(root jsonedit.Node, allow []string) (changes []string, err error) {
	added, err := addRules(root, "deny", denyRules)
	if err != nil {
		return nil, err
	}
	if added > 0 {
		changes = append(changes, fmt.Sprintf("deny rules for the store and the key (%d)", added))
	}
	if deleteRules(root, "deny", func(rule string) bool { return rule == keyHidingRule }) > 0 {
		changes = append(changes, "removed "+keyHidingRule+", which can hide the key from claimpin in a sandbox")
	}
	if len(allow) == 0 {
		return changes, nil
	}
	added, err = addRules(root, "allow", allow)
	if added > 0 {
		changes = append(changes, "added "+plain.Count(added, "allow rule"))
	}
	return changes, err
}

// removeRules takes out all that init may have added, and returns a phrase for each list.
func removeRules(root jsonedit.Node) (changes []string) {
	if n := deleteRules(root, "deny", func(rule string) bool { return rule == keyHidingRule || slices.Contains(denyRules, rule) }); n > 0 {
		changes = append(changes, "removed "+plain.Count(n, "deny rule"))
	}
	if n := deleteRules(root, "allow", isAllowRule); n > 0 {
		changes = append(changes, "removed "+plain.Count(n, "allow rule"))
	}
	return changes
}

func addRules(root jsonedit.Node, kind string, rules []string) (added int, err error) {
	permissions, err := root.Object("permissions")
	if err != nil {
		return 0, err
	}
	list, err := permissions.Array(kind)
	if err != nil {
		return 0, err
	}
	for _, rule := range rules {
		if slices.Contains(list.Texts(), rule) {
			continue
		}
		if err := list.Append(fmt.Appendf(nil, "%q", rule)); err != nil {
			return 0, err
		}
		added++
	}
	return added, nil
}

func deleteRules(root jsonedit.Node, kind string, ours func(rule string) bool) int {
	removed := root.Get("permissions").Get(kind).DeleteFunc(func(n jsonedit.Node) bool { return ours(n.Text()) })
	if removed > 0 {
		prune(root, "permissions", kind)
	}
	return removed
}
