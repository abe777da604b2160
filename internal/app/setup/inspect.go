package setup

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/jsonedit"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/view/agenthost"
)

// State is how far a host is set up.
type State string

// The states. Only Broken is a fault: nobody uses every host.
const (
	Working      State = "working"
	NotInstalled State = "not-installed"
	// Doubtful means that the hooks are there, but that some may not run.
	Doubtful State = "doubtful"
	// Unreadable means that settings which never mention claimpin cannot be read.
	Unreadable State = "unreadable"
	Broken     State = "broken"
)

// Finding is one fact about a host's set-up.
type Finding struct {
	Host   agenthost.Name `json:"host"`
	State  State          `json:"state"`
	Detail string         `json:"detail"`
	// Fix is what to run or do. It is empty where nothing is to be done.
	Fix string `json:"fix,omitempty"`
}

// Places says where to look.
type Places struct {
	// Root is the project's, and Dir the directory in it where the user is.
	Root, Dir string
	// Home may be empty. CodexHome replaces Home's .codex if it is set.
	Home, CodexHome string
}

// userFile returns the path of a settings file that belongs under the home
// directory, or "" if there is none.
func (p Places) userFile(file string) string {
	if rest, ok := strings.CutPrefix(file, ".codex/"); ok && p.CodexHome != "" {
		return filepath.Join(p.CodexHome, rest)
	}
	if p.Home == "" || p.Home == p.Root {
		return ""
	}
	return filepath.Join(p.Home, filepath.FromSlash(file))
}

// settingsFile is one layer of a host's settings.
type settingsFile struct {
	path string
	// label is the path as the user would write it.
	label string
	user  bool
}

// settingsFiles lists a host's layers, from the weakest to the strongest.
func (p Places) settingsFiles(host agenthost.Name) []settingsFile {
	where := layoutOf(host)
	var files []settingsFile
	if name := cmp.Or(where.user, where.settings); p.userFile(name) != "" {
		files = append(files, settingsFile{path: p.userFile(name), label: "~/" + name, user: true})
	}
	for _, name := range []string{where.settings, where.local} {
		if name != "" {
			files = append(files, settingsFile{path: filepath.Join(p.Root, filepath.FromSlash(name)), label: name})
		}
	}
	// A sandbox puts a device where it hides a file, or protects one that is absent.
	return slices.DeleteFunc(files, func(file settingsFile) bool {
		info, err := os.Stat(file.path)
		return err == nil && info.Mode()&os.ModeCharDevice != 0
	})
}

// Inspect returns at least one finding for each host. It writes and runs
// nothing, and looks for the hooks' program on this process's PATH.
func Inspect(places Places) []Finding {
	var findings []Finding
	for _, host := range agenthost.All() {
		in := inspection{Places: places, host: host}
		for _, file := range places.settingsFiles(host.Name) {
			in.read(file)
		}
		findings = append(findings, in.conclude()...)
	}
	return findings
}

// inspection gathers one host's settings.
type inspection struct {
	Places
	host  agenthost.Host
	hooks []installedHook
	// switchedOff names the setting that disables all hooks, and its file.
	switchedOff string
	findings    []Finding
}

// installedHook is a call of claimpin in a settings file.
type installedHook struct {
	call
	file  settingsFile
	event string
}

func (in *inspection) add(state State, fix, format string, args ...any) {
	in.findings = append(in.findings, Finding{in.host.Name, state, fmt.Sprintf(format, args...), fix})
}

func (in *inspection) install() string { return "claimpin init --agent " + string(in.host.Name) }

