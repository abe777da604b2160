package ignore

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claimpin/claimpin/internal/base/fsdir"
)

// maxIgnoreFile is git's own limit. A larger file ignores nothing.
const maxIgnoreFile = 100 << 20

// ownMatcher applies ignore files without git. A pattern that it cannot read
// ignores nothing, which errs towards more inputs.
type ownMatcher struct {
	root     string
	excludes []string
	byDir    map[string][]pattern // weakest first
}

type pattern struct {
	dir      string // of its ignore file
	glob     string
	negated  bool
	dirOnly  bool
	anchored bool // matches the path below dir; else the name alone
}

func (o *ownMatcher) ignored(dir string, names []fsdir.Name) ([]bool, error) {
	patterns := o.patterns(dir)
	ignored := make([]bool, len(names))
	for i, name := range names {
		for _, p := range slices.Backward(patterns) {
			if p.matches(dir, name) {
				ignored[i] = !p.negated
				break
			}
		}
	}
	return ignored, nil
}

func (o *ownMatcher) close() {}

func (o *ownMatcher) patterns(dir string) []pattern {
	patterns, ok := o.byDir[dir]
	if ok {
		return patterns
	}
	if dir == "" {
		o.byDir = map[string][]pattern{}
		for _, file := range o.excludes {
			patterns = append(patterns, parse("", readRegular(file, os.Stat))...)
		}
	} else {
		parent, _ := path.Split(dir[:len(dir)-1])
		patterns = slices.Clip(o.patterns(parent))
	}
	patterns = append(patterns, parse(dir, readRegular(filepath.Join(o.root, dir, FileName), os.Lstat))...)
	o.byDir[dir] = patterns
	return patterns
}

func readRegular(file string, stat func(string) (os.FileInfo, error)) string {
	if info, err := stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxIgnoreFile {
		return ""
	}
	data, _ := os.ReadFile(file)
	return string(data)
}

func parse(dir, text string) []pattern {
	var patterns []pattern
	for line := range strings.SplitSeq(strings.TrimPrefix(text, "\ufeff"), "\n") {
		line = strings.TrimSuffix(line, "\r")
		for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
			line = line[:len(line)-1]
		}
		if line == "" || line[0] == '#' {
			continue
		}
		p := pattern{dir: dir}
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.dirOnly = strings.CutSuffix(line, "/")
		p.anchored = strings.Contains(line, "/")
		if strings.HasSuffix(line, "/**") {
			line += "/*" // what is in the directory, not the directory
		}
		// Braces mean nothing to git.
		p.glob = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`).Replace(strings.TrimPrefix(line, "/"))
		if doublestar.ValidatePattern(p.glob) {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

func (p pattern) matches(dir string, name fsdir.Name) bool {
	if p.dirOnly && !name.IsDir {
		return false
	}
	if p.anchored {
		return doublestar.MatchUnvalidated(p.glob, dir[len(p.dir):]+name.Name)
	}
	return doublestar.MatchUnvalidated(p.glob, name.Name)
}
