package baseline

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/limit"
)

// maxEventBytes bounds the event file. GitHub caps its payloads at 25 MB.
const maxEventBytes = 32 << 20

const nameTheBase = "name the branch that the change merges into, as in: claimpin gate --base origin/main"

// Detect returns the base that GitHub Actions or GitLab CI names for the
// checkout at root.
//
// It never takes the previous tip of a topic branch, which the change's author
// wrote: one push could weaken the policy, and the next be judged by it.
func Detect(ctx context.Context, root string, getenv func(string) string) (string, error) {
	var ref string
	switch {
	case getenv("GITHUB_ACTIONS") == "true":
		var event githubEvent
		if path := getenv("GITHUB_EVENT_PATH"); path != "" {
			if err := event.read(path); err != nil {
				return "", hint.Wrap(fmt.Errorf("reading GITHUB_EVENT_PATH: %w", err), nameTheBase)
			}
		}
		head, parents := headAndParents(ctx, root)
		hasPullRequest := head == event.PullRequest.Head.SHA || slices.Contains(parents, event.PullRequest.Head.SHA)
		if getenv("GITHUB_EVENT_NAME") == "pull_request_target" && !hasPullRequest {
			return "", hint.Wrap(errors.New("under pull_request_target this checkout is not the pull request, so the gate would judge the wrong content"),
				"run the gate on the pull_request event")
		}
		ref = event.base(parents, getenv)
	case getenv("GITLAB_CI") == "true":
		ref = cmp.Or(getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"),
			pushBase(getenv("CI_COMMIT_BRANCH"), getenv("CI_DEFAULT_BRANCH"), getenv("CI_COMMIT_BEFORE_SHA")))
	}
	if ref == "" {
		return "", hint.Wrap(errors.New("the gate needs --base, and no CI environment names one"), nameTheBase)
	}
	return ref, nil
}

type githubEvent struct {
	PullRequest struct {
		Base, Head struct{ SHA string }
	} `json:"pull_request"`
	MergeGroup struct {
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
	Before     string
	Repository struct {
		DefaultBranch string `json:"default_branch"`
	}
}

func (e *githubEvent) read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := limit.ReadAll(file, maxEventBytes)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, e)
}

// base picks the base for a checkout whose HEAD has the given parents.
func (e *githubEvent) base(parents []string, getenv func(string) string) string {
	if len(parents) == 2 && parents[1] == e.PullRequest.Head.SHA {
		// GitHub's test merge. The event's base can be older than the commit
		// that was merged into, and would blame the change for the difference.
		return parents[0]
	}
	branch, _ := strings.CutPrefix(getenv("GITHUB_REF"), "refs/heads/")
	return cmp.Or(e.MergeGroup.BaseSHA, e.PullRequest.Base.SHA, onOrigin(getenv("GITHUB_BASE_REF")),
		pushBase(branch, e.Repository.DefaultBranch, e.Before))
}

// pushBase is the default branch, as it was before this push if it was pushed to.
func pushBase(branch, defaultBranch, before string) string {
	if branch != "" && branch == defaultBranch && strings.Trim(before, "0") != "" {
		return before
	}
	return onOrigin(defaultBranch)
}

func onOrigin(branch string) string {
	if branch == "" {
		return ""
	}
	return "refs/remotes/origin/" + branch
}

// headAndParents returns "" where HEAD is no commit.
func headAndParents(ctx context.Context, root string) (head string, parents []string) {
	head = commitOf(ctx, root, "HEAD")
	objects := &objectReader{ctx: ctx, root: root}
	defer objects.close()
	tree, err := readTree(head, objects)
	if err != nil {
		return "", nil
	}
	return head, tree.parents
}
