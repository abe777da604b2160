package judge

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
	"github.com/claimpin/claimpin/report"
)

// selfWriteAdvice names the one flag or line that keeps a command's own files
// out of its inputs.
func (cj *checkJudge) selfWriteAdvice(written []string) string {
	if len(written) == 0 {
		return ""
	}
	extra, _ := pathglob.Compile(cj.defined.ExtraInputs) // the run has compiled them
	if pathglob.Matches(extra, written[0]) {
		return "if the command itself writes this, make extra_inputs leave it out, or list it among the check's artifacts"
	}
	var patterns []string
	for _, file := range written {
		patterns = append(patterns, outputPattern(file))
	}
	patterns = list.First(list.SortedSet(patterns), 5)
	if cj.defined.From != nil {
		var flags report.Command
		for _, pattern := range patterns {
			flags = append(flags, "--exclude", pattern)
		}
		return "if the command itself writes this, list it in .gitignore or define the check with " + flags.String()
	}
	for i, pattern := range patterns {
		patterns[i] = strconv.Quote(pattern)
	}
	return "if the command itself writes this, list it in .gitignore or add exclude = [" + strings.Join(patterns, ", ") + "] to [checks." + cj.name + "]"
}

// outputPattern widens a file to its directory where that is a known cache,
// whose next file would have another name.
func outputPattern(file string) string {
	parts := strings.Split(file, "/")
	for i, part := range parts[:len(parts)-1] {
		switch {
		case part == "__pycache__":
			return "**/__pycache__/**"
		case strings.Contains(strings.ToLower(part), "cache"),
			slices.Contains([]string{"coverage", "htmlcov", ".nyc_output", "target", "build", "dist", "node_modules", ".gradle"}, part):
			return path.Join(parts[:i+1]...) + "/**"
		}
	}
	return file
}

// proseAdvice suggests an exclude where only prose changed under the default of
// "every file". It names the files, since a wide pattern would hide fixtures.
func (cj *checkJudge) proseAdvice(changes []gitstate.Change) string {
	const most = 3
	var files []string
	for _, change := range changes {
		isProse := path.Ext(change.Path) == ".md" && (path.Dir(change.Path) == "." || within(change.Path, "docs"))
		if !isProse || len(cj.defined.Inputs) > 0 || slices.Contains(cj.scope.Named, change.Path) || !cj.Present.Covers(cj.scope, change.Path) {
			return ""
		}
		files = append(files, strconv.Quote(change.Path))
	}
	return "only prose changed; if no check reads it, add it to the top of " + config.FileName + ", as in exclude = [" + strings.Join(list.First(files, most), ", ") + "]"
}
