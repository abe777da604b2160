package detect

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/list"
)

type packageJSON struct {
	Scripts        map[string]string `json:"scripts"`
	PackageManager string            `json:"packageManager"`
	Workspaces     json.RawMessage   `json:"workspaces"`
}

func (t *Tree) packageJSON(dir string) (pkg packageJSON) {
	_ = json.Unmarshal([]byte(t.text(dir, "package.json")), &pkg) // a field of another type leaves the rest filled
	return pkg
}

func detectNode(t *Tree, dir string) (Check, bool) {
	scripts, manager := t.packageJSON(dir).Scripts, t.packageManager(dir)
	script, flags, hasScript := testScript(scripts)
	check := Check{Source: path.Join(dir, "package.json"), Required: true, tools: []string{"node --version"}, installed: t.installMarkers(dir, manager)}
	if manager == "bun" {
		check.tools = []string{"bun --version"}
	}
	workspace, isWorkspace := t.workspaceTests(dir, manager)
	switch {
	case hasScript:
		check.Command = runScript(manager, script, flags)
		check.readsProse = readsProse(withCalledScripts(scripts, script))
		if isWorkspace && onlyRunsPackages(scripts[script]) {
			check.earlierCommand = check.Command
			check.Command = runScript(manager, script, cmp.Or(flags, workspace.flagsThrough(scripts[script], manager)))
			check.Splitting = Splitting{workspace.splitting.Tool, withPreAndPost(workspace.splitting.Command, manager, scripts, script)}
		}
	case isWorkspace:
		check.Command, check.Splitting = workspace.command, workspace.splitting
	default:
		return Check{}, false
	}
	if strings.Contains(t.text(dir, "package.json"), `ependencies"`) {
		check.outputs = []string{"**/node_modules/.cache/**", "**/node_modules/.vite*/**"}
	}
	if slices.ContainsFunc([]string{"coverage", "nyc", "c8 "}, func(s string) bool { return strings.Contains(scripts[script], s) }) {
		check.outputs = append(check.outputs, path.Join(dir, "coverage/**"), path.Join(dir, ".nyc_output/**"))
	}
	return check, true
}

func runScript(manager, script, flags string) string {
	command := manager + " run " + script
	if script == "test" && manager != "bun" { // bun test is Bun's own runner
		command = manager + " test"
	}
	return withFlags(command, manager, flags)
}

func withFlags(command, manager, flags string) string {
	switch {
	case flags == "":
		return command
	case manager == "npm":
		return command + " -- " + flags
	default:
		return command + " " + flags
	}
}

// workspaceTests says how to run the test script of each package.
type workspaceTests struct {
	command   string
	splitting Splitting
	// flags suit the runners of all packages.
	flags string
}

// flagsThrough returns the flags for a script that starts those of the packages,
// so that it passes w.flags on to them. There are none for a script that may not.
func (w workspaceTests) flagsThrough(script, manager string) string {
	if !strings.HasPrefix(script, manager+" ") || words(strings.Fields(script)).has("--") {
		return ""
	}
	return strings.TrimSpace(withFlags("", manager, w.flags))
}

// workspaceTests returns the commands that run the test script of each package,
// where dir is an npm or pnpm workspace in which several packages have one.
func (t *Tree) workspaceTests(dir, manager string) (workspaceTests, bool) {
	var allFlags []string
	for _, manifest := range t.glob(dir, "*/**/package.json") {
		if script, flags, _ := testScript(t.packageJSON(path.Dir(manifest)).Scripts); script == "test" && !isTestData(manifest) {
			allFlags = append(allFlags, flags)
		}
	}
	if len(allFlags) < 2 {
		return workspaceTests{}, false
	}
	// Where the runners differ, no flag suits all. Without a terminal, none watches.
	flags, end := allFlags[0], ""
	if len(list.Distinct(allFlags)) > 1 {
		flags, end = "", " </dev/null"
	}
	command := func(text string) string { return withFlags(text, manager, flags) + end }
	switch {
	case manager == "npm" && t.packageJSON(dir).Workspaces != nil:
		return workspaceTests{command("npm test --workspaces --if-present"), Splitting{evidence.SplitNPM, command("npm test {packages} --if-present")}, flags}, true
	case manager == "pnpm" && t.has(dir, "pnpm-workspace.yaml"):
		return workspaceTests{command("pnpm --recursive test"), Splitting{evidence.SplitPNPM, command("pnpm {packages} test")}, flags}, true
	}
	return workspaceTests{}, false
}

// withPreAndPost adds, to a command that takes the place of a script, the scripts
// that the package manager runs before and after that one. Without a "pretest"
// that builds, the tests would pass on an old build.
func withPreAndPost(command, manager string, scripts map[string]string, script string) string {
	if scripts["pre"+script] != "" {
		command = manager + " run pre" + script + " && " + command
	}
	if scripts["post"+script] != "" {
		command += " && " + manager + " run post" + script
	}
	return command
}

