package testresult

import (
	"path"
	"strconv"
	"strings"
)

// cutNumber reads the count with which text starts.
func cutNumber(text string) (n int, rest string, ok bool) {
	end := 0
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	if end == 0 || end > 9 {
		return 0, text, false
	}
	n, _ = strconv.Atoi(text[:end])
	return n, text[end:], true
}

// startsWithDuration reports whether text starts like "0.25s".
func startsWithDuration(text string) bool {
	rest := strings.TrimLeft(text, "0123456789.")
	return len(rest) < len(text) && (strings.HasPrefix(rest, "s") || strings.HasPrefix(rest, " seconds"))
}

// only reports whether text is made of the given characters and is not empty.
func only(text, characters string) bool {
	return text != "" && strings.IndexByte(characters, text[0]) >= 0 && strings.Trim(text, characters) == ""
}

func isWordByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || isDigit(c) || c == '_' || c >= 0x80
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// withoutDuration drops a last " (3 ms)", " (1.2s)" or " [0.3ms]" from a test's name.
func withoutDuration(name string) string {
	at := max(strings.LastIndex(name, " ("), strings.LastIndex(name, " ["))
	if at < 0 || len(name) < at+len(" (1s)") || strings.IndexByte(")]", name[len(name)-1]) < 0 {
		return name
	}
	duration := strings.TrimPrefix(name[at+2:len(name)-1], "< ")
	if duration != "" && isDigit(duration[0]) && only(duration, "0123456789. µmsh") && strings.ContainsAny(duration, "msh") {
		return name[:at]
	}
	return name
}

// isScriptFile reports whether text is the path of a JavaScript or TypeScript file.
func isScriptFile(text string) bool {
	switch path.Ext(text) {
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx":
		return true
	}
	return false
}

// filePrefix returns the start of the full names of a script file's tests.
func filePrefix(file string) string {
	return strings.TrimPrefix(strings.ReplaceAll(file, `\`, "/"), "./") + groupMark
}

// cutClass parts "pkg.Class.method(1.5)" after the class and its dot.
func cutClass(name string) (prefix, method string) {
	head, _, _ := strings.Cut(name, "(")
	head, _, _ = strings.Cut(head, " ")
	at := strings.LastIndexByte(head, '.') + 1
	return name[:at], name[at:]
}
