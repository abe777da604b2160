package split

import (
	"bytes"
	"go/build"
	goparser "go/parser"
	"go/token"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// The flags of Go files.
const (
	// flagStartsPrograms marks a file that can start a program.
	flagStartsPrograms = "starts programs"
	// flagNamesGo marks a file with the string "go", which may be a command.
	flagNamesGo = "names go"
	// flagAlwaysBuilt marks a file without build constraints.
	flagAlwaysBuilt = "always built"
	// flagListsSources marks a file that looks for Go files or test data in directories.
	flagListsSources = "lists sources"
	// flagMain marks a file of a command.
	flagMain = "main"
)

// programStarters are the packages, with those below them, whose importers start programs.
var programStarters = [...]string{
	"os/exec",
	"golang.org/x/sys/execabs",
	"golang.org/x/tools/go/packages",
	"golang.org/x/tools/go/analysis/analysistest",
	"github.com/rogpeppe/go-internal/testscript",
	"github.com/onsi/gomega/gexec",
	"github.com/google/go-cmdtest",
	"github.com/testcontainers/testcontainers-go",
	"gotest.tools/icmd",
	"gotest.tools/v3/icmd",
	"rsc.io/script",
}

// programCalls start a program without any of those packages.
var programCalls = [...]string{".StartProcess(", ".ForkExec(", "syscall.Exec(", "unix.Exec("}

// isGoFile is false for the names that the go command passes over.
func isGoFile(name string) bool { return strings.HasSuffix(name, ".go") && !hiddenFromGo(name) }

func hiddenFromGo(name string) bool { return name[0] == '.' || name[0] == '_' }

func isGoTest(name string) bool { return strings.HasSuffix(name, "_test.go") && !hiddenFromGo(name) }

func isGoSource(name string) bool { return isGoFile(name) && !isGoTest(name) }

// parseGo finds what a Go file depends on, whatever its build constraints say.
func parseGo(name string, text []byte) (facts, error) {
	file, err := goparser.ParseFile(token.NewFileSet(), "", text, goparser.ImportsOnly|goparser.SkipObjectResolution)
	var found facts
	if err != nil {
		found.add(factFlag, flagAlwaysBuilt) // so that the go command reports it
		return found, err
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		found.add(factImport, imported)
		if slices.ContainsFunc(programStarters[:], func(starter string) bool { return pathglob.Within(imported, starter) }) {
			found.add(factFlag, flagStartsPrograms)
		}
	}
	if containsAny(text, programCalls[:]...) {
		found.add(factFlag, flagStartsPrograms)
	}
	if containsAny(text, `"go",`, `"go build`, `"go run`) {
		found.add(factFlag, flagNamesGo)
	}
	if containsAny(text, "Walk", "ReadDir(", "Glob(", "ParseDir(") && containsAny(text, `".go"`, `*.go"`, `"_test.go"`, `"go/parser"`, "*/testdata") {
		found.add(factFlag, flagListsSources)
	}
	if file.Name.Name == "main" {
		found.add(factFlag, flagMain)
	}
	usesCgo := found.has(factImport, "C")
	if usesCgo {
		found.add(factDoubt, name+" uses cgo")
	}
	if !usesCgo && !hasBuildConstraint(name, text[:file.Package-1]) {
		found.add(factFlag, flagAlwaysBuilt)
	}
	for _, pattern := range EmbedPatterns(text) {
		found.add(factEmbed, pattern)
	}
	return append(found, goPaths(text, isGoTest(name))...), nil
}

// goPaths returns the paths in a Go file that may lead to another package's
// files. Fewer count outside tests, where most are comments, and where each
// would be passed on to all importers.
func goPaths(text []byte, inTest bool) facts {
	var found facts
	if containsAny(text, `"testdata"`) {
		found.add(factPath, "testdata")
	}
	for mention := range mentions(text) {
		clean := cleanMention(mention)
		isOutward, isSource := leadsOutward(clean), strings.HasSuffix(clean, ".go") || strings.Contains(clean, ".go/")
		if strings.Contains(clean, "testdata") || isOutward && isSource || inTest && (isOutward || isSource) {
			found.add(factPath, clean)
		}
	}
	return found
}

// hasBuildConstraint reports whether a file's name, or its text above the package
// clause, keeps it out of some builds.
func hasBuildConstraint(name string, header []byte) bool {
	if bytes.Contains(header, []byte("//go:build")) || bytes.Contains(header, []byte("+build")) {
		return true
	}
	nowhere := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	builtAnywhere, _ := nowhere.MatchFile(".", name)
	return !builtAnywhere
}

// EmbedPatterns returns the patterns of a Go file's //go:embed lines.
func EmbedPatterns(text []byte) []string {
	var patterns []string
	for line := range bytes.Lines(text) {
		line, isDirective := bytes.CutPrefix(bytes.TrimLeft(line, " \t"), []byte("//go:embed"))
		if !isDirective {
			continue
		}
		for rest := strings.TrimSpace(string(line)); rest != ""; rest = strings.TrimSpace(rest) {
			word, err := strconv.QuotedPrefix(rest)
			pattern, _ := strconv.Unquote(word)
			if err != nil {
				word = strings.Fields(rest)[0]
				pattern = word
			}
			patterns = append(patterns, strings.TrimPrefix(pattern, "all:"))
			rest = rest[len(word):]
		}
	}
	return patterns
}
