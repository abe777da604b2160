package forge

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/claimpin/claimpin/internal/model/pin"
)

const (
	artifactRef = "github-artifact:acme/client/9"
	jobRef      = "gitlab-job:acme/tools/client/7"
	issueRef    = "github:acme/client#3"

	artifactPath = "/repos/acme/client/actions/artifacts/9"
	jobPath      = "/projects/acme%2Ftools%2Fclient/jobs/7"
	issuePath    = "/repos/acme/client/issues/3"

	archive = `"artifacts":[{"file_type":"trace","size":5,"filename":"job.log"},{"file_type":"archive","size":812,"filename":"artifacts.zip"}]`
)

type routes map[string]http.HandlerFunc

func (r routes) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if handle, ok := r[request.URL.EscapedPath()]; ok {
		handle(w, request)
		return
	}
	http.NotFound(w, request)
}

func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func serve(t *testing.T, h http.Handler) *httptest.Server {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server
}

// clientOf points both forges at api, so no test can reach a default host.
func clientOf(api string, tokens ...string) *Client {
	env := map[string]string{"GITHUB_API_URL": api, "CI_API_V4_URL": api + "/"}
	for _, name := range tokens {
		env[name] = "secret-of-" + name
	}
	c := New(func(name string) string { return env[name] })
	c.now = func() time.Time { return time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC) }
	c.github.deadline, c.gitlab.deadline = time.Minute, time.Minute
	return c
}

func ask(t *testing.T, c *Client, ref string) string {
	var found string
	var err error
	if strings.HasPrefix(ref, githubIssueScheme) {
		var title, body string
		title, body, err = c.Issue(t.Context(), ref)
		found = fmt.Sprintf("%s/%s.", title, body)
	} else {
		var a pin.Artifact
		a, err = c.Artifact(t.Context(), ref)
		found = fmt.Sprintf("%.8s until %s overdue=%t", a.Digest, a.ExpiresAt.Format(time.DateOnly), a.Overdue)
	}
	switch {
	case errors.Is(err, pin.ErrGone):
		return "gone: " + err.Error()
	case err != nil:
		return "unknown: " + err.Error()
	}
	return "found: " + found
}

