package cisetup

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// These tests run the generated scripts against stand-ins for GitHub and GitLab.

func needs(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		t.Skip(program + " is not installed")
	}
	return path
}

func TestAGitHubLabelCountsForTheCommitThatItWasAddedAt(t *testing.T) {
	needs(t, "jq")
	needs(t, "curl")
	github := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch head := r.URL.Query().Get("head_sha"); {
		case r.URL.Path != "/repos/o/r/actions/workflows/claimpin.yml/runs" || r.Header.Get("Authorization") != "Bearer token" || head == "refused":
			http.NotFound(w, r)
		case head == "labelled":
			fmt.Fprintf(w, `{"workflow_runs":[{"display_title":"Gate on 7 into main"},{"display_title":"Label %s on 7 into main"}]}`, reviewLabel)
		default:
			fmt.Fprint(w, `{"workflow_runs":[{"display_title":"Gate on 7 into main"}]}`)
		}
	}))
	defer github.Close()
	script := decode[struct {
		Jobs map[string]struct{ Steps []step }
	}](t, only(t, "github", ".")).Jobs["gate"].Steps[0].Run
	for _, c := range []struct{ name, event, action, added, set, head, base, want string }{
		{"the label is added", "pull_request", "labeled", reviewLabel, reviewLabel, "new", "main", "false true"},
		{"the text is edited", "pull_request", "edited", "", reviewLabel, "labelled", "main", "false true"},
		{"the other label is added", "pull_request", "labeled", policyLabel, reviewLabel + `"},{"name":"` + policyLabel, "labelled", "main", "true true"},
		{"a push", "pull_request", "synchronize", "", reviewLabel, "new", "main", "false false"},
		{"the text is edited after a push", "pull_request", "edited", "", reviewLabel, "new", "main", "false false"},
		{"another base", "pull_request", "edited", "", reviewLabel, "labelled", "stable", "false false"},
		{"the label is removed", "pull_request", "unlabeled", reviewLabel, "bug", "labelled", "main", "false false"},
		{"GitHub refuses", "pull_request", "edited", "", reviewLabel, "refused", "main", "false false"},
		{"the queue", "merge_group", "checks_requested", "", "", "", "", "true true"},
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "event"), fmt.Sprintf(`{"action":%q,"number":7,"label":{"name":%q},"pull_request":{"head":{"sha":%q},"labels":[{"name":"%s"}]}}`,
			c.action, c.added, c.head, c.set))
		got := bash(t, dir, "exec 2>/dev/null\n"+script+`. ./env; echo "$ACCEPT_POLICY $REVIEWED"`, "GITHUB_ENV=env", "GITHUB_EVENT_PATH=event",
			"GITHUB_EVENT_NAME="+c.event, "GITHUB_BASE_REF="+c.base, "GITHUB_API_URL="+github.URL, "GITHUB_REPOSITORY=o/r", "GITHUB_TOKEN=token",
			"GITHUB_WORKFLOW_REF=o/r/.github/workflows/claimpin.yml@refs/pull/7/merge")
		if got != c.want {
			t.Errorf("%s: --accept-policy and --reviewed are %q, want %q", c.name, got, c.want)
		}
	}
}

// privateServer serves the repositories in dir to the job's token, and notes whether it saw that.
func privateServer(t *testing.T, dir string, sawToken *atomic.Bool) string {
	backend := &cgi.Handler{Path: needs(t, "git"), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "gitlab-ci-token" || password != "job-token" {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		sawToken.Store(true)
		backend.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestTheGitLabJobFetchesPrivateProjects(t *testing.T) {
	dir := t.TempDir()
	bash(t, dir, project+"cd ..; git clone -q --bare upstream tools/claimpin.git; git clone -q --bare origin parent.git")
	var ownSaw, otherSaw atomic.Bool
	own, other := privateServer(t, dir, &ownSaw), privateServer(t, dir, &otherSaw)
	run := func(from, reviewedCommit string) string {
		jobs := decode[map[string]struct{ Script []string }](t, only(t, "gitlab", from))
		review := "CI_COMMIT_SHA=" + reviewedCommit + "\n" + jobs["claimpin-review"].Script[0] + "\n. ./claimpin-review.env; CI_COMMIT_SHA=head\n"
		return bash(t, filepath.Join(dir, "ci"), "trap 'exit 0' EXIT\n"+review+strings.Join(jobs["claimpin"].Script, "\n"), "GIT_TERMINAL_PROMPT=0",
			"CI_SERVER_URL="+own, "CI_JOB_TOKEN=job-token", "CI_PROJECT_ID=2", "CI_MERGE_REQUEST_PROJECT_ID=1", "CI_MERGE_REQUEST_PROJECT_URL="+own+"/parent",
			"CI_MERGE_REQUEST_TARGET_BRANCH_SHA=", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main")
	}
	for commit, want := range map[string]string{"head": "--reviewed=true", "earlier": "--reviewed=false"} {
		if got := run("tools/claimpin@v1", commit); !strings.HasPrefix(got, "base gate") || !strings.Contains(got, want) {
			t.Errorf("reviewed at %s: got %q, want a gate with %s", commit, got, want)
		}
	}
	if got := run(other+"/tools/claimpin.git@v1", "head"); otherSaw.Load() || strings.Contains(got, "base gate") {
		t.Errorf("another server got the job's token: %s", got)
	}
}
