package forge

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// maxRefBytes bounds a reference. GitLab's deepest project path is shorter.
const maxRefBytes = 2048

const (
	githubArtifactScheme = "github-artifact:"
	gitlabJobScheme      = "gitlab-job:"
	githubIssueScheme    = "github:"
)

// target is a parsed reference, as paths under a forge's API root. No segment
// of either can climb out of the project or start a query.
type target struct {
	gitlab        bool
	project, path string
}

func parseArtifact(ref string) (target, error) {
	if rest, ok := strings.CutPrefix(ref, githubArtifactScheme); ok && len(ref) <= maxRefBytes {
		parts := strings.Split(rest, "/")
		if len(parts) == 3 && areNames(parts[:2]) && isNumber(parts[2]) {
			project := "/repos/" + parts[0] + "/" + parts[1]
			return target{project: project, path: project + "/actions/artifacts/" + parts[2]}, nil
		}
	}
	if rest, ok := strings.CutPrefix(ref, gitlabJobScheme); ok && len(ref) <= maxRefBytes {
		parts := strings.Split(strings.NewReplacer("%2F", "/", "%2f", "/").Replace(rest), "/")
		last := len(parts) - 1
		if last > 0 && areNames(parts[:last]) && isNumber(parts[last]) {
			project := "/projects/" + url.PathEscape(strings.Join(parts[:last], "/"))
			return target{gitlab: true, project: project, path: project + "/jobs/" + parts[last]}, nil
		}
	}
	return target{}, badRef(ref, "write github-artifact:OWNER/REPO/ID or gitlab-job:PROJECT/ID, where ID is the number that ends the artifact's or job's URL")
}

func parseIssue(ref string) (target, error) {
	rest, ok := strings.CutPrefix(ref, githubIssueScheme)
	repo, number, _ := strings.Cut(rest, "#")
	parts := strings.Split(repo, "/")
	if !ok || len(ref) > maxRefBytes || len(parts) != 2 || !areNames(parts) || !isNumber(number) {
		return target{}, badRef(ref, "write github:OWNER/REPO#NUMBER")
	}
	return target{project: "/repos/" + repo, path: "/repos/" + repo + "/issues/" + number}, nil
}

func badRef(ref, way string) error {
	return hint.Wrap(fmt.Errorf("%w %.200q", errBadRef, ref), way)
}

func areNames(names []string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	return !slices.ContainsFunc(names, func(name string) bool {
		return strings.Trim(name, ".") == "" || strings.Trim(name, allowed) != ""
	})
}

func isNumber(s string) bool {
	return s != "" && len(s) < 20 && s[0] != '0' && strings.Trim(s, "0123456789") == ""
}
