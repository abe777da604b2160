package setup

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"

	"github.com/claimpin/claimpin/internal/base/list"
)

const codexConfigFile = ".codex/config.toml"

// codexConfig is the part of Codex's config.toml that bears on claimpin.
type codexConfig struct {
	SandboxMode string `toml:"sandbox_mode"`
	Sandbox     struct {
		WritableRoots []string `toml:"writable_roots"`
	} `toml:"sandbox_workspace_write"`
	Hooks struct {
		// State has an entry for each hook that the user has reviewed.
		State map[string]struct {
			TrustedHash string `toml:"trusted_hash"`
			Enabled     *bool  `toml:"enabled"`
		} `toml:"state"`
	} `toml:"hooks"`
}

// readCodexConfig lays each file over those before it. One that cannot be read
// adds nothing; Codex reports that itself.
func readCodexConfig(paths ...string) codexConfig {
	var config codexConfig
	for _, path := range paths {
		if data, err := readFile(path); err == nil {
			_ = toml.Unmarshal(data, &config)
		}
	}
	return config
}

// checkCodexTrust names the hooks that the user has not trusted. `codex exec`
// skips those without a word. A hook that was edited since is skipped too, but
// Codex does not say how it hashes one, so that is not found.
func (in *inspection) checkCodexTrust() {
	states := readCodexConfig(in.userFile(codexConfigFile)).Hooks.State
	var untrusted []string
	for _, hook := range in.hooks {
		state := states[fmt.Sprintf("%s:%s:%d:%d", filepath.Clean(hook.file.path), snakeCase(hook.event), hook.group, hook.handler)]
		if state.TrustedHash == "" || state.Enabled != nil && !*state.Enabled {
			untrusted = append(untrusted, hook.event)
		}
	}
	if len(untrusted) > 0 {
		in.add(Doubtful, "start codex in the project, enter /hooks, and trust them",
			"Codex skips the hooks on %s: [hooks.state] in its config.toml does not show them as trusted", strings.Join(list.Distinct(untrusted), ", "))
	}
}

// snakeCase turns SessionStart into session_start.
func snakeCase(name string) string {
	var snake strings.Builder
	for n, r := range name {
		if n > 0 && unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}
