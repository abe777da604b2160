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
	// flat says that an event's list holds the handlers themselves, in a file
	// that states its version. Other hosts put them in groups.
	flat bool
	// rootOnly says that the host reads a project's hooks only where it was started.
	rootOnly bool
	// user is the settings file under the home directory, if that is not at settings.
	user string
	// afterwards is what the user must still do.
	afterwards string
}

const (
	description = "Backs claims with tests through claimpin, and checks that they still hold. " +
		"Use before saying that work is done or that tests pass, and when publishing or deploying, resuming a task, or keeping a lesson."
	skillFrontMatter = "name: claimpin\ndescription: " + description + "\n"
)

func layoutOf(host agenthost.Name) layout {
	switch host {
	case agenthost.Codex:
		return layout{
			settings:   ".codex/hooks.json",
			afterwards: "Codex skips new hooks until you trust them: start it and enter /hooks",
		}
	case agenthost.Gemini:
		return layout{settings: ".gemini/settings.json", comments: true, rootOnly: true}
	case agenthost.Cursor:
		return layout{
			settings: ".cursor/hooks.json", comments: true, flat: true,
			skill: ".cursor/rules/claimpin.mdc", frontMatter: "description: " + description + "\nalwaysApply: true\n",
		}
	case agenthost.Copilot:
		return layout{
			settings: ".github/hooks/claimpin.json", user: ".copilot/hooks/claimpin.json", flat: true,
			skill: ".github/skills/claimpin/SKILL.md", frontMatter: skillFrontMatter,
		}
	default:
		return layout{
			settings: ".claude/settings.json", local: ".claude/settings.local.json", rootOnly: true,
			skill: ".claude/skills/claimpin/SKILL.md", frontMatter: skillFrontMatter,
		}
	}
}

// install adds the host's hooks, rules and instructions where they are
// absent. Where the settings cannot be understood, nothing is written for the host.
func (e *editor) install(host agenthost.Host) error {
	if err := e.editSettings(host, e.addSettings); err != nil {
		return err
	}
	return e.addInstructions(host)
}

// remove takes out what install added, and deletes a file that held nothing else.
func (e *editor) remove(host agenthost.Host) error {
	return errors.Join(e.editSettings(host, removeSettings), e.removeInstructions(host))
}
