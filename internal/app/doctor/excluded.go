package doctor

import (
	"context"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/setup/detect"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/internal/tree/pathglob"
)

// maxExcludedNamed bounds the files that get a finding of their own.
const maxExcludedNamed = 20

// excluded warns of files that an exclude hides from every check, although the
// project embeds them or keeps them as test data.
func (e *examination) excluded(ctx context.Context) {
	c := e.project.Config
	patterns := slices.Clone(c.Exclude)
	var scopes []gitstate.Scope
	for _, check := range c.Checks {
		patterns, scopes = append(patterns, check.Exclude...), append(scopes, inputs.Of(c, check.Definition()))
	}
	if len(patterns) == 0 {
		return
	}
	present := observe.Now(ctx, e.project, observe.Options{})
	all, _ := pathglob.Compile(patterns) // the config has checked them
	tree := detect.Open(ctx, e.project.Tree.Root)
	hidden := list.Filter(tree.Tracked(), func(file string) bool {
		return pathglob.Matches(all, file) && !slices.ContainsFunc(scopes, func(scope gitstate.Scope) bool { return present.Covers(scope, file) })
	})
	uses := list.Filter(tree.Uses(hidden), func(use detect.Use) bool { return use.Certain })
	const fix = "narrow that exclude in " + config.FileName + ", or list the file under the check's extra_inputs"
	for _, use := range list.First(uses, maxExcludedNamed) {
		e.add(Config, Warning, fix, "%s %s, but the exclude %q hides it: an edit to it makes no check stale", use.Path, use.Why, excludeOf(patterns, use.Path))
	}
	if more := len(uses) - maxExcludedNamed; more > 0 {
		e.add(Config, Warning, fix, "the same holds for %s", plain.Count(more, "more excluded file"))
	}
}

func excludeOf(patterns []string, file string) string {
	return patterns[slices.IndexFunc(patterns, func(pattern string) bool {
		state, _ := pathglob.Compile([]string{pattern})
		return pathglob.Matches(state, file)
	})]
}
