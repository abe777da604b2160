// Package forge asks GitHub and GitLab about the remote things that a claim
// can pin: CI artifacts and issues.
//
// A reference never names a host. The environment alone says where a forge is,
// so a record cannot steer a request, or a token, anywhere else.
package forge

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/model/pin"
)

// errBadRef means a reference is malformed. Nothing was asked.
var errBadRef = errors.New("malformed reference")

// Client is safe for concurrent use. It remembers for a short while that a
// forge is unreachable or rate-limited, so many pins cost one deadline.
type Client struct {
	github, gitlab *endpoint
	now            func() time.Time
}

// New returns a client for the forges that the environment names. It makes no
// request.
func New(getenv func(string) string) *Client {
	env := func(name string) string { return strings.TrimSpace(getenv(name)) }
	return &Client{github: githubFrom(env), gitlab: gitlabFrom(env), now: time.Now}
}

// githubFrom keeps tokens apart as the gh command does. GITHUB_API_URL is what
// GitHub Actions sets, and the job's token belongs to it on any kind of host.
func githubFrom(env func(string) string) *endpoint {
	e := &endpoint{
		name: "GitHub", api: env("GITHUB_API_URL"), accept: "application/vnd.github+json",
		apiVariable: "GITHUB_API_URL", tokenVariable: "GITHUB_TOKEN", deadline: defaultDeadline,
	}
	variables := []string{"GH_TOKEN", "GITHUB_TOKEN"}
	if e.api == "" {
		var isServer bool
		e.api, isServer = githubAPI(cmp.Or(env("GH_HOST"), "github.com"))
		e.apiVariable = "GH_HOST"
		if isServer {
			variables, e.tokenVariable = []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}, "GH_ENTERPRISE_TOKEN"
		}
	}
	for _, variable := range variables {
		if token := env(variable); token != "" {
			e.credential, e.tokenVariable = http.Header{"Authorization": {"Bearer " + token}}, variable
			break
		}
	}
	return e
}

// githubAPI returns the API of a host, and whether that is a GitHub Enterprise
// Server rather than one of GitHub's own.
func githubAPI(host string) (api string, isServer bool) {
	name := strings.TrimPrefix(strings.ToLower(withScheme(host)), "https://")
	labels := strings.Split(name, ".")
	switch {
	case strings.ContainsAny(name, "/:@?#"):
	case name == "github.com" || strings.HasSuffix(name, ".github.com"):
		return "https://api.github.com", false
	case strings.HasSuffix(name, ".ghe.com"):
		return "https://api." + labels[len(labels)-3] + ".ghe.com", false
	}
	return withScheme(host) + "/api/v3", true
}

// gitlabFrom never sends CI_JOB_TOKEN: GitLab does not let that token read a job.
func gitlabFrom(env func(string) string) *endpoint {
	e := &endpoint{
		name: "GitLab", accept: "application/json",
		apiVariable: "CI_API_V4_URL", tokenVariable: "GITLAB_TOKEN", deadline: defaultDeadline,
		api: cmp.Or(env("CI_API_V4_URL"), withScheme(cmp.Or(env("GITLAB_HOST"), "gitlab.com"))+"/api/v4"),
	}
	if token := env("GITLAB_TOKEN"); token != "" {
		e.credential = http.Header{"Private-Token": {token}}
	}
	if env("CI_JOB_TOKEN") != "" {
		e.tokenAdvice = " (the scope read_api; CI_JOB_TOKEN cannot read jobs)"
	}
	return e
}

func withScheme(host string) string {
	if !strings.Contains(host, "://") {
		host = "https://" + host
	}
	return strings.TrimRight(host, "/")
}

// gone is a pin.ErrGone in the forge's own terms.
type gone string

func (g gone) Error() string      { return string(g) }
func (gone) Is(target error) bool { return target == pin.ErrGone }
