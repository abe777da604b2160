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
)

// The flags of Go files.
const (
	// flagStartsPrograms marks a file that can start a program.
	flagStartsPrograms = "starts programs"
	// flagNamesGo marks a file with the string "go", which may be a command.
	flagNamesGo = "names go"
	// flagAlwaysBuilt marks a file without build constraints.
	flagAlwaysBuilt = "always built"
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
		if slices.ContainsFunc(programStarters[:], func(starter string) bool { return hasPathPrefix(imported, starter) }) {
			found.add(factFlag, flagStartsPrograms)
		}
	}
	contains := func(part string) bool { return bytes.Contains(text, []byte(part)) }
	if slices.ContainsFunc(programCalls[:], contains) {
		found.add(factFlag, flagStartsPrograms)
	}
	if contains(`"go",`) || contains(`"go build`) || contains(`"go run`) {
		found.add(factFlag, flagNamesGo)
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
	for _, pattern := range embedPatterns(text) {
		found.add(factEmbed, pattern)
	}
	for _, mentioned := range mentionedPaths(text, "testdata") {
		found.add(factPath, mentioned)
	}
	for _, mentioned := range mentionedPaths(text, "..") {
		if strings.HasPrefix(mentioned, "../") && (strings.Contains(mentioned, ".go") || strings.Contains(mentioned, "testdata")) {
			found.add(factPath, mentioned)
		}
	}
	return found, nil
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

// embedPatterns returns the patterns of a file's //go:embed lines.
func embedPatterns(text []byte) []string {
	var patterns []string
	for _, after := range bytes.Split(text, []byte("//go:embed"))[1:] {
		line, _, _ := bytes.Cut(after, []byte("\n"))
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

// hasPathPrefix reports whether a slash-separated path is prefix or lies below it.
func hasPathPrefix(path, prefix string) bool {
	rest, ok := strings.CutPrefix(path, prefix)
	return ok && (rest == "" || rest[0] == '/')
}
