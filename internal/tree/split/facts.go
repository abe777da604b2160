package split

import (
	"slices"
	"strings"
)

// fact is one thing that a file says: a letter for its kind, and then its text.
type fact string

type factKind byte

const (
	// factDoubt says why a file's other facts may be incomplete.
	factDoubt factKind = '?'
	// factName is the name of a module, package or crate.
	factName factKind = 'n'
	// factImport names a package that is used.
	factImport factKind = 'i'
	// factPath is a relative path that the text mentions.
	factPath factKind = 'p'
	// factTopPath is a path that the text may mean from the top of its workspace.
	factTopPath factKind = 't'
	// factDependencyDir is the directory of a dependency that a manifest gives.
	factDependencyDir factKind = 'd'
	// factPatchDir is a directory that Cargo's [patch] puts in a crate's place.
	factPatchDir factKind = 'r'
	// factMember and factNotMember are the patterns for a workspace's directories.
	factMember    factKind = 'm'
	factNotMember factKind = 'x'
	// factAlias is a name, a space, and the directory that the name stands for.
	factAlias factKind = 'a'
	// factEmbed is a pattern of //go:embed.
	factEmbed factKind = 'e'
	// factFlag is one of the flag constants.
	factFlag factKind = 'f'
)

func (f fact) kind() factKind { return factKind(f[0]) }

func (f fact) text() string { return string(f[1:]) }

// facts is what some files say.
type facts []fact

func (f *facts) add(kind factKind, text string) {
	*f = append(*f, fact(string(kind)+strings.ReplaceAll(text, "\x00", "")))
}

// texts returns the texts of the facts of one kind.
func (f facts) texts(kind factKind) []string {
	var texts []string
	for _, one := range f {
		if one.kind() == kind {
			texts = append(texts, one.text())
		}
	}
	return texts
}

// first returns the first text of a kind, or "".
func (f facts) first(kind factKind) string {
	for _, one := range f {
		if one.kind() == kind {
			return one.text()
		}
	}
	return ""
}

func (f facts) has(kind factKind, text string) bool {
	return slices.ContainsFunc(f, func(one fact) bool { return one.kind() == kind && one.text() == text })
}

func encodeFacts(all facts) string {
	var text strings.Builder
	for _, one := range all {
		text.WriteString(string(one))
		text.WriteByte(0)
	}
	return text.String()
}

func decodeFacts(text string) facts {
	all := make(facts, 0, strings.Count(text, "\x00"))
	for one := range strings.SplitSeq(text, "\x00") {
		if one != "" {
			all = append(all, fact(one))
		}
	}
	return all
}
