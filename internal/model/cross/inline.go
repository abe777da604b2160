package cross

import (
	"path"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/run/testresult"
)

// fileOf returns the Rust or Python file that a test's name holds, or "". For a
// unit test in Rust that is the crate's root, relative to the crate.
func fileOf(test testresult.Test) string {
	// A split check puts the package in front, and a doctest has its item behind.
	name, _, isDoctest := strings.Cut(test.Name, " - ")
	segments := strings.Split(name, "::")
	for i, segment := range list.First(segments, 2) {
		isLast := i == len(segments)-1
		switch ext := path.Ext(segment); {
		case strings.Contains(segment, " "):
			return "" // a sentence
		case ext == ".rs" && (isDoctest || !isLast), (ext == ".py" || ext == ".md" || ext == ".rst") && !isLast:
			return segment
		}
	}
	return ""
}

// isInline reports whether a test is written among the code, as doctests and
// Rust's unit tests are. No split of files parts it from that code.
func (p Patterns) isInline(test testresult.Test) bool {
	file := fileOf(test)
	return file != "" && !p.IsTest(file)
}

// mayEdit reports whether the changed code may hold an inline test.
func (c Change) mayEdit(test testresult.Test) bool {
	file := fileOf(test)
	return slices.ContainsFunc(c.Code, func(changed File) bool {
		if strings.HasSuffix("/"+changed.Path, "/"+file) {
			return true
		}
		module, isRust := strings.CutSuffix(changed.Path, ".rs")
		return isRust && strings.Contains(test.Name, "::"+path.Base(strings.TrimSuffix(module, "/mod"))+"::")
	})
}
