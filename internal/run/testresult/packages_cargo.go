package testresult

import (
	"path"
	"strings"
)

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
