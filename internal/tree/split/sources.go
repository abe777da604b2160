package split

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// language says how to read the source files of a workspace.
type language struct {
	name     string
	isSource func(name string) bool
	// parse finds what a file says, other than paths.
	parse func(name string, text []byte) facts
}

// sourceParser returns the parser for a language's files in a workspace at top.
// With shared it is for the files of no member, whose paths are all followed.
// Within a member, only a path that may lead out of it matters.
func sourceParser(l language, top *dir, shared bool) parser {
	topNames := map[string]bool{}
	for _, sub := range top.subs {
		topNames[strings.ToLower(sub.name)] = true
	}
	id := l.name + " " + digest.Short(strings.Join(slices.Sorted(maps.Keys(topNames)), "/"))
	if shared {
		id += " shared"
	}
	parse := func(name string, text []byte) (facts, error) {
		found := l.parse(name, text)
		for mention := range mentions(text) {
			clean := cleanMention(mention)
			first, _, isDeep := strings.Cut(clean, "/")
			switch {
			case shared && isTSConfig(name) && path.Ext(clean) != ".json":
				// It lists the packages, and reads only the settings that it extends.
			case leadsOutward(clean), shared && staysInDirectory(mention):
				found.add(factPath, clean)
			case isDeep && topNames[strings.ToLower(first)]:
				found.add(factTopPath, clean)
			}
		}
		return found, nil
	}
	return parser{id: id, reads: l.isSource, parse: parse, skipsIgnored: true}
}

// staysInDirectory reports whether a mention is spelled as a path below its
// directory, as "./setup" and "<rootDir>/setup.js" are. "<rootDir>/packages/*"
// is not: it lists the packages.
func staysInDirectory(mention string) bool {
	clean := cleanMention(mention)
	isList := mention[0] == '/' && strings.HasSuffix(mention, "/") && !strings.Contains(clean, "/")
	return (mention[0] == '.' || mention[0] == '/') && clean != "." && !pathglob.Within(clean, "..") && !isList
}

// tracer makes a group depend on the members that some files import or name by a
// path, whether or not a manifest says so. It follows such paths through the
// files that belong to no member.
type tracer struct {
	*workspace
	user *group
	// home is the directory in which the user's tests run.
	home *dir
	// followed holds the paths of no member that were read.
	followed map[string]bool
}

func (w *workspace) newTracer(user *group, home *dir) *tracer {
	return &tracer{workspace: w, user: user, home: home, followed: map[string]bool{}}
}

// useFacts takes what the files in a directory say.
func (t *tracer) useFacts(in *dir, found facts) {
	if found.first(factDoubt) != "" {
		t.user.use(t.anyPackage)
	}
	t.useNamed(t.user, found.texts(factImport))
	for _, mentioned := range found.texts(factPath) {
		// A path starts at its file or, failing that, where the tests run.
		if !t.follow(path.Join(in.path, mentioned)) {
			t.follow(path.Join(t.home.path, mentioned))
		}
	}
	for _, mentioned := range found.texts(factTopPath) {
		first, _, _ := strings.Cut(mentioned, "/")
		meansOwnFile := t.home != t.top && t.home.byName[first] != nil && in.within(t.home)
		if !meansOwnFile {
			t.follow(path.Join(t.top.path, mentioned))
		}
	}
}

// follow uses what is at a path from the root, and reports whether anything is.
func (t *tracer) follow(target string) bool {
	target = t.root.spell(target)
	d, rest := t.root.nearest(target)
	t.user.use(d.owner)
	if rest != "" && !d.hasStem(rest) {
		return false
	}
	if d.owner != nil || t.followed[target] {
		return true
	}
	t.followed[target] = true
	if rest != "" {
		t.readShared(d, func(name string) bool { return sameStem(name, rest) })
		return true
	}
	for below := range d.all() {
		t.user.use(below.owner)
		if below.owner == nil {
			t.readShared(below, func(string) bool { return true })
		}
	}
	return true
}

// readShared uses the wanted source files of a directory that belongs to no member.
func (t *tracer) readShared(d *dir, wanted func(name string) bool) {
	p := t.sharedSources
	p.reads = func(name string) bool { return wanted(name) && t.sharedSources.reads(name) }
	t.useFacts(d, t.reader.read(d, p))
}
