// Package setup installs claimpin in a project's settings for a coding
// agent, takes it out again, and says whether it is in working order. It adds
// and removes only what is claimpin's; every other byte of a file stays.
package setup

import (
	"errors"

	"github.com/claimpin/claimpin/internal/view/agenthost"
)

// layout is where a host keeps its files, relative to the project's root.
type layout struct {
	// settings holds the hooks. The same path under the home directory does too.
	settings string
	// local is a further settings file, which is read and never written.
	local string
	// comments says whether the host reads settings that have comments.
	comments bool
	// skill is a file of instructions that is claimpin's alone.
	skill       string
	frontMatter string
	// afterwards is what the user must still do.
	afterwards string
}

const description = "Records test runs and claims with claimpin, and checks that they still hold. " +
	"Use when running tests or builds, saying that work is done, publishing or deploying, resuming a task, or keeping a lesson."

func layoutOf(host agenthost.Name) layout {
	switch host {
	case agenthost.Codex:
		return layout{
			settings:   ".codex/hooks.json",
			afterwards: "Codex skips new hooks until you trust them: start it and enter /hooks",
		}
	case agenthost.Gemini:
		return layout{settings: ".gemini/settings.json", comments: true}
	case agenthost.Cursor:
		return layout{
			settings: ".cursor/hooks.json", comments: true,
			skill: ".cursor/rules/claimpin.mdc", frontMatter: "description: " + description + "\nalwaysApply: true\n",
		}
	default:
		return layout{
			settings: ".claude/settings.json", local: ".claude/settings.local.json",
			skill: ".claude/skills/claimpin/SKILL.md", frontMatter: "name: claimpin\ndescription: " + description + "\n",
		}
	}
}

// Install adds the host's hooks, deny rules and instructions where they are
// absent. Where the settings cannot be understood, nothing is written for the host.
func (p *Project) Install(host agenthost.Host) error {
	if err := p.editSettings(host, addSettings); err != nil {
		return err
	}
	return p.addInstructions(host)
}

// Remove takes out what Install added, and deletes a file that held nothing else.
func (p *Project) Remove(host agenthost.Host) error {
	return errors.Join(p.editSettings(host, removeSettings), p.removeInstructions(host))
}
