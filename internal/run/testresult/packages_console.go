package testresult

import (
	"path"
	"slices"
	"strings"
)

// PackageConsole reads the output of npm, pnpm or Cargo, and finds what each
// package's tests printed. It is not safe for concurrent use.
type PackageConsole struct {
	lines    lineWriter
	command  []string
	packages []Package
	router   router
	// consoles has one for each package that printed something.
	consoles map[*Package]*Console
	// current is the package that is printing, or nil.
	current *Package
}

// router tells one tool's packages apart.
type router interface {
	route(line)
	// certain reports, after the last line, whether all went to the right package.
	certain() bool
}

// NewNodeConsole reads the output of an npm or pnpm command that runs in dir.
func NewNodeConsole(command []string, dir string, packages []Package) *PackageConsole {
	c := &PackageConsole{command: command, packages: packages, consoles: map[*Package]*Console{}}
	c.router = &nodeRouter{PackageConsole: c, dir: dir, words: strings.Fields(strings.Join(command, " "))}
	c.lines.each = c.router.route
	return c
}

// NewCargoConsole reads the output of cargo test. Exists reports whether the
// work tree has a file.
func NewCargoConsole(command []string, packages []Package, exists func(path string) bool) *PackageConsole {
	c := &PackageConsole{command: command, packages: packages, consoles: map[*Package]*Console{}}
	c.router = &cargoRouter{PackageConsole: c, exists: exists, ran: map[string]bool{}}
	c.lines.each = c.router.route
	return c
}

// Write takes output in pieces of any size. It never fails.
func (c *PackageConsole) Write(p []byte) (int, error) { return c.lines.Write(p) }

// send gives a line to a package's console. It drops a line of no package.
func (c *PackageConsole) send(to *Package, l line) {
	if to == nil {
		return
	}
	if c.consoles[to] == nil {
		c.consoles[to] = NewConsole(c.command)
	}
	c.consoles[to].read(l)
}

// Results returns the result of each package that has one, by its Suite. It
// reports false where the packages could not be told apart.
func (c *PackageConsole) Results() (map[string]Result, bool) {
	c.lines.flush()
	results := map[string]Result{}
	for pkg, console := range c.consoles {
		if result, known := console.Result(); known {
			results[pkg.Suite] = result
		}
	}
	return results, c.router.certain()
}

// find returns the only package that passes the test, or nil.
func (c *PackageConsole) find(test func(*Package) bool) *Package {
	var found *Package
	for i := range c.packages {
		if !test(&c.packages[i]) {
			continue
		}
		if found != nil {
			return nil
		}
		found = &c.packages[i]
	}
	return found
}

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

// maxWaitingLines bounds the lines that wait for their header.
const maxWaitingLines = 100_000

// cargoRouter pairs the nth "Running" or "Doc-tests" line with the nth test
// binary that says "running". Cargo prints the first to standard error and the
// binary prints to standard output, so either may arrive first.
type cargoRouter struct {
	*PackageConsole
	exists func(path string) bool
	// ran holds the files of the targets so far, and last is the latest one's crate.
	ran  map[string]bool
	last *Package

	headers  []cargoHeader
	waiting  []line
	doctests bool // the current binary holds them
	lost     bool
}

type cargoHeader struct {
	line  line
	crate *Package
}

func (r *cargoRouter) route(l line) {
	text := strings.TrimSpace(l.text)
	switch {
	case r.lost:
		return
	case strings.HasPrefix(l.text, "     Running "):
		r.headers = append(r.headers, cargoHeader{l, r.crateOf(strings.TrimPrefix(text, "Running "))})
	case strings.HasPrefix(l.text, "   Doc-tests "):
		r.headers = append(r.headers, cargoHeader{l, r.named(strings.TrimPrefix(text, "Doc-tests "))})
	default:
		r.waiting = append(r.waiting, l)
	}
	for len(r.waiting) > 0 && r.take(r.waiting[0]) {
		r.waiting = r.waiting[1:]
	}
	r.lost = len(r.waiting) > maxWaitingLines || len(r.headers) > maxWaitingLines
}

// take passes a line on, unless it starts a binary whose header has yet to come.
func (r *cargoRouter) take(l line) bool {
	_, rest, counted := cutNumber(strings.TrimPrefix(l.text, "running "))
	startsBinary := counted && strings.HasPrefix(l.text, "running ") && (rest == " tests" || rest == " test")
	switch {
	case startsBinary && len(r.headers) > 0:
		header := r.headers[0]
		r.headers, r.current = r.headers[1:], header.crate
		r.doctests = strings.Contains(header.line.text, "Doc-tests")
		r.send(r.current, header.line)
	case startsBinary && !r.doctests: // rustdoc runs its tests in up to two batches
		return false
	}
	r.send(r.current, l)
	return true
}

func (r *cargoRouter) certain() bool { return !r.lost && len(r.headers)+len(r.waiting) == 0 }

func (r *cargoRouter) named(target string) *Package {
	return r.find(func(p *Package) bool { return strings.ReplaceAll(p.Suite, "-", "_") == target })
}

// crateOf reads "unittests src/lib.rs (target/debug/deps/NAME-HASH)". The file is
// relative to its crate. Cargo takes one crate after another, and each file once.
func (r *cargoRouter) crateOf(header string) *Package {
	header, isUnit := strings.CutPrefix(strings.ReplaceAll(header, `\`, "/"), "unittests ")
	file, binary, _ := strings.Cut(header, " (")
	target, _, _ := strings.Cut(path.Base(binary), "-")
	mayHave := func(p *Package) bool {
		return p != nil && !r.ran[path.Join(p.Dir, file)] && r.exists(path.Join(p.Dir, file))
	}
	crate := r.named(target)
	switch {
	case isUnit && mayHave(crate):
	case mayHave(r.last):
		crate = r.last
	default:
		crate = r.find(mayHave)
	}
	if crate != nil {
		r.ran[path.Join(crate.Dir, file)] = true
	}
	r.last = crate
	return crate
}
