package config

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/spec"
)

// maxNameLength is the most characters in a check's name or an ID.
const maxNameLength = 200

// ValidName accepts a name that can be typed as one argument of a command and
// printed safely: letters of any script, digits and . _ - : /, not starting
// with a hyphen.
func ValidName(name string) error {
	const way = "use letters, digits and . _ - : /, and start with a letter or digit"
	switch {
	case name == "":
		return hint.Wrap(errors.New("the name is empty"), way)
	case utf8.RuneCountInString(name) > maxNameLength:
		return hint.Wrap(fmt.Errorf("the name %.30q… is longer than %d characters", name, maxNameLength), "choose a shorter one")
	case name[0] == '-':
		return hint.Wrap(fmt.Errorf("the name %q would be read as a flag", name), way)
	}
	for _, r := range name {
		if !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) && !strings.ContainsRune("._-:/", r) {
			return hint.Wrap(fmt.Errorf("the name %q contains %q", name, r), way)
		}
	}
	return nil
}

// cleanPath returns the slash-separated, shortest form of a path that is
// relative to the root, or an error if it leads out of the work tree. A
// backslash is a separator on every system, since a config is shared.
func cleanPath(name string) (string, error) {
	return inside(name, strings.ReplaceAll(name, `\`, "/"))
}

// CleanGlob is cleanPath for a pattern. In one that uses slashes, a backslash
// before a bracket or brace keeps its meaning as an escape.
func CleanGlob(pattern string) (string, error) {
	slashed := []byte(pattern)
	escapes := strings.Contains(pattern, "/")
	for i, c := range slashed {
		if c == '\\' && (!escapes || i+1 == len(slashed) || !strings.ContainsRune("[]{}", rune(slashed[i+1]))) {
			slashed[i] = '/'
		}
	}
	cleaned, err := inside(pattern, string(slashed))
	switch {
	case err != nil:
		return "", err
	case strings.HasPrefix(strings.TrimSpace(pattern), "!"):
		return "", hint.Wrap(fmt.Errorf("%q: a pattern cannot be negated", pattern), `list what to leave out under "exclude"; a literal path in "inputs" overrides it`)
	case !doublestar.ValidatePattern(cleaned):
		return "", hint.Wrap(fmt.Errorf("%q is not a valid pattern", pattern), "close every [ and {, or put a backslash before it")
	case cleaned == ".":
		return "**", nil
	}
	return cleaned, nil
}

func inside(typed, slashed string) (string, error) {
	slashed = strings.TrimSpace(slashed)
	cleaned := path.Clean(slashed)
	drive := len(slashed) > 2 && slashed[1:3] == ":/"
	switch {
	case strings.ContainsFunc(slashed, unicode.IsControl):
		return "", hint.Wrap(fmt.Errorf("%q contains a control character", typed), `in "double quotes" \t, \n and \b are escapes: write paths with /`)
	case drive, path.IsAbs(cleaned), strings.HasPrefix(slashed, "~/"):
		return "", hint.Wrap(fmt.Errorf("%q is an absolute path", typed), "write it relative to the root of the work tree, with no leading /")
	case cleaned == "..", strings.HasPrefix(cleaned, "../"):
		return "", hint.Wrap(fmt.Errorf("%q is outside the work tree", typed), "write it relative to the root of the work tree, whatever a check's dir is")
	}
	return cleaned, nil
}

// cleanOutput refuses the whole tree: outputs are never inputs, so such a
// check would depend on nothing.
func cleanOutput(pattern string) (string, error) {
	cleaned, err := CleanGlob(pattern)
	if err == nil && strings.Trim(cleaned, "*/") == "" {
		return "", hint.Wrap(fmt.Errorf("%q would make every file an output", pattern), "name the file or directory that the command writes")
	}
	return cleaned, err
}

func cleanRef(typed string) (string, error) {
	ref := spec.Ref(strings.TrimSpace(typed))
	if ref.Remote() {
		return string(ref), nil
	}
	file, err := cleanPath(ref.Path())
	return string(spec.NewRef(file, ref.Fragment())), err
}

func cleanVariable(name string) (string, error) {
	name = strings.TrimSpace(name)
	if strings.ContainsAny(name, "=$%*? \t\n") {
		// The value is not repeated: it may be a secret.
		bare, _, _ := strings.Cut(name, "=")
		return "", hint.Wrap(fmt.Errorf("the entry for %q is not just a variable's name", bare), `list names only, as in env = ["GOFLAGS"]; set values in the command`)
	}
	return name, nil
}

func cleanName(name string) (string, error) {
	name = strings.TrimSpace(name)
	return name, ValidName(name)
}

func trimmed(s string) (string, error) { return strings.TrimSpace(s), nil }
