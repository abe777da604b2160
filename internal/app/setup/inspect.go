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
	"github.com/claimpin/claimpin/internal/view/agenthost"
)

// State is how far a host is set up.
type State string

// The states. Only Broken is a fault: nobody uses every host.
const (
	Working      State = "working"
	NotInstalled State = "not-installed"
	Broken       State = "broken"
)

// Finding is one fact about a host's set-up.
type Finding struct {
	Host   agenthost.Name `json:"host"`
	State  State          `json:"state"`
	Detail string         `json:"detail"`
	// Fix is what to run or do. It is empty where nothing is to be done.
	Fix string `json:"fix,omitempty"`
}

// Inspect returns at least one finding for each host, from its settings in the
// project at root and under home, which may be empty. It writes and runs
// nothing, and looks for the hooks' program on this process's PATH.
func Inspect(root, home string) []Finding {
	var findings []Finding
	for _, host := range agenthost.All() {
		in := inspection{host: host, root: root, home: home, events: map[string]bool{}}
		where := layoutOf(host.Name)
		if home != "" && home != root {
			in.read(home, "~/", cmp.Or(where.user, where.settings))
		}
		in.read(root, "", where.settings)
		if where.local != "" {
			in.read(root, "", where.local)
		}
		findings = append(findings, in.conclude()...)
	}
	return findings
}

// inspection gathers one host's settings, from the weakest layer to the strongest.
type inspection struct {
	host       agenthost.Host
	root, home string
	// files are those with a hook of claimpin's, and events those that have one.
	files    []string
	events   map[string]bool
	programs []string
	// switchedOff names the setting that disables all hooks, and its file.
	switchedOff string
	findings    []Finding
}

func (in *inspection) add(state State, fix, format string, args ...any) {
	in.findings = append(in.findings, Finding{in.host.Name, state, fmt.Sprintf(format, args...), fix})
}

func (in *inspection) install() string { return "claimpin init --agent " + string(in.host.Name) }

func (in *inspection) read(dir, label, file string) {
	label += file
	var doc *jsonedit.Document
	data, err := readFile(filepath.Join(dir, filepath.FromSlash(file)))
	if err == nil {
		doc, err = parseSettings(data, in.host)
	}
	if err != nil {
		state := NotInstalled // a file that never mentions claimpin is not its set-up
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
			in.events[subscription.Event] = true
			in.files = slices.Compact(append(in.files, label))
			if call.alone && !slices.Contains(in.programs, call.program) {
				in.programs = append(in.programs, call.program)
			}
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
	if len(in.files) == 0 {
		if len(in.findings) == 0 {
			in.add(NotInstalled, in.install(), "no hooks are installed for %s", in.host.Title)
		}
		return in.findings
	}
	files := strings.Join(in.files, " and ")
	var absent []string
	for _, subscription := range in.host.Subscriptions {
		if !in.events[subscription.Event] && !subscription.Moment.OfSubagent() {
			absent = append(absent, subscription.Event)
		}
	}
	if len(absent) > 0 {
		in.add(Broken, in.install(), "there is no hook on %s in %s", strings.Join(absent, ", "), files)
	}
	if in.switchedOff != "" {
		in.add(Broken, "remove "+in.switchedOff, "the hooks are switched off by %s", in.switchedOff)
	}
	for _, program := range in.programs {
		if _, err := exec.LookPath(in.expand(program)); err != nil {
			in.add(Broken, pathFix(), "the hooks in %s call %s, which cannot be found or run", files, program)
		}
	}
	if !slices.ContainsFunc(in.findings, func(f Finding) bool { return f.State == Broken }) {
		in.add(Working, "", "hooks are installed in %s", files)
	}
	return in.findings
}

// expand reads a program's name as the host's shell would.
func (in *inspection) expand(program string) string {
	if rest, ok := strings.CutPrefix(program, "~/"); ok {
		program = filepath.Join(in.home, rest)
	}
	program = os.Expand(program, func(name string) string {
		if strings.HasSuffix(name, "_PROJECT_DIR") {
			return in.root
		}
		return os.Getenv(name)
	})
	if strings.ContainsAny(program, `/\`) && !filepath.IsAbs(program) {
		return filepath.Join(in.root, program)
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
