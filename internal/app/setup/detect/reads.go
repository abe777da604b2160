package detect

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/tree/split"
)

// Use is a sign that the project's checks read a file.
type Use struct {
	Path string `json:"path"`
	// Why follows the path in a sentence, as "is embedded by main.go".
	Why string `json:"why"`
	// Certain is false where code only mentions the file.
	Certain bool `json:"-"`
}

var (
	// includedPath finds a file that Rust includes, or that JavaScript imports as text.
	includedPath = memo.Regexp(`(?:include_(?:str|bytes)!\s*\([^"]*|\b(?:from|import|require)\s*\(?\s*)["']([^"'\n?]+\.[A-Za-z]+)["'?]`)
	// doctestGlob finds the files whose examples pytest runs.
	doctestGlob = memo.Regexp(`--doctest-glob["',\s=\\]+([^\s"',\\]+)`)
	// wayUp finds signs that a Go test leaves its package's directory.
	wayUp = memo.Regexp(`"\.\.["/]|runtime\.Caller|show-toplevel|GOMOD|(?i:(repo|project|module|source)_?root|\broot(dir)?\()`)
	// walksDown finds signs that a test goes through all files below a directory.
	walksDown = memo.Regexp(`Walk|\.walk\(|rglob|recursive|Sybil`)
	// pathLike finds the words of a line that may be a path or a glob.
	pathLike = memo.Regexp(`[\pL\pN_.*/:@+-]+`)
)

// Uses returns, sorted, those of the files that a check may read, each with the
// surest sign of that. It errs towards too many.
func (t *Tree) Uses(files []string) []Use {
	if len(files) == 0 {
		return nil
	}
	s := &search{files: slices.Sorted(slices.Values(files)), byName: map[string][]string{}, uses: map[string]Use{}}
	for _, file := range s.files {
		s.byName[path.Base(file)] = append(s.byName[path.Base(file)], file)
		switch {
		case isTestData(file):
			s.note(file, "is test data", true)
		case path.Ext(file) == ".go" && !strings.Contains("/"+file, "/.") && !strings.Contains("/"+file, "/_"):
			s.note(file, "is Go source", true)
		}
	}
	for _, source := range t.files {
		text := t.sourceText(source)
		s.findIncludes(source, text)
		s.findMentions(source, text)
	}
	var uses []Use
	for _, file := range s.files {
		if use, ok := s.uses[file]; ok {
			uses = append(uses, use)
		}
	}
	return uses
}

// search looks through source files for the files in question.
type search struct {
	files  []string // sorted
	byName map[string][]string
	uses   map[string]Use
}

func (s *search) note(file, why string, certain bool) {
	if old, ok := s.uses[file]; !ok || certain && !old.Certain {
		s.uses[file] = Use{file, why, certain}
	}
}

