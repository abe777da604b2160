package detect

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/internal/base/textfile"
	"github.com/claimpin/claimpin/internal/tree/git"
)

const (
	// maxBuildFileBytes bounds a file that is read for hints. A larger one counts as empty.
	maxBuildFileBytes = 4 << 20
	// maxWalk bounds the files that are listed where git cannot list them.
	maxWalk = 200_000
)

// Tree is a project's files, less those that git ignores.
type Tree struct {
	fsys fs.FS
	// files and tracked are sorted.
	files, tracked []string
	// ignored returns those of the paths that git ignores.
	ignored func(paths []string) []string
}

// Open lists the files under root: through git in a repository, else by walking.
func Open(ctx context.Context, root string) *Tree {
	all, err := git.Output(ctx, root, "ls-files", "-z", "-co", "--exclude-standard")
	if err != nil {
		return walk(os.DirFS(root))
	}
	tracked, _ := git.Output(ctx, root, "ls-files", "-z") // it worked a moment ago
	return &Tree{fsys: os.DirFS(root), files: splitPaths(all), tracked: splitPaths(tracked), ignored: func(paths []string) []string {
		cmd := git.Command(ctx, root, "check-ignore", "-z", "--stdin")
		cmd.Stdin = strings.NewReader(strings.Join(paths, "\x00"))
		out, _ := cmd.Output() // status 1 means that none is ignored
		return splitPaths(out)
	}}
}

// Tracked returns the files that git tracks or, outside a repository, all files.
func (t *Tree) Tracked() []string {
	if t.tracked == nil {
		return t.files
	}
	return t.tracked
}

// walk lists the files of a directory that is no repository.
func walk(fsys fs.FS) *Tree {
	t := &Tree{fsys: fsys, ignored: func([]string) []string { return nil }}
	_ = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case len(t.files) >= maxWalk:
			return fs.SkipAll
		case err != nil || entry.IsDir() && name != "." && isForeign(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir():
			t.files = append(t.files, name)
		}
		return nil
	})
	slices.Sort(t.files)
	return t
}

func splitPaths(out []byte) []string {
	return slices.Sorted(strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 }))
}

// isForeign reports whether a directory holds what is not the project's own source.
func isForeign(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"node_modules", "vendor", "venv", "third_party", "testdata"}, name)
}

// isPlainName reports whether a directory's name reads the same as a path and as a pattern.
func isPlainName(name string) bool {
	return name == strings.TrimSpace(name) && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune(" ._-+@()", r)
	})
}

// projectDirs returns the directories that may hold a project, parents first.
func (t *Tree) projectDirs() []string {
	aside := func(name string) bool {
		return isForeign(name) || !isPlainName(name) || slices.Contains([]string{
			"docs", "doc", "example", "examples", "sample", "samples", "fixtures", "templates", "test", "tests", "fuzz", "build", "dist", "target",
		}, name)
	}
	seen := map[string]bool{}
	var dirs []string
	for _, file := range t.files {
		if dir := path.Dir(file); dir != "." && !seen[dir] && level(dir) <= maxDepth {
			seen[dir] = true
			if !slices.ContainsFunc(strings.Split(dir, "/"), aside) {
				dirs = append(dirs, dir)
			}
		}
	}
	slices.Sort(dirs)
	return append([]string{"."}, dirs...)
}

// first returns the path of the first of the names that is a file in dir, ignored or not.
func (t *Tree) first(dir string, names ...string) string {
	for _, name := range names {
		if info, err := fs.Stat(t.fsys, path.Join(dir, name)); err == nil && info.Mode().IsRegular() {
			return path.Join(dir, name)
		}
	}
	return ""
}

func (t *Tree) has(dir string, names ...string) bool { return t.first(dir, names...) != "" }

// text returns a file's content, or nothing where it cannot be read.
func (t *Tree) text(dir, name string) string {
	data, _ := limit.ReadFS(t.fsys, path.Join(dir, name), maxBuildFileBytes)
	text, _ := textfile.Decode(data)
	return text
}

// glob returns the files under dir whose path from there matches.
func (t *Tree) glob(dir, pattern string) []string {
	var matches []string
	for _, file := range t.files {
		if within(dir, file) && doublestar.MatchUnvalidated(pattern, strings.TrimPrefix(file, dir+"/")) {
			matches = append(matches, file)
		}
	}
	return matches
}

// unignored drops the patterns that git ignores anyway, and those that match a
// tracked file: excluding a source would let a stale result pass.
func (t *Tree) unignored(patterns []string) []string {
	sample := strings.NewReplacer("**/", "", "**", "x", "*", "x").Replace
	var samples []string
	for _, pattern := range patterns {
		samples = append(samples, sample(pattern))
	}
	ignored := t.ignored(samples)
	return slices.DeleteFunc(patterns, func(pattern string) bool {
		odd := slices.ContainsFunc(strings.Split(sample(pattern), "/"), func(name string) bool { return !isPlainName(name) })
		return odd || slices.Contains(ignored, sample(pattern)) ||
			slices.ContainsFunc(t.tracked, func(file string) bool { return doublestar.MatchUnvalidated(pattern, file) })
	})
}
