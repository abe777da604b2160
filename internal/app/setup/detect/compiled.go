package detect

import (
	"cmp"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/report"
)

// goTest starts Go's test command. Without -v it would name no test.
const goTest = "go test -v "

func detectGo(t *Tree, dir string) (Check, bool) {
	check := Check{Source: t.first(dir, "go.work", "go.mod"), Required: len(t.glob(dir, "**/*_test.go")) > 0}
	// Unlike `go version`, this prints the same on every platform.
	check.tools = []string{"go env GOVERSION"}
	check.Splitting = Splitting{evidence.SplitGo, goTest + "{packages}"}
	var packages report.Command
	// ./... stops at the edge of a module, so a workspace's are named one by one.
	for _, module := range workspaceModules(t.text(dir, "go.work")) {
		packages = append(packages, "./"+path.Join(module, "..."))
	}
	check.Command = goTest + cmp.Or(packages.String(), "./...")
	check.earlierCommand = strings.Replace(check.Command, goTest, "go test ", 1)
	// A module below the root that has no tests is a tool or a sample.
	return check, check.Source != "" && (check.Required || dir == ".")
}

func isGoWorkspace(t *Tree, dir string) bool { return t.has(dir, "go.work") }

// workspaceModules returns the modules below a go.work file that it uses.
func workspaceModules(text string) []string {
	work, err := modfile.ParseWork("go.work", []byte(text), nil)
	if err != nil {
		return nil
	}
	var modules []string
	for _, use := range work.Use {
		modules = append(modules, path.Clean(strings.ReplaceAll(use.Path, `\`, "/")))
	}
	return list.Filter(modules, fs.ValidPath)
}

func detectRust(t *Tree, dir string) (Check, bool) {
	check := Check{Source: t.first(dir, "Cargo.toml"), Command: "cargo test", Required: true, outputs: []string{path.Join(dir, "target/**")}}
	check.tools = []string{"rustc --version"}
	if isCargoWorkspace(t, dir) {
		check.Command += " --workspace"
		check.Splitting = Splitting{evidence.SplitCargo, "cargo test {packages}"}
	}
	lock := path.Join(dir, "Cargo.lock")
	if check.Source != "" && !t.has(dir, "Cargo.lock") && len(t.ignored([]string{lock})) == 0 {
		check.lockfile = lock
	}
	return check, check.Source != ""
}

func isCargoWorkspace(t *Tree, dir string) bool {
	return strings.Contains("\n"+t.text(dir, "Cargo.toml"), "\n[workspace")
}

func detectMaven(t *Tree, dir string) (Check, bool) {
	if !t.has(dir, "pom.xml") {
		return Check{}, false
	}
	check := Check{Source: t.first(dir, "pom.xml"), Command: t.wrapper(dir, "mvnw", ".cmd", "mvn") + " -B test", Required: true}
	check.tools, check.report = []string{"java -version"}, path.Join(dir, "**/target/surefire-reports/TEST-*.xml")
	// Each module is named, since **/target would also hide a package of that name.
	for _, pom := range t.glob(dir, "**/pom.xml") {
		check.outputs = append(check.outputs, path.Join(path.Dir(pom), "target/**"))
	}
	return check, true
}

func detectGradle(t *Tree, dir string) (Check, bool) {
	source := t.first(dir, "settings.gradle.kts", "settings.gradle", "build.gradle.kts", "build.gradle")
	if source == "" {
		return Check{}, false
	}
	check := Check{Source: source, Command: t.wrapper(dir, "gradlew", ".bat", "gradle") + " test --rerun-tasks", Required: true}
	check.tools, check.report = []string{"java -version"}, path.Join(dir, "**/build/test-results/**/TEST-*.xml")
	check.outputs = []string{path.Join(dir, "**/.gradle/**"), path.Join(dir, "build/**")}
	modules := t.glob(dir, "**/build.gradle{,.kts}")
	for _, file := range t.glob(dir, "**/src/{main,test}/**") {
		// A module may be configured by its parent, and have no build file.
		if at := strings.Index(file, "/src/"); at > 0 {
			modules = append(modules, file[:at+len("/src")])
		}
	}
	for _, module := range slices.Compact(modules) {
		check.outputs = append(check.outputs, path.Join(path.Dir(module), "build/**"))
	}
	if len(t.glob(dir, "**/*.kt")) > 0 {
		check.outputs = append(check.outputs, path.Join(dir, ".kotlin/**"))
	}
	return check, true
}

// wrapper returns the call of a build tool's wrapper script, or the tool's own name.
func (t *Tree) wrapper(dir, script, windowsSuffix, tool string) string {
	info, err := fs.Stat(t.fsys, path.Join(dir, script))
	switch {
	case runtime.GOOS == "windows" && t.has(dir, script+windowsSuffix):
		return `"./` + script + windowsSuffix + `"`
	case err != nil:
		return tool
	case info.Mode()&0o111 == 0:
		return "sh " + script // committed from Windows
	}
	return "./" + script
}

func detectMake(t *Tree) (Check, bool) {
	source := t.first(".", "GNUmakefile", "Makefile", "makefile")
	targets := makeTargets(t.text(".", source))
	for _, target := range []string{"test", "tests", "check"} {
		if slices.Contains(targets, target) {
			check := Check{Source: source, Command: "make " + target, Dir: ".", Required: true, ecosystem: "make"}
			check.readsProse = readsProse(t.text(".", source))
			if len(t.glob(".", "**/*.{c,cc,cpp}")) > 0 {
				check.outputs = []string{"**/*.o"}
			}
			return check, true
		}
	}
	return Check{}, false
}

func makeTargets(text string) []string {
	var targets []string
	for line := range strings.Lines(text) {
		names, rest, ok := strings.Cut(line, ":")
		if ok && !strings.HasPrefix(line, "\t") && !strings.ContainsAny(names, "=#") && !strings.HasPrefix(strings.TrimLeft(rest, ":"), "=") {
			targets = append(targets, strings.Fields(names)...)
		}
	}
	return targets
}
