package cross

import (
	"path"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/run/testresult"
)

// fileOf returns the file that a test's name starts with, or "". For a unit test
// in Rust that is the crate's root, relative to the crate.
func fileOf(test testresult.Test) string {
	file, _, _ := strings.Cut(test.Name, "::")
	if doctest, _, _ := strings.Cut(file, " - "); path.Ext(doctest) == ".rs" {
		return doctest
	}
	if file != test.Name && slices.Contains([]string{".py", ".md", ".rst"}, path.Ext(file)) {
		return file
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
