package audit

import (
	"path"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"
)

// role is what a command does, as far as its words tell.
type role struct {
	tests, builds bool
	compiles      bool // its tests cannot pass unless the code compiles
	// byClaimpin marks a claimpin command that runs checks by their names.
	byClaimpin bool
	// inert is set for a program that at most shows what another one printed.
	inert bool
	// edits are the files it changes; anyFile stands for those it does not name.
	edits []string
}

const anyFile = "*"

func oneOf(word, list string) bool {
	return slices.Contains(strings.Fields(list), word)
}

func hasAny(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return oneOf(word, list) })
}

// unwrap drops the programs that only start another one.
func unwrap(argv []string) []string {
	for len(argv) > 1 {
		program, dashes := path.Base(argv[0]), slices.Index(argv, "--")
		switch {
		case oneOf(program, "env time timeout nice nohup sudo exec npx bunx uvx xvfb-run cross-env stdbuf xargs"):
			argv = argv[1:]
		case oneOf(program+":"+argv[1], "uv:run poetry:run pipenv:run pdm:run hatch:run bundle:exec pnpm:exec pnpm:dlx npm:exec coverage:run"),
			isPython(program) && argv[1] == "-m":
			argv = argv[2:]
		case isPython(program) && strings.HasPrefix(argv[1], "-") && slices.Contains(argv, "-m"):
			argv = argv[slices.Index(argv, "-m")+1:]
		case program == "claimpin" && dashes > 0:
			argv = argv[dashes+1:]
		default:
			return argv
		}
		// The wrapper's options, settings and time limit.
		for len(argv) > 0 && (argv[0] == "" || strings.Contains(argv[0], "=") || strings.ContainsAny(argv[0][:1], "-0123456789")) {
			argv = argv[1:]
		}
	}
	return argv
}

func isPython(program string) bool { return strings.HasPrefix(program, "python") || program == "py" }

var (
	testName  = memo.Regexp(`(?i)(?:^|[^a-z])(?:run)?(?:tests?|specs?|e2e)(?:$|[^a-z])`)
	buildName = memo.Regexp(`(?i)(?:^|[^a-z])(?:build|compile)(?:$|[^a-z])`)
)

