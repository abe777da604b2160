package split

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/jsonedit"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

func isNodeSource(name string) bool {
	switch path.Ext(name) {
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte", ".astro", ".mdx", ".css", ".scss", ".less", ".sh":
		return true
	default:
		return isTSConfig(name) || isTestSettings(name) || isLintSettings(name)
	}
}

func isTSConfig(name string) bool {
	return (strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "jsconfig")) && strings.HasSuffix(name, ".json")
}

// isTestSettings reports whether a test runner or compiler loads a file of that name by itself.
func isTestSettings(name string) bool {
	return hasAnyPrefix(name, "jest.", "vitest.", "vite.config.", "babel.config.", ".babelrc", ".mocharc", "ava.config.", "playwright.config.", "karma.conf.")
}

func isLintSettings(name string) bool {
	return hasAnyPrefix(name, "eslint.config.", ".eslintrc", "stylelint.config.", ".stylelintrc")
}

func hasAnyPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// importMarks are what a package's name may follow in a source file.
var importMarks = [...]string{"from", "import", "require", "resolve", "mock", "Mock", "Actual", "extends", "preset", "node_modules/"}

// parseNodeSource finds imports that no manifest declares. They work, since npm
// links every member into the root's node_modules.
func parseNodeSource(name string, text []byte) facts {
	var found facts
	for _, mark := range importMarks {
		for _, after := range bytes.Split(text, []byte(mark))[1:] {
			after = bytes.TrimLeft(bytes.TrimPrefix(after, []byte(`":`)), " \t\r\n(:[")
			if startsWithQuote(after) {
				addPackage(&found, after[1:])
			} else if strings.HasSuffix(mark, "/") {
				addPackage(&found, after)
			}
		}
	}
	if isTSConfig(name) {
		return found // its "paths" may list every package
	}
	// A name with a scope can mean nothing else, wherever it stands.
	for at := 1; at < len(text); at++ {
		if text[at] == '@' && startsWithQuote(text[at-1:]) {
			addPackage(&found, text[at:])
		}
	}
	return found
}

// addPackage notes the package of the specifier that text starts with.
func addPackage(found *facts, text []byte) {
	name, rest, isDeep := strings.Cut(string(text[:wordEnd(text)]), "/")
	if strings.HasPrefix(name, "@") && isDeep {
		rest, _, _ = strings.Cut(rest, "/")
		name += "/" + rest
	}
	if name != "" && name[0] != '.' {
		found.add(factImport, name)
	}
}

// useTopSettings makes every part depend on what the settings at the top load.
// Tools find those by themselves, so no member names them.
func (w *workspace) useTopSettings() {
	lints := strings.Contains(strings.Join(w.request.Command, " "), "lint")
	w.newTracer(w.shared, w.top).readShared(w.top, func(name string) bool {
		return isTestSettings(name) || lints && isLintSettings(name)
	})
}

// useAliases makes every part depend on a member that TypeScript's "paths", at
// the top, let it import under another name than the member's own.
func (w *workspace) useAliases() {
	found := w.reader.read(w.top, parser{id: "tsconfig", reads: isTSConfig, parse: parseTSConfig, skipsIgnored: true})
	if found.first(factDoubt) != "" {
		w.shared.use(w.anyPackage)
	}
	for _, alias := range found.texts(factAlias) {
		name, target, _ := strings.Cut(alias, " ")
		for _, m := range w.members {
			imported, ok := importedAs(name, target, m.dir.path[len(w.top.join("")):])
			if ok && !pathglob.Within(imported, m.name) {
				w.shared.use(m.group)
			}
		}
	}
}

// importedAs returns the name under which an alias leads into a directory, if it does.
// The alias and its target may each have one "*".
func importedAs(alias, target, dir string) (name string, ok bool) {
	if pathglob.Within(target, dir) {
		return alias, true
	}
	beforeStar, _, hasStar := strings.Cut(target, "*")
	starred, ok := strings.CutPrefix(dir, beforeStar)
	return strings.Replace(alias, "*", starred, 1), hasStar && ok
}

// parseTSConfig finds the aliases in a tsconfig.json.
func parseTSConfig(_ string, text []byte) (facts, error) {
	settings, err := jsonedit.Parse(text)
	if err != nil {
		return nil, err
	}
	options := settings.Root().Get("compilerOptions")
	var found facts
	for _, alias := range options.Get("paths").Keys() {
		for _, target := range options.Get("paths").Get(alias).Texts() {
			found.add(factAlias, alias+" "+path.Join(options.Get("baseUrl").Text(), target))
		}
	}
	return found, nil
}
