package detect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// maxExcluded bounds each list of patterns. What is past it stays an input.
const maxExcluded = 40

// Excluded is the files that no check reads, as patterns.
//
// No pattern has a **, or matches any directory but one of settings. So a
// fixture that is added later, anywhere, is an input.
type Excluded struct {
	Settings []string `json:"settings"`
	Licences []string `json:"licences"`
	Prose    []string `json:"prose"`
	// Kept are files of those kinds that stay inputs, since a check may read them.
	Kept []Use `json:"kept"`
}

// Patterns returns all the patterns.
func (e Excluded) Patterns() []string { return slices.Concat(e.Settings, e.Licences, e.Prose) }

// settingsPaths are those of CI, editors and coding agents. They leave out
// .editorconfig, which formatters read, and folders that may hold scripts.
func settingsPaths() []string {
	return strings.Fields(`.github/workflows .github/ISSUE_TEMPLATE .github/CODEOWNERS .github/FUNDING.yml .github/dependabot.yml
		.github/renovate.json .gitlab-ci.yml .circleci/config.yml .travis.yml .readthedocs.yaml .vscode .idea .zed .devcontainer
		.claude/settings.json .codex/hooks.json .cursor/hooks.json .cursor/rules .gemini/settings.json`)
}

// findExcluded lists what the project has now. Each pattern is given up where
// a check may read a file that it matches.
func findExcluded(t *Tree) Excluded {
	settings := map[string][]string{}
	var licences, prose, candidates []string
	known := settingsPaths()
	for _, file := range t.files {
		at := slices.IndexFunc(known, func(setting string) bool { return pathglob.Within(file, setting) })
		switch {
		case at >= 0:
			settings[known[at]] = append(settings[known[at]], file)
		case isTestData(file) || slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool { return !isPlainName(name) }):
			continue
		case isLicence(file):
			licences = append(licences, file)
		case isProse(file):
			prose = append(prose, file)
		default:
			continue
		}
		candidates = append(candidates, file)
	}
	excluded := Excluded{Settings: []string{}, Kept: append([]Use{}, t.Uses(candidates)...)}
	used := map[string]bool{}
	for _, use := range excluded.Kept {
		used[use.Path] = true
	}
	for _, setting := range slices.Sorted(maps.Keys(settings)) {
		if !slices.ContainsFunc(settings[setting], func(file string) bool { return used[file] || isCode(file) }) {
			excluded.Settings = append(excluded.Settings, setting)
		}
	}
	unused := func(file string) bool { return !used[file] }
	excluded.Licences = nearestFirst(list.Filter(licences, unused))
	excluded.Prose = nearestFirst(t.prosePatterns(prose, used))
	return excluded
}

// prosePatterns gives a folder of documentation one pattern for each type of
// file, so that a new page there is no input either. Other files are named.
func (t *Tree) prosePatterns(prose []string, used map[string]bool) []string {
	mixed := map[string]bool{} // directories with code, or with prose that is read
	for _, file := range t.files {
		if used[file] || path.Ext(file) == ".go" || path.Ext(file) == ".rs" || isCode(file) && mayListFiles(file) {
			mixed[path.Dir(file)] = true
		}
	}
	var patterns []string
	for _, file := range prose {
		switch dir := path.Dir(file); {
		case used[file]:
		case inDocs(file) && !mixed[dir]:
			patterns = append(patterns, dir+"/*"+path.Ext(file))
		default:
			patterns = append(patterns, pathglob.Escape(file))
		}
	}
	return list.Distinct(patterns)
}

// nearestFirst keeps the patterns nearest to the root, where edits are most frequent.
func nearestFirst(patterns []string) []string {
	slices.SortStableFunc(patterns, func(a, b string) int { return level(a) - level(b) })
	return append([]string{}, list.First(patterns, maxExcluded)...)
}

func isLicence(file string) bool {
	name := strings.ToUpper(strings.TrimSuffix(strings.TrimSuffix(file, ".md"), ".txt"))
	kind, variant, _ := strings.Cut(name, "-")
	return !strings.ContainsAny(variant, "./") && slices.Contains([]string{"LICENSE", "LICENCE", "COPYING", "NOTICE", "AUTHORS"}, kind)
}

// isProse reports whether a file is written for people. Markdown among the
// sources may be a prompt or a template, so there only the usual names count.
func isProse(file string) bool {
	ext := path.Ext(file)
	if !hasProseExtension(file) || isVendored(file) {
		return false
	}
	name := strings.TrimSuffix(path.Base(file), ext)
	usual := slices.Contains(strings.Fields("README CHANGELOG CHANGES HISTORY CONTRIBUTING SECURITY CODE_OF_CONDUCT AGENTS CLAUDE GEMINI"), strings.ToUpper(name))
	return usual || inDocs(file) || path.Dir(file) == "." || path.Dir(file) == ".github"
}

func hasProseExtension(file string) bool {
	return slices.Contains([]string{".md", ".mdx", ".rst", ".adoc"}, path.Ext(file))
}

func inDocs(file string) bool {
	dirs := strings.Split(path.Dir(file), "/")
	isDocs := func(dir string) bool {
		return slices.Contains([]string{"docs", "doc", "documentation", "website", ".changeset"}, dir)
	}
	return isDocs(dirs[0]) || len(dirs) > 1 && slices.Contains([]string{"apps", "packages"}, dirs[0]) && isDocs(dirs[1])
}

func isVendored(file string) bool {
	return words(strings.Split(file, "/")).has("vendor", "node_modules", "third_party")
}

// readsProse reports whether a script starts a tool that goes through every
// file, prose and settings included.
func readsProse(script string) bool {
	tools := strings.Fields("prettier markdownlint biome dprint oxfmt cspell codespell typos remark vale actionlint yamllint pre-commit sphinx mkdocs vitepress docusaurus astro")
	return slices.ContainsFunc(tools, func(tool string) bool { return strings.Contains(script, tool) })
}
