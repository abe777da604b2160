package testresult

import (
	"slices"
	"strings"
)

// lister is a way to call a runner so that it lists or compiles its tests, and
// runs none.
type lister struct {
	runner, program string
	subcommands     []string
	flags           []string
}

func listers() []lister {
	return []lister{
		{goRunner, "go", []string{"test"}, []string{"-list", "-c", "-n"}},
		{nextestRunner, "nextest", nil, []string{"list", "archive", "--no-run"}},
		{cargoRunner, "cargo", []string{"test", "t"}, []string{"--no-run", "--list"}},
		{jestRunner, "jest", nil, []string{"--listTests", "--showConfig"}},
		{jestRunner, "npm", nil, []string{"--listTests"}},
		{jestRunner, "pnpm", nil, []string{"--listTests"}},
		{jestRunner, "yarn", nil, []string{"--listTests"}},
		{vitestRunner, "vitest", nil, []string{"list"}},
		{mochaRunner, "mocha", nil, []string{"--dry-run"}},
		{denoRunner, "deno", []string{"test"}, []string{"--no-run"}},
		{playwrightRunner, "playwright", []string{"test"}, []string{"--list"}},
		{ginkgoRunner, "ginkgo", nil, []string{"--dry-run", "-dry-run", "build"}},
		{rspecRunner, "rspec", nil, []string{"--dry-run"}},
		{phpunitRunner, "phpunit", nil, []string{"--list-tests", "--list-tests-xml", "--list-suites", "--list-groups"}},
		{ctestRunner, "ctest", nil, []string{"-N", "--show-only"}},
		{gradleRunner, "gradle", []string{"test", "check"}, []string{"--dry-run", "-m", "--test-dry-run"}},
		{gradleRunner, "gradlew", []string{"test", "check"}, []string{"--dry-run", "-m", "--test-dry-run"}},
		{dotnetRunner, "dotnet", []string{"test"}, []string{"--list-tests", "-t"}},
	}
}

// onlyLists returns the runner that the command ends with, if that only lists or
// compiles. Where a later step follows, that may be the one that runs the tests.
func (c *commandLine) onlyLists() (runner string, ok bool) {
	steps := slices.DeleteFunc(slices.Clone(c.steps), func(words []string) bool {
		return isFilter(words[0]) || slices.Contains([]string{"echo", "true", "tee", "wc", "sort", "cat"}, words[0])
	})
	if len(steps) == 0 {
		return "", false
	}
	last := commandLine{steps: steps[len(steps)-1:]}
	for _, l := range listers() {
		if allHave(last.calls(l.program, l.subcommands...), l.flags...) && allHave(c.calls(l.program, l.subcommands...), l.flags...) {
			return l.runner, true
		}
	}
	return "", false
}

// listedBy returns the runner whose list of tests ends with this line, if any.
func listedBy(lastLine string) (runner string, ok bool) {
	switch text := strings.TrimSpace(lastLine); {
	case strings.HasPrefix(lastLine, "  Executable ") && strings.HasSuffix(text, ")"),
		text != "" && isDigit(text[0]) && strings.Contains(text, " test") && (strings.HasSuffix(text, " benchmarks") || strings.HasSuffix(text, " benchmark")):
		return cargoRunner, true
	case strings.HasPrefix(text, "Total: ") && strings.Contains(text, " test") && strings.Contains(text, " in ") && strings.Contains(text, " file"):
		return playwrightRunner, true
	case strings.HasPrefix(text, "Total Tests: "):
		return ctestRunner, true
	}
	return "", false
}