func (in *inspection) read(file settingsFile) {
	label := file.label
	var doc *jsonedit.Document
	data, err := readFile(file.path)
	if err == nil {
		doc, err = parseSettings(data, in.host)
	}
	if err != nil {
		state := Unreadable
		if strings.Contains(strings.ReplaceAll(string(data), "\x00", ""), "claimpin") {
			state = Broken
		}
		in.add(state, "correct the file, then: "+in.install(), "%s cannot be read: %v", label, err)
		return
	}
	root := doc.Root()
	if off := root.Get("disableAllHooks"); off.Exists() {
		in.setSwitch(off.Text() == "true", "disableAllHooks in "+label)
	}
	if on := root.Get("hooksConfig").Get("enabled"); on.Exists() {
		in.setSwitch(on.Text() == "false", "hooksConfig.enabled in "+label)
	}
	for _, subscription := range in.host.Subscriptions {
		for _, call := range installed(root.Get("hooks").Get(subscription.Event), in.host) {
			in.hooks = append(in.hooks, installedHook{call, file, subscription.Event})
		}
	}
}

func (in *inspection) setSwitch(off bool, setting string) {
	in.switchedOff = ""
	if off {
		in.switchedOff = setting
	}
}

func (in *inspection) conclude() []Finding {
	if len(in.hooks) == 0 {
		if len(in.findings) == 0 {
			in.add(NotInstalled, in.install(), "no hooks are installed for %s", in.host.Title)
		}
		return in.findings
	}
	var labels, programs []string
	for _, hook := range in.hooks {
		labels = append(labels, hook.file.label)
		if hook.alone {
			programs = append(programs, hook.program)
		}
	}
	files := strings.Join(list.Distinct(labels), " and ")
	in.checkEvents(files)
	if in.switchedOff != "" {
		in.add(Broken, "remove "+in.switchedOff, "the hooks are switched off by %s", in.switchedOff)
	}
	for _, program := range list.Distinct(programs) {
		if _, err := exec.LookPath(in.expand(program)); err != nil {
			in.add(Broken, pathFix(), "the hooks in %s call %s, which cannot be found or run", files, program)
		}
	}
	if in.host.Name == agenthost.Codex {
		in.checkCodexTrust()
	}
	var limit string
	if layoutOf(in.host.Name).rootOnly && !slices.ContainsFunc(in.hooks, func(hook installedHook) bool { return hook.file.user }) {
		limit = "; " + in.host.Title + " runs them only when it is started in " + in.Root
	}
	switch {
	case limit != "" && in.Dir != in.Root:
		in.add(Doubtful, "start it there, or copy the hooks to ~/"+layoutOf(in.host.Name).settings,
			"hooks are installed in %s%s, and not in this subdirectory", files, limit)
	case len(in.findings) == 0:
		in.add(Working, "", "hooks are installed in %s%s", files, limit)
	}
	return in.findings
}

// checkEvents names the events without a hook. The first release installed none
// for subagents, and the rest works without them.
func (in *inspection) checkEvents(files string) {
	var absent []string
	state := Doubtful
	for _, subscription := range in.host.Subscriptions {
		if slices.ContainsFunc(in.hooks, func(hook installedHook) bool { return hook.event == subscription.Event }) {
			continue
		}
		absent = append(absent, subscription.Event)
		if !subscription.Moment.OfSubagent() {
			state = Broken
		}
	}
	if len(absent) > 0 {
		in.add(state, in.install(), "there is no hook on %s in %s", strings.Join(absent, ", "), files)
	}
}

// expand reads a program's name as the host's shell would.
func (in *inspection) expand(program string) string {
	if rest, ok := strings.CutPrefix(program, "~/"); ok {
		program = filepath.Join(in.Home, rest)
	}
	program = os.Expand(program, func(name string) string {
		if strings.HasSuffix(name, "_PROJECT_DIR") {
			return in.Root
		}
		return os.Getenv(name)
	})
	if strings.ContainsAny(program, `/\`) && !filepath.IsAbs(program) {
		return filepath.Join(in.Root, program)
	}
	return program
}

// pathFix says how to let a hook find this program.
func pathFix() string {
	self, err := os.Executable()
	if err != nil {
		return "put claimpin on the PATH that the agent starts with"
	}
	return fmt.Sprintf("put %s on the PATH that the agent starts with, or write that path in the hooks' commands", self)
}