// noteMatches notes the files that a pattern from the root matches, or that lie
// in a directory which it matches.
func (s *search) noteMatches(pattern, why string, certain bool) {
	prefix := pattern[:strings.IndexAny(pattern+"*", `*?[{\`)]
	from, _ := slices.BinarySearch(s.files, prefix)
	for _, file := range s.files[from:] {
		if !strings.HasPrefix(file, prefix) {
			break
		}
		if doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file) {
			s.note(file, why, certain)
		}
	}
}

func (s *search) findIncludes(source, text string) {
	dir := path.Dir(source)
	if path.Ext(source) == ".go" {
		for _, pattern := range split.EmbedPatterns([]byte(text)) {
			s.noteMatches(path.Join(dir, pattern), "is embedded by "+source, true)
		}
	}
	if strings.Contains(text, "include_") || strings.Contains(text, ".md") || strings.Contains(text, ".txt") {
		for _, match := range includedPath().FindAllStringSubmatch(text, -1) {
			s.noteMatches(path.Join(dir, match[1]), "is included by "+source, true)
		}
	}
	if strings.Contains(text, "--doctest-glob") {
		for _, match := range doctestGlob().FindAllStringSubmatch(text, -1) {
			s.noteMatches(path.Join(dir, "**", match[1]), "is a doctest, by "+source, true)
		}
	}
}

// findMentions takes every path in the code, outside comments, for one that is read.
func (s *search) findMentions(source, text string) {
	why, mayList := "is named in "+source, mayListFiles(source)
	// A path may be meant from any directory above the source. But Go runs a
	// package's tests in its own directory, so there it takes a way up.
	dirs := selfAndParents(path.Dir(source))
	if strings.HasSuffix(source, "_test.go") && !wayUp().MatchString(text) {
		dirs = dirs[:1]
	}
	walks := mayList && walksDown().MatchString(text)
	for _, name := range pathsIn(text) {
		namesProse := len(s.byName[path.Base(name)]) > 0 || strings.Contains(name, "/") && hasProseExtension(name)
		if !mayList && !namesProse {
			continue
		}
		pattern := name
		if walks && hasProseExtension(name) && strings.TrimPrefix(name, "*") == path.Ext(name) {
			pattern = "**/*" + path.Ext(name)
		}
		for _, dir := range dirs {
			s.noteMatches(path.Join(dir, pattern), why, false)
		}
		// A path that is put together from pieces shows only its last name.
		if named := s.byName[name]; len(named) == 1 && hasProseExtension(name) {
			s.note(named[0], why, false)
		}
	}
}

// pathsIn returns the words of a source, outside comments, that may be relative paths or globs.
func pathsIn(text string) []string {
	var paths []string
	for line := range strings.Lines(text) {
		if !strings.ContainsAny(line, `"'/.`+"`") || isComment(strings.TrimSpace(line)) {
			continue
		}
		for _, at := range pathLike().FindAllStringIndex(line, -1) {
			word := line[at[0]:at[1]]
			quoted := at[0] > 0 && strings.ContainsRune("\"'`", rune(line[at[0]-1]))
			if (quoted || strings.ContainsAny(word, "./")) && !strings.Contains(word, "://") {
				paths = append(paths, trimDots(word))
			}
		}
	}
	return list.Filter(list.Distinct(paths), func(name string) bool { return name != "" })
}

// trimDots returns a relative path without its leading "../", or "" where it has no name in it.
func trimDots(word string) string {
	name := strings.TrimPrefix(path.Clean("/"+strings.TrimRight(word, ".:")), "/")
	if strings.Trim(name, "*/.") == "" {
		return ""
	}
	return name
}

func selfAndParents(dir string) []string {
	dirs := []string{dir}
	for dir != "." {
		dir = path.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

func isComment(line string) bool {
	return slices.ContainsFunc([]string{"//", "/*", "* ", "# "}, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
}

// sourceText returns what a file says that could make a check read another: all
// of the project's own code, the scripts of its checks, and the settings of pytest.
func (t *Tree) sourceText(file string) string {
	switch {
	case isVendored(file) || strings.Contains("/"+path.Dir(file), "/.") && path.Dir(file) != ".":
		return ""
	case isCode(file) || (words{path.Base(file)}).has("pom.xml", "Makefile", "GNUmakefile", "makefile"):
		return t.text(".", file)
	case path.Base(file) == "package.json":
		return t.checkScripts(path.Dir(file))
	case isPythonSettings(file):
		sections := strings.Split("\n"+t.text(".", file), "\n[")
		return strings.Join(list.Filter(sections, func(section string) bool {
			header, _, _ := strings.Cut(section, "\n")
			return strings.Contains(header, "pytest")
		}), "\n")
	}
	return ""
}

func isCode(file string) bool {
	return slices.Contains(strings.Fields(
		".go .rs .py .js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte .astro .java .kt .kts .gradle .scala .rb .php .cs .c .cc .cpp .h .sh .bats"), path.Ext(file))
}

func isPythonSettings(file string) bool {
	return words{path.Base(file)}.has("pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini")
}

// mayListFiles reports whether a source is of a kind that reads whole
// directories of the project: a test, or what sets tests up.
func mayListFiles(source string) bool {
	name := strings.ToLower(path.Base(source))
	isTest := isTestData(source) || strings.Contains(name, "test") || strings.Contains(name, ".spec.")
	return isTest && !strings.Contains(name, ".config.") || name == "build.rs" || isPythonSettings(source)
}

// isTestData reports whether a file lies in a directory that holds tests or their data.
func isTestData(file string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(file)), "/"), func(dir string) bool {
		return slices.Contains(strings.Fields(
			"testdata test-data test_data test tests fixture fixtures test-fixtures snapshots golden goldens e2e"), strings.Trim(dir, "_"))
	})
}
