package setup

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/jsonedit"
	"github.com/claimpin/claimpin/internal/base/sandbox"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
	"github.com/claimpin/claimpin/internal/view/agenthost"
)

// Sandbox is what a host's settings say of the sandbox for its commands.
type Sandbox struct {
	Name sandbox.Name
	// writable are the directories that can be written beside the project.
	writable []string
	hiding   []hidingRule
}

// hidingRule is a setting that keeps commands from reading some files.
type hidingRule struct {
	// text is the rule and the file that has it.
	text string
	// pattern matches absolute paths without their first slash.
	pattern pathglob.State
}

// Sandboxes returns the sandboxes that the settings turn on for the project.
func Sandboxes(places Places) []Sandbox {
	var found []Sandbox
	if claude, on := places.claudeSandbox(); on {
		found = append(found, claude)
	}
	// Codex has a sandbox unless it is turned off, so it counts where Codex is set up.
	hooks, _ := readFile(filepath.Join(places.Root, layoutOf(agenthost.Codex).settings))
	config := readCodexConfig(places.userFile(codexConfigFile), filepath.Join(places.Root, codexConfigFile))
	if hooks != nil && config.SandboxMode != "danger-full-access" {
		codex := Sandbox{Name: sandbox.Codex}
		for _, dir := range config.Sandbox.WritableRoots {
			codex.writable = append(codex.writable, places.absolute(dir))
		}
		found = append(found, codex)
	}
	return found
}

func (p Places) claudeSandbox() (box Sandbox, on bool) {
	box.Name = sandbox.Claude
	for _, file := range p.settingsFiles(agenthost.Claude) {
		data, _ := readFile(file.path) // Inspect reports a file that cannot be read
		doc, err := jsonedit.Parse(data)
		if err != nil {
			continue
		}
		settings := doc.Root().Get("sandbox")
		if enabled := settings.Get("enabled"); enabled.Exists() {
			on = enabled.Text() == "true"
		}
		for _, dir := range settings.Get("filesystem").Get("allowWrite").Texts() {
			box.writable = append(box.writable, p.absolute(dir))
		}
		for _, name := range settings.Get("filesystem").Get("denyRead").Texts() {
			box.hide(name+" under sandbox.filesystem.denyRead in "+file.label, p.absolute(name))
		}
		for _, rule := range doc.Root().Get("permissions").Get("deny").Texts() {
			if pattern, ok := strings.CutPrefix(strings.TrimSuffix(rule, ")"), "Read("); ok {
				// In a rule, one slash stands for the project's root and two for the file system's.
				box.hide(rule+" under permissions.deny in "+file.label, p.absolute(strings.TrimPrefix(pattern, "/")))
			}
		}
	}
	return box, on
}

// absolute reads a path from a settings file, and returns it with forward slashes.
func (p Places) absolute(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return path.Join(filepath.ToSlash(p.Home), rest)
	}
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return path.Clean(filepath.ToSlash(name))
	}
	return path.Join(filepath.ToSlash(p.Root), name)
}

func (s *Sandbox) hide(text, pattern string) {
	if compiled, err := pathglob.Compile([]string{strings.TrimPrefix(pattern, "/")}); err == nil {
		s.hiding = append(s.hiding, hidingRule{text, compiled})
	}
}

// HiddenBy returns the rule that hides the file at an absolute path, or "".
func (s Sandbox) HiddenBy(file string) string {
	for _, rule := range s.hiding {
		if pathglob.Matches(rule.pattern, strings.TrimPrefix(filepath.ToSlash(file), "/")) {
			return rule.text
		}
	}
	return ""
}

// AllowsWriting reports whether the settings name the directory, or one above it.
func (s Sandbox) AllowsWriting(dir string) bool {
	return slices.ContainsFunc(s.writable, func(root string) bool {
		return strings.HasPrefix(filepath.ToSlash(dir)+"/", strings.TrimSuffix(root, "/")+"/")
	})
}
