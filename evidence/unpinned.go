package evidence

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// unpinnedDirs returns those of the check's directory and the directories that
// it names which hold files, but no input.
func (c *capture) unpinnedDirs(scope gitstate.Scope) []string {
	outputs, _ := pathglob.Compile(scope.Outputs) // Select has checked them
	var dirs []string
	for _, pattern := range list.SortedSet(slices.Concat([]string{c.Definition.Dir}, scope.Include, scope.Named)) {
		dir, literal := pathglob.Literal(strings.TrimSuffix(pattern, "/**"))
		holdsOutput := outputs.Descend(dir).All || slices.ContainsFunc(scope.Outputs, func(output string) bool { return strings.HasPrefix(output, dir+"/") })
		if literal && (dir == c.Definition.Dir || !holdsOutput) && c.holdsFiles(dir) && !c.holdsInputs(dir) {
			dirs = append(dirs, dir)
		}
	}
	return list.SortedSet(dirs)
}

// isPlaceholder reports whether a file only keeps its directory in git.
func isPlaceholder(name string) bool {
	return name == ".gitignore" || name == ".gitkeep" || name == ".keep"
}

func (c *capture) holdsFiles(dir string) bool {
	full := c.inTree(dir)
	if info, err := os.Lstat(full); err != nil || !info.IsDir() {
		return false
	}
	entries, _ := os.ReadDir(full)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !isPlaceholder(entry.Name()) })
}

func (c *capture) holdsInputs(dir string) bool {
	for file := range selected(c.Inputs).FilesIn(dir) {
		if !isPlaceholder(path.Base(file)) {
			return true
		}
	}
	return false
}

// isOutputDir reports whether a directory that only the command names holds
// outputs: the run wrote to it, or its name says so, as in `npm run build`.
func (c *capture) isOutputDir(dir string) bool {
	if dir == c.Definition.Dir || slices.Contains(c.Definition.Inputs, dir) {
		return false
	}
	if slices.Contains([]string{"build", "dist", "coverage"}, path.Base(dir)) {
		return true
	}
	entries, _ := os.ReadDir(c.inTree(dir))
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		info, err := entry.Info()
		return err == nil && !entry.IsDir() && info.ModTime().After(c.Run.StartedAt.Add(-fileClockLag))
	})
}