func TestReplies(t *testing.T) {
	const pastJob = `{"status":"success","artifacts_expire_at":"2026-02-01T00:00:00.000Z",` + archive + `}`
	for _, c := range []struct {
		name, ref string
		anonymous bool
		routes    routes
		want      string
	}{
		{"artifact", artifactRef, false, routes{artifactPath: reply(200, `{"expired":false,"digest":"sha256:a","expires_at":"2026-04-01T00:00:00Z"}`)}, "found: sha256:a until 2026-04-01"},
		{"null fields", artifactRef, false, routes{artifactPath: reply(200, `{"expired":false,"digest":null,"expires_at":null}`)}, "found: listing: until 0001"},
		{"expired", artifactRef, false, routes{artifactPath: reply(200, `{"expired":true}`)}, "gone: has expired"},
		{"past its date", artifactRef, false, routes{artifactPath: reply(200, `{"expired":false,"expires_at":"2026-02-01T00:00:00Z"}`)}, "gone: expired on 2026-02-01"},
		{"410", artifactRef, true, routes{artifactPath: reply(410, ``)}, "gone:"},
		{"deleted", artifactRef, false, nil, "gone:"},
		{"deleted from a public project", artifactRef, true, routes{"/repos/acme/client": reply(200, `{}`)}, "gone:"},
		{"private project", artifactRef, true, nil, "unknown: GitHub answered 404 Not Found; if the project is private, set GITHUB_TOKEN"},
		{"bad token", artifactRef, false, routes{artifactPath: reply(401, ``)}, "unknown: GitHub answered 401 Unauthorized: the token is wrong"},
		{"no permission", artifactRef, false, routes{artifactPath: reply(403, ``, "X-Ratelimit-Remaining", "40")}, "unknown: GitHub answered 403 Forbidden: the token lacks permission"},
		{"primary limit", artifactRef, true, routes{artifactPath: reply(403, ``, "X-Ratelimit-Remaining", "0", "X-Ratelimit-Reset", "3600")}, "unknown: GitHub's rate limit is used up; try again after 01:00:00 UTC, or set GITHUB_TOKEN"},
		{"secondary limit", artifactRef, false, routes{artifactPath: reply(403, `{"message":"a secondary rate limit"}`)}, "unknown: GitHub's rate limit"},
		{"retry-after", jobRef, false, routes{jobPath: reply(429, ``, "Retry-After", "90")}, "unknown: GitLab's rate limit is used up; try again in 90 seconds"},
		{"server error", artifactRef, false, routes{artifactPath: reply(502, ``)}, "unknown: GitHub answered 502"},
		{"login page", artifactRef, false, routes{artifactPath: reply(200, `<html>`)}, "unknown: GitHub's reply is not"},
		{"other JSON", artifactRef, false, routes{artifactPath: reply(200, `{}`)}, "unknown: GitHub's reply is not"},
		{"cut off", artifactRef, false, routes{artifactPath: reply(200, `{"expired":false}`, "Content-Length", "99")}, "unknown: GitHub could not be reached"},
		{"huge", issueRef, false, routes{issuePath: reply(200, strings.Repeat(" ", maxReplyBytes+1))}, "unknown: GitHub's reply is larger than 8 MiB"},

		{"job", jobRef, false, routes{jobPath: reply(200, `{"status":"success","artifacts_expire_at":"2026-03-05T00:00:00Z",`+archive+`}`)}, "found: listing: until 2026-03-05 overdue=false"},
		{"job kept past its date", jobRef, false, routes{jobPath: reply(200, pastJob), jobPath + "/artifacts": reply(302, ``, "Location", "/storage")}, "found: listing: until 0001-01-01 overdue=true"},
		{"job listed but expired", jobRef, false, routes{jobPath: reply(200, pastJob)}, "gone: expired on 2026-02-01"},
		{"job with an unreadable download", jobRef, false, routes{jobPath: reply(200, pastJob), jobPath + "/artifacts": reply(403, ``)}, "unknown: GitLab answered 403"},
		{"job with only its log", jobRef, false, routes{jobPath: reply(200, `{"status":"success","artifacts":[{"file_type":"trace"}]}`)}, "gone: has no artifacts"},
		{"job erased", jobRef, false, routes{jobPath: reply(200, `{"status":"success","erased_at":"2026-01-02T00:00:00Z"}`)}, "gone: was erased on 2026-01-02"},
		{"job running", jobRef, false, routes{jobPath: reply(200, `{"status":"running"}`)}, "unknown: the job has not finished"},

		{"issue", issueRef, false, routes{issuePath: reply(200, `{"title":"T","body":"B"}`)}, "found: T/B."},
		{"issue without a body", issueRef, false, routes{issuePath: reply(200, `{"title":"T","body":null}`)}, "found: T/."},
		{"issue transferred", issueRef, false, routes{issuePath: reply(301, ``, "Location", "/new"), "/new": reply(200, `{"title":"N"}`)}, "found: N/."},
		{"issue deleted", issueRef, false, routes{issuePath: reply(410, `{"message":"This issue was deleted"}`)}, "gone: was deleted"},
		{"issues turned off", issueRef, false, routes{issuePath: reply(410, `{"message":"Issues are disabled for this repo"}`)}, "unknown: the repository's issues are turned off"},
		{"410 without a cause", issueRef, false, routes{issuePath: reply(410, ``)}, "gone: was deleted, or the repository's issues are turned off"},
		{"issue hidden", issueRef, false, nil, "unknown: GitHub answered 404 Not Found: it does not exist, or the token"},
		{"redirect loop", issueRef, false, routes{issuePath: reply(301, ``, "Location", issuePath)}, "unknown: asking GitHub: refused a redirect"},
	} {
		t.Run(c.name, func(t *testing.T) {
			tokens := []string{"GITHUB_TOKEN", "GITLAB_TOKEN"}
			if c.anonymous {
				tokens = nil
			}
			if got := ask(t, clientOf(serve(t, c.routes).URL, tokens...), c.ref); !strings.HasPrefix(got, c.want) {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestTokensStayWithTheirForge(t *testing.T) {
	for _, c := range []struct{ ref, header, variable string }{
		{issueRef, "Authorization", "GH_TOKEN"}, {jobRef, "Private-Token", "GITLAB_TOKEN"},
	} {
		seen := make(chan http.Header, 3)
		// The two servers differ only in port, which net/http takes for one host.
		elsewhere := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { seen <- r.Header }))
		home := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			seen <- r.Header
			next := "/moved"
			if r.URL.Path == next {
				next = elsewhere.URL
			}
			http.Redirect(w, r, next, http.StatusFound)
		}))
		ask(t, clientOf(home.URL, c.variable), c.ref)
		if len(seen) != 3 {
			t.Fatalf("%d requests, want 3", len(seen))
		}
		for hop, want := range []bool{true, true, false} {
			if got := strings.Contains((<-seen).Get(c.header), "secret-of-"+c.variable); got != want {
				t.Errorf("request %d carried %s: %t, want %t", hop+1, c.header, got, want)
			}
		}
	}
}