func classify(argv []string) role {
	if len(argv) == 0 || hasAny(argv[1:], "--help --version --collect-only --co --listTests --list --dry-run") {
		return role{inert: true}
	}
	program, args := strings.TrimSuffix(path.Base(strings.ReplaceAll(argv[0], `\`, "/")), ".exe"), argv[1:]
	operands := slices.DeleteFunc(slices.Clone(args), func(arg string) bool {
		return strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+") || arg == ""
	})
	first := ""
	if len(operands) > 0 {
		first = operands[0]
	}
	if edits := editsOf(program, args, operands); edits != nil {
		return role{edits: edits, inert: true}
	}
	switch {
	case oneOf(program, "cat head tail grep rg sed awk less echo printf git gh ls find cd sort wc diff jq curl test [ true sleep which mkdir chmod export"):
		return role{inert: true}
	case program == "claimpin":
		return claimpinRole(args)
	case oneOf(program, "pytest py.test unittest nose2 tox nox jest vitest mocha ava tap bats prove rspec phpunit pest ctest gotestsum ginkgo karma"):
		return role{tests: true, compiles: oneOf(program, "gotestsum ginkgo")}
	case oneOf(program, "go cargo dotnet swift zig mix stack cabal bazel sbt flutter dart deno"):
		if program == "go" && len(args) > 2 && args[0] == "-C" {
			first = args[2]
		}
		tests := oneOf(first, "test nextest")
		if tests && hasAny(args, "--no-run -c") && oneOf(program, "go cargo") {
			return role{compiles: true}
		}
		return role{tests: tests, builds: oneOf(first, "build compile") || first == "check" && program == "cargo", compiles: tests || oneOf(first, "vet clippy")}
	case oneOf(program, "mvn mvnw gradle gradlew"):
		return jvmRole(args, operands)
	case oneOf(program, "npm pnpm yarn bun turbo nx lerna make gmake just task rake rails composer playwright ng vite next ninja meson xcodebuild"):
		return taskRole(program, operands)
	case oneOf(program, "tsc webpack rollup esbuild gcc g++ cc clang clang++ javac rustc msbuild build"):
		return role{builds: true}
	case program == "cmake" || program == "docker":
		return role{builds: hasAny(args, "--build build"), tests: program == "docker" && hasAny(args, "pytest test jest rspec")}
	case program == "node" && slices.Contains(args, "--test"):
		return role{tests: true}
	case isShell(program) || isPython(program) || oneOf(program, "node ruby perl php tsx"):
		if hasAny(args, "-c -e -") {
			return role{}
		}
		script := path.Base(first)
		return role{tests: testName().MatchString(script) || script == "manage.py" && slices.Contains(args, "test"), builds: buildName().MatchString(script)}
	case strings.ContainsAny(argv[0], `/\.`):
		return role{tests: testName().MatchString(program), builds: buildName().MatchString(program)}
	}
	return role{}
}

func jvmRole(args, goals []string) role {
	for i, goal := range goals {
		goals[i] = goal[strings.LastIndexByte(goal, ':')+1:]
	}
	skips := slices.ContainsFunc(args, func(arg string) bool {
		return arg == "-x" || strings.HasPrefix(arg, "-DskipTests") || strings.HasPrefix(arg, "-Dmaven.test.skip")
	})
	tests := !skips && hasAny(goals, "test verify package install check build")
	return role{tests: tests, compiles: tests, builds: hasAny(goals, "compile verify package install build assemble compileJava compileKotlin")}
}

// taskRole goes by the names of the scripts or targets.
func taskRole(program string, tasks []string) role {
	if len(tasks) > 0 && oneOf(tasks[0], "install i add remove uninstall ls why view") && !oneOf(program, "make gmake") {
		return role{}
	}
	makes := oneOf(program, "make gmake ninja")
	var r role
	named := false
	for _, task := range tasks {
		if strings.ContainsAny(task, "=/") || strings.Trim(task, "0123456789$") == "" {
			continue
		}
		named = true
		r.tests = r.tests || testName().MatchString(task) || task == "t" || makes && task == "check"
		r.builds = r.builds || buildName().MatchString(task) || makes && task == "all"
		r.compiles = r.compiles || oneOf(task, "typecheck type-check tsc")
	}
	r.builds = r.builds || makes && !named
	return r
}

// editsOf returns the files that a command changes, or nil.
func editsOf(program string, args, operands []string) []string {
	inPlace := slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "-pi") || oneOf(arg, "--in-place -Ei -ri -0pi")
	})
	last := len(operands) - 1
	switch {
	case program == "patch":
		return []string{anyFile}
	case last < 0:
		return nil
	case oneOf(program, "sed perl") && inPlace, program == "cp":
		return operands[last:]
	case oneOf(program, "rm mv tee"):
		return operands
	case program == "git" && oneOf(operands[0], "rm mv") && !slices.Contains(args, "--cached"):
		return operands[1:]
	case program == "git" && gitEdits(operands[0], args),
		oneOf(program, "gofmt goimports gofumpt prettier eslint ruff biome clang-format") && hasAny(args, "-w --write --fix -i"),
		(oneOf(program, "black isort rustfmt") || oneOf(program, "go cargo ruff") && oneOf(operands[0], "fmt format fix")) && !hasAny(args, "--check --diff"):
		return []string{anyFile}
	}
	return nil
}

func gitEdits(verb string, args []string) bool {
	switch verb {
	case "apply", "am", "pull", "merge", "rebase", "revert", "cherry-pick", "restore":
		return !hasAny(args, "--check --staged --cached --stat")
	case "checkout", "switch":
		return !hasAny(args, "-b -B -c -C")
	case "stash":
		return !hasAny(args, "list show drop")
	}
	return verb == "reset" && slices.Contains(args, "--hard")
}

var (
	byProduct = memo.Regexp(`\.(?:log|out|tmp|bak|orig|pyc|prof|pid)$|(?:^|/)(?:\.git|\.claimpin|node_modules|__pycache__|\.pytest_cache|\.coverage)(?:/|$)|^(?:\./)?(?:coverage|dist|build|target)/?$`)
	scratch   = memo.Regexp(`^(?:/dev/|/tmp/|/private/|/var/(?:tmp|folders)/|\$)|/\.(?:claude|codex)/`)
)

// matters reports whether a change to the file can bear on a run in the
// project at dir.
func matters(file, dir string, byShell bool) bool {
	file, dir = strings.ReplaceAll(file, `\`, "/"), strings.ReplaceAll(dir, `\`, "/")
	if byShell && byProduct().MatchString(file) {
		return false
	}
	if dir != "" && strings.HasPrefix(file, strings.TrimSuffix(dir, "/")+"/") {
		return true
	}
	// With no directory on record, the project itself may lie under /tmp.
	return dir == "" && !byShell || !scratch().MatchString(file)
}
