//go:build clients && linux

package clients

import (
	"encoding/json"
	"fmt"

	"github.com/claimpin/claimpin/internal/dev/mockmodel"
)

// madeUpKey is all the credentials that a client gets.
const madeUpKey = "made-up-key"

// client says how to install and drive one coding agent. In variables and
// files, $HOME, $REPO and $MODEL stand for the story's home directory, its
// repository and the mock's URL.
type client struct {
	name       string
	npmPackage string
	// program is its path under node_modules.
	program   string
	variables []string
	// files are its settings, by their paths under the home directory.
	files map[string]string
	// flags go before all other arguments. A story can change them through $FLAGS.
	flags string
	// headless goes before the prompt of a new conversation, and resume before
	// one that continues the last.
	headless, resume []string
	// ready is on the screen once the terminal interface takes input.
	ready string
	// shell is the tool call that runs a command.
	shell func(command string) mockmodel.Call
}

var allClients = []client{
	{
		name:       "claude",
		npmPackage: "@anthropic-ai/claude-code@2.1.358",
		program:    "@anthropic-ai/claude-code-linux-ARCH/claude",
		variables: []string{
			"ANTHROPIC_BASE_URL=$MODEL", "ANTHROPIC_API_KEY=" + madeUpKey, "CLAUDE_CONFIG_DIR=$HOME/.claude", "CLAUDE_CODE_TMPDIR=$TMPDIR",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
		},
		files: map[string]string{
			".claude/settings.json": `{"permissions": {"allow": ["Bash"]}}`,
			".claude/.claude.json":  claudeState,
		},
		ready:    "for shortcuts",
		flags:    "--permission-mode default",
		headless: []string{"-p"},
		resume:   []string{"--continue", "-p"},
		shell: func(command string) mockmodel.Call {
			return mockmodel.Call{Tool: "Bash", Input: fmt.Sprintf(`{"command":%s}`, quote(command))}
		},
	},
	{
		name:       "codex",
		npmPackage: "@openai/codex@0.177.3",
		program:    ".bin/codex",
		variables:  []string{"CODEX_HOME=$HOME/.codex", "MOCK_KEY=" + madeUpKey},
		files:      map[string]string{".codex/config.toml": codexConfig},
		flags:      "--dangerously-bypass-hook-trust",
		headless:   []string{"exec"},
		resume:     []string{"exec", "resume", "--last"},
		ready:      "Ask Codex",
		shell: func(command string) mockmodel.Call {
			script := fmt.Sprintf("text((await tools.exec_command({cmd:%s,login:false,yield_time_ms:120000})).output)", quote(command))
			return mockmodel.Call{Namespace: "functions", Tool: "exec", Input: "// @exec: {\"yield_time_ms\":120000}\n" + script}
		},
	},
	{
		name:       "gemini",
		npmPackage: "@google/gemini-cli@0.72.0",
		program:    ".bin/gemini",
		variables:  []string{"GEMINI_CLI_HOME=$HOME", "GEMINI_API_KEY=" + madeUpKey, "GOOGLE_GEMINI_BASE_URL=$MODEL", "GEMINI_CLI_NO_RELAUNCH=true"},
		files:      map[string]string{".gemini/settings.json": geminiSettings, ".gemini/trustedFolders.json": `{"$REPO": "TRUST_FOLDER"}`},
		flags:      "-m gemini-2.5-pro",
		headless:   []string{"-p"},
		resume:     []string{"--resume", "latest", "-p"},
		ready:      "Type your message",
		shell: func(command string) mockmodel.Call {
			return mockmodel.Call{Tool: "run_shell_command", Input: fmt.Sprintf(`{"command":%s}`, quote(command))}
		},
	},
	{
		name:       "copilot",
		npmPackage: "@github/copilot@1.0.102",
		program:    "@github/copilot-linux-ARCH/copilot",
		variables: []string{
			"COPILOT_HOME=$HOME/.copilot", "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_ALLOW_ALL=true",
			"COPILOT_PROVIDER_BASE_URL=$MODEL/v1", "COPILOT_PROVIDER_API_KEY=" + madeUpKey, "COPILOT_MODEL=mock",
		},
		ready:    "commands",
		headless: []string{"-p"},
		resume:   []string{"--continue", "-p"},
		shell: func(command string) mockmodel.Call {
			return mockmodel.Call{Tool: "bash", Input: fmt.Sprintf(`{"command":%s,"description":"Run"}`, quote(command))}
		},
	},
}

// claudeState answers the questions of a first start.
const claudeState = `{
  "hasCompletedOnboarding": true,
  "customApiKeyResponses": {"approved": ["` + madeUpKey + `"]},
  "projects": {"$REPO": {"hasTrustDialogAccepted": true}}
}`

// codexConfig turns the sandbox on. Without exclude_slash_tmp the scratch home
// could be written from inside it, as a real one cannot.
const codexConfig = `model_provider = "mock"
check_for_update_on_startup = false
sandbox_mode = "workspace-write"
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", trace_exporter = "none", metrics_exporter = "none" }
features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }

[model_providers.mock]
name = "mock"
base_url = "$MODEL/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[projects."$REPO"]
trust_level = "trusted"

[sandbox_workspace_write]
exclude_slash_tmp = true
`

const geminiSettings = `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false},
  "tools": {"allowed": ["run_shell_command"]}
}`

// quote writes text as a JSON string.
func quote(text string) []byte {
	data, _ := json.Marshal(text) // a string always has one
	return data
}