// onlyRunsPackages reports whether a workspace's test script does no more than start those of its packages.
func onlyRunsPackages(script string) bool {
	words := strings.Fields(script)
	return !strings.ContainsAny(script, "&|;") && slices.Contains(words, "test") && slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"--workspaces", "-ws", "--ws", "-r", "--recursive", "lerna"}, word)
	})
}

// testScript picks a script that runs the tests once. Its flags stop the runner
// from watching for edits, and make it name each test.
func testScript(scripts map[string]string) (name, flags string, ok bool) {
	for _, name := range []string{"test", "test:ci", "test:run", "test:unit"} {
		body := scripts[name]
		last := words(strings.Fields(body[strings.LastIndexAny(body, "&|;")+1:]))
		once := ""
		switch {
		case len(last) == 0 || strings.Contains(body, "no test specified"):
			continue
		case last.has("jest") && last.has("--watch", "--watchAll") && scripts["test:ci"] == "":
			once = "--watch=false --watchAll=false"
		case last.has("--watch", "--watchAll", "watch"):
			continue
		case last.has("vitest") && !last.has("run", "--run"):
			once = "--run"
		case last.has("react-scripts", "craco", "react-app-rewired") && !last.has("--watchAll=false"):
			once = "--watchAll=false"
		case last.has("ng") && !last.has("--watch=false", "--no-watch"):
			once = "--watch=false"
		}
		return name, strings.TrimSpace(once + " " + last.namingFlag()), true
	}
	return "", "", false
}

// words are those of one command.
type words []string

func (w words) has(wanted ...string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return slices.Contains(wanted, word) })
}

// namingFlag returns the flag without which the runner prints only counts.
func (w words) namingFlag() string {
	switch {
	case w.has("jest", "react-scripts", "craco", "react-app-rewired") && !w.has("--verbose"):
		return "--verbose"
	case w.has("vitest") && !w.has("--reporter=verbose"):
		return "--reporter=verbose"
	case w.has("playwright") && !w.has("--reporter=list"):
		return "--reporter=list"
	}
	return ""
}

// withCalledScripts returns a script, and all the scripts that it may start.
func withCalledScripts(scripts map[string]string, name string) string {
	text, seen := "", map[string]bool{}
	for todo := []string{name}; len(todo) > 0; todo = todo[1:] {
		name := todo[0]
		if seen[name] || scripts[name] == "" {
			continue
		}
		text, seen[name] = text+scripts[name]+"\n", true
		todo = append(todo, "pre"+name, "post"+name)
		for command := range strings.FieldsFuncSeq(scripts[name], func(r rune) bool { return strings.ContainsRune("&|;", r) }) {
			called := words(strings.FieldsFunc(command, isSeparator))
			for other := range scripts {
				family, _, _ := strings.Cut(other, ":")
				if called.has("npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all") && called.has(other, family+":*") {
					todo = append(todo, other)
				}
			}
		}
	}
	return text
}

// checkScripts returns the text of a package's scripts that test, lint or build.
func (t *Tree) checkScripts(dir string) string {
	scripts, text := t.packageJSON(dir).Scripts, ""
	for name := range scripts {
		family, _, _ := strings.Cut(name, ":")
		if family == "test" || family == "lint" || family == "build" {
			text += withCalledScripts(scripts, name)
		}
	}
	return text
}

// packageManager goes by the nearest declaration or lock file, since a
// workspace keeps them at its top.
func (t *Tree) packageManager(dir string) string {
	byLock := map[string]string{"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun", "package-lock.json": "npm"}
	for ; ; dir = path.Dir(dir) {
		declared, _, _ := strings.Cut(t.packageJSON(dir).PackageManager, "@")
		if slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, declared) {
			return declared
		}
		lock := t.lockFile(dir)
		if lock != "" || dir == "." {
			return cmp.Or(byLock[path.Base(lock)], "npm")
		}
	}
}

func (t *Tree) lockFile(dir string) string {
	return t.first(dir, "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "package-lock.json")
}

// installMarkers returns the files in which a package manager notes what it has
// installed. They hold no time and no path of the machine.
func (t *Tree) installMarkers(dir, manager string) []string {
	for _, parent := range selfAndParents(dir) {
		if t.lockFile(parent) != "" {
			dir = parent
			break
		}
	}
	markers := map[string][]string{
		"npm": {".package-lock.json"}, "pnpm": {".pnpm/lock.yaml"}, "yarn": {".yarn-integrity", ".yarn-state.yml"}, "bun": {"*/package.json", "@*/*/package.json"},
	}[manager]
	for i, marker := range markers {
		markers[i] = path.Join(dir, "node_modules", marker)
	}
	return markers
}
