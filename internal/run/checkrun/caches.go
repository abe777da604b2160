package checkrun

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// withoutResultCaches adds the variables that make Go, Turborepo and Nx run a
// test again instead of replaying its last result. Compilers' caches stay on.
func withoutResultCaches(env []string) []string {
	env = withVariable(env, "TURBO_FORCE", "true")
	env = withVariable(env, "NX_SKIP_NX_CACHE", "true")
	// Gradle has no such variable. On a terminal it would hide which tasks it replays.
	if options := variable(env, "GRADLE_OPTS"); !strings.Contains(options, "org.gradle.console") {
		env = withVariable(env, "GRADLE_OPTS", strings.TrimSpace(options+" -Dorg.gradle.console=plain"))
	}
	flags := goFlags(env)
	if slices.ContainsFunc(strings.Fields(flags), isCountFlag) {
		return env
	}
	return withVariable(env, "GOFLAGS", strings.TrimSpace(flags+" -count=1"))
}

func isCountFlag(flag string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(flag, `-"'`), "=")
	return name == "count" || name == "test.count"
}

// goFlags returns what `go env GOFLAGS` would print, which the variable that we
// set replaces. It reads the files that go reads, since most checks should not
// pay for starting it.
func goFlags(env []string) string {
	if flags := variable(env, "GOFLAGS"); flags != "" {
		return flags
	}
	userFile := variable(env, "GOENV")
	if dir, err := os.UserConfigDir(); userFile == "" && err == nil {
		userFile = filepath.Join(dir, "go", "env")
	}
	root := variable(env, "GOROOT")
	if program, err := exec.LookPath("go"); root == "" && err == nil {
		program, _ = filepath.EvalSymlinks(program)
		root = filepath.Dir(filepath.Dir(program))
	}
	return cmp.Or(goFlagsIn(userFile), goFlagsIn(filepath.Join(root, "go.env")))
}

func goFlagsIn(file string) string {
	if !filepath.IsAbs(file) { // GOENV=off, or no Go
		return ""
	}
	text, _ := os.ReadFile(file) // go too passes over a file that it cannot read
	return strings.TrimSpace(variable(strings.Split(string(text), "\n"), "GOFLAGS"))
}

// variable returns the last value of a name in a list of NAME=value.
func variable(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

func withVariable(env []string, name, value string) []string {
	others := slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	return append(others, name+"="+value)
}
