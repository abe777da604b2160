package testresult

import (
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
