package testresult

import (
	"path"
	"slices"
	"strings"
)

// nodeRouter knows two layouts. pnpm starts each line with "DIR SCRIPT: ". npm,
// and pnpm with one script at a time, print "> NAME@VERSION SCRIPT" first.
type nodeRouter struct {
	*PackageConsole
	dir   string
	words []string // of the command
	// started counts the headers of the command's script.
	started int
	// guessed is set once a header had no name, as npm prints it for a package
	// without a version. Its place in the order then says whose it is.
	guessed, outOfOrder bool
	afterHeader         bool
	byPrefix            map[string]*Package
}

func (r *nodeRouter) route(l line) {
	header, isHeader := strings.CutPrefix(l.text, "> ")
	isHeader = isHeader && !r.afterHeader // the next line is the script's text
	r.afterHeader = isHeader
	if isHeader {
		r.start(strings.Fields(header))
	}
	prefix, rest, _ := strings.Cut(l.text, " ")
	script, text, _ := strings.Cut(rest, " ")
	if strings.HasSuffix(script, ":") && r.current == nil {
		l.text = text
		r.send(r.prefixed(prefix), l)
		return
	}
	r.send(r.current, l)
}

func (r *nodeRouter) start(header []string) {
	isScript := func(word string) bool { return slices.Contains(r.words, word) }
	switch {
	case len(header) == 1 && isScript(header[0]) && r.started < len(r.packages):
		r.current, r.guessed = &r.packages[r.started], true
		r.started++
	case len(header) == 1 && isScript(header[0]):
		r.guessed, r.outOfOrder = true, true
	case len(header) == 1 && isScript(strings.TrimPrefix(header[0], "pre")):
		r.current = nil
	case len(header) > 1 && strings.LastIndex(header[0], "@") > 0:
		name := header[0][:strings.LastIndex(header[0], "@")]
		named := r.find(func(p *Package) bool { return p.Suite == name })
		if named == nil {
			return // a script of the root, or of a package that the current one calls
		}
		r.current = named
		if isScript(header[1]) {
			r.outOfOrder = r.outOfOrder || r.started >= len(r.packages) || named != &r.packages[r.started]
			r.started++
		}
	}
}

// prefixed returns the package in a directory, whose start pnpm may have cut to "...".
func (r *nodeRouter) prefixed(prefix string) *Package {
	if pkg, ok := r.byPrefix[prefix]; ok {
		return pkg
	}
	end, isCut := strings.CutPrefix(prefix, "...")
	dir := path.Join(r.dir, prefix)
	pkg := r.find(func(p *Package) bool { return p.Dir == dir || isCut && strings.HasSuffix(p.Dir, end) })
	if r.byPrefix == nil {
		r.byPrefix = map[string]*Package{}
	}
	if pkg != nil {
		r.byPrefix[prefix] = pkg
	}
	return pkg
}

func (r *nodeRouter) certain() bool {
	return !r.guessed || !r.outOfOrder && r.started == len(r.packages)
}
