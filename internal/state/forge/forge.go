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

// ErrBadRef means a reference is malformed. Nothing was asked.
var ErrBadRef = errors.New("malformed reference")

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

func githubFrom(env func(string) string) *endpoint {
	api, token := env("GITHUB_API_URL"), cmp.Or(env("GITHUB_TOKEN"), env("GH_TOKEN"))
	if host := env("GH_HOST"); api == "" && host != "" && !strings.EqualFold(host, "github.com") {
		api, token = withScheme(host)+"/api/v3", cmp.Or(env("GH_ENTERPRISE_TOKEN"), token)
	}
	e := &endpoint{
		name: "GitHub", api: cmp.Or(api, "https://api.github.com"), accept: "application/vnd.github+json",
		apiVariable: "GITHUB_API_URL", tokenVariable: "GITHUB_TOKEN", deadline: Deadline,
	}
	if token != "" {
		e.credential = http.Header{"Authorization": {"Bearer " + token}}
	}
	return e
}

func gitlabFrom(env func(string) string) *endpoint {
	api := env("CI_API_V4_URL")
	e := &endpoint{
		name: "GitLab", accept: "application/json",
		apiVariable: "CI_API_V4_URL", tokenVariable: "GITLAB_TOKEN", deadline: Deadline,
		api: cmp.Or(api, withScheme(cmp.Or(env("GITLAB_HOST"), "gitlab.com"))+"/api/v4"),
	}
	switch {
	case env("GITLAB_TOKEN") != "":
		e.credential = http.Header{"Private-Token": {env("GITLAB_TOKEN")}}
	case api != "" && env("CI_JOB_TOKEN") != "":
		// A job's token belongs to the instance that runs the job and no other.
		e.credential = http.Header{"Job-Token": {env("CI_JOB_TOKEN")}}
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
