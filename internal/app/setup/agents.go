package setup

import (
	"errors"
	"maps"
	"os/exec"
	"slices"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/state/keys"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/internal/view/agenthost"
)

// makeKey makes this machine's key while the user's config directory can be
// written. Inside an agent's sandbox it cannot, and a key made there is one
// that the hooks do not know. A failure is only a step: the first record can
// still make a key in the store.
func makeKey(result *Result) {
	if _, err := keys.LoadMachine(""); err == nil {
		return
	}
	key, err := keys.EnsureMachine("")
	if err != nil {
		problem, _ := hint.Split(err)
		result.Steps = append(result.Steps, "run claimpin init again outside any sandbox, since there is no usable key: "+problem)
		return
	}
	result.Key = key.Path()
}

func (e *editor) addAgents(request Request, result *Result) error {
	rules := allowRules(e.checkNames(result))
	if request.Allow {
		e.allowRules = rules
	}
	var failures []error
	for _, host := range request.Hosts {
		if request.Allow && host.Name != agenthost.Claude {
			result.Steps = append(result.Steps, host.Title+" gets no allow rules: init writes them only for Claude Code, whose rules can match a command exactly")
		}
		settingsAt := len(e.changes) // install lists the settings file first
		if err := e.install(host); err != nil {
			failures = append(failures, err)
			continue
		}
		if host.Name == agenthost.Claude {
			result.Allow = &Allowance{Rules: rules, Added: request.Allow || e.allows(host, rules), Grants: grants}
		}
		step := layoutOf(host.Name).afterwards
		if step != "" && e.changes[settingsAt].Action != Unchanged {
			result.Steps = append(result.Steps, step)
		}
	}
	if _, err := exec.LookPath("claimpin"); err != nil && len(request.Hosts) > 0 {
		result.Steps = append(result.Steps, pathFix())
	}
	return errors.Join(failures...)
}

// checkNames lists the checks of the config, which a dry run has not written.
func (e *editor) checkNames(result *Result) []string {
	if loaded, err := project.LoadConfig(e.root); err == nil && loaded.Exists {
		return slices.Collect(maps.Keys(loaded.Checks))
	}
	var names []string
	for _, check := range result.Checks {
		names = append(names, check.Name)
	}
	return names
}

// allows reports whether the host's settings have all the rules already.
func (e *editor) allows(host agenthost.Host, rules []string) bool {
	data, _ := e.read(layoutOf(host.Name).settings) // install has just read it
	doc, err := parseSettings(data, host)
	if err != nil {
		return false
	}
	have := doc.Root().Get("permissions").Get("allow").Texts()
	return !slices.ContainsFunc(rules, func(rule string) bool { return !slices.Contains(have, rule) })
}