func TestNoDowngradeFromHTTPS(t *testing.T) {
	from := &http.Request{URL: &url.URL{Scheme: "https", Host: "127.0.0.1"}}
	to := &http.Request{URL: &url.URL{Scheme: "http", Host: "127.0.0.1"}}
	if err := new(endpoint).followRedirect(to, []*http.Request{from}); !errors.Is(err, errRedirect) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestAnEnterpriseServerGetsOnlyItsOwnToken(t *testing.T) {
	for tokens, want := range map[string]string{
		"GITHUB_TOKEN GH_TOKEN":                       "",
		"GITHUB_TOKEN GITHUB_ENTERPRISE_TOKEN":        "Bearer GITHUB_ENTERPRISE_TOKEN",
		"GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN": "Bearer GH_ENTERPRISE_TOKEN",
	} {
		seen := make(chan string, 1)
		server := serve(t, routes{"/api/v3" + issuePath: func(w http.ResponseWriter, r *http.Request) {
			seen <- r.Header.Get("Authorization")
			w.WriteHeader(http.StatusNotFound)
		}})
		env := map[string]string{"GH_HOST": server.URL}
		for name := range strings.FieldsSeq(tokens) {
			env[name] = name
		}
		answer := ask(t, New(func(name string) string { return env[name] }), issueRef)
		if got := <-seen; got != want || want == "" && !strings.Contains(answer, "set GH_ENTERPRISE_TOKEN") {
			t.Errorf("with %s: sent %q, want %q; %s", tokens, got, want, answer)
		}
	}
}

func TestAJobTokenIsNotSentAndIsNoProofOfDeletion(t *testing.T) {
	server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(fmt.Sprint(r.Header), "secret") {
			t.Errorf("sent %v", r.Header)
		}
		w.WriteHeader(http.StatusNotFound)
	}))
	got := ask(t, clientOf(server.URL, "CI_JOB_TOKEN"), jobRef)
	if !strings.HasPrefix(got, "unknown:") || !strings.Contains(got, "set GITLAB_TOKEN") || !strings.Contains(got, "CI_JOB_TOKEN cannot") {
		t.Error(got)
	}
}

// This test makes no request.
func TestTheEnvironmentNamesTheForge(t *testing.T) {
	for host, want := range map[string]string{
		"":                         "https://api.github.com Bearer cloud",
		"GitHub.com":               "https://api.github.com Bearer cloud",
		"https://github.com/":      "https://api.github.com Bearer cloud",
		"acme.ghe.com":             "https://api.acme.ghe.com Bearer cloud",
		"api.acme.ghe.com":         "https://api.acme.ghe.com Bearer cloud",
		"code.example.com":         "https://code.example.com/api/v3 Bearer server",
		"example.com/acme.ghe.com": "https://example.com/acme.ghe.com/api/v3 Bearer server",
		"acme.ghe.com.example.com": "https://acme.ghe.com.example.com/api/v3 Bearer server",
	} {
		env := map[string]string{"GH_HOST": host, "GH_TOKEN": "cloud", "GITHUB_TOKEN": "second", "GH_ENTERPRISE_TOKEN": "server"}
		e := githubFrom(func(name string) string { return env[name] })
		if got := e.api + " " + e.credential.Get("Authorization"); got != want {
			t.Errorf("%q: got %s, want %s", host, got, want)
		}
	}
	env := map[string]string{"GITLAB_HOST": "lab.example.com/"}
	if e := gitlabFrom(func(name string) string { return env[name] }); e.api != "https://lab.example.com/api/v4" {
		t.Errorf("GitLab is %s", e.api)
	}
	if got := ask(t, clientOf("me:hunter2@nowhere"), issueRef); got != "unknown: GITHUB_API_URL is not an http or https URL" {
		t.Error(got)
	}
}

func TestASilentForgeCostsOneDeadline(t *testing.T) {
	var requests atomic.Int32
	server := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		<-r.Context().Done()
	}))
	c := clientOf(server.URL)
	c.github.deadline = 50 * time.Millisecond
	for range 10 {
		if got := ask(t, c, artifactRef); got != "unknown: GitHub did not answer within 50ms" {
			t.Fatal(got)
		}
	}
	if n := requests.Load(); n > 1 {
		t.Errorf("%d requests, want at most 1", n)
	}
}

func TestMalformedReferencesAskNobody(t *testing.T) {
	c := clientOf(serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("asked for %s", r.URL) })).URL)
	for _, ref := range []string{
		"", "github-artifact:a/b", "github-artifact:a/../9", "github-artifact:a/b?x=/9", "github-artifact:a/b/x", "gitlab-job:7",
		"gitlab-job:a%2F../7", "gitlab-job:a//7", "github:a/b", "github:a/b/c#1", "github:a/b#0", "github:a/" + strings.Repeat("b", maxRefBytes) + "#1",
	} {
		_, artifactErr := c.Artifact(t.Context(), ref)
		_, _, issueErr := c.Issue(t.Context(), ref)
		if !errors.Is(artifactErr, errBadRef) || !errors.Is(issueErr, errBadRef) {
			t.Errorf("%.40q: %v, %v", ref, artifactErr, issueErr)
		}
	}
}

func FuzzReferences(f *testing.F) {
	for _, ref := range []string{artifactRef, jobRef, issueRef, "gitlab-job:a%2Fb/1", "github:../..#1"} {
		f.Add(ref)
	}
	f.Fuzz(func(t *testing.T, ref string) {
		for _, parse := range []func(string) (target, error){parseArtifact, parseIssue} {
			if got, err := parse(ref); err == nil {
				if u, err := url.Parse(got.path); err != nil || u.EscapedPath() != got.path || path.Clean(u.Path) != u.Path {
					t.Errorf("%q asks for %q, which is not a plain path", ref, got.path)
				}
			}
		}
	})
}
