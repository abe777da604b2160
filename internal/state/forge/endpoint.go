package forge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/claimpin/claimpin/internal/base/limit"
)

const (
	// defaultDeadline bounds one question to a forge, redirects and follow-ups included.
	defaultDeadline = 4 * time.Second
	// maxReplyBytes bounds a reply. The longest issue that GitHub stores is a
	// tenth of it.
	maxReplyBytes = 8 << 20

	maxRedirects = 5
	// outageMemory is how long an unreachable or rate-limited forge is left alone.
	outageMemory = 30 * time.Second
)

// endpoint is one forge's REST API.
type endpoint struct {
	name, api, accept          string
	apiVariable, tokenVariable string
	tokenAdvice                string      // follows the advice to set tokenVariable
	credential                 http.Header // nil without a token
	deadline                   time.Duration

	mu          sync.Mutex
	outage      error
	outageUntil time.Time
}

// refusal is a reply other than 200 that is not a rate limit.
type refusal struct {
	status int
	text   string
	// body is the start of the reply, in lower case. It is never shown.
	body string
}

func (r *refusal) Error() string { return r.text }

func hasStatus(err error, status int) bool {
	var r *refusal
	return errors.As(err, &r) && r.status == status
}

// get decodes the JSON at path.
func get[T any](ctx context.Context, e *endpoint, path string) (reply T, err error) {
	response, err := e.send(ctx, path, e.followRedirect)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return reply, e.explain(response)
	}
	body, err := limit.ReadAll(response.Body, maxReplyBytes)
	switch {
	case errors.Is(err, limit.ErrTooLarge):
		return reply, fmt.Errorf("%s's reply is larger than %s", e.name, limit.Size(maxReplyBytes))
	case err != nil:
		return reply, e.unreachable(err)
	case json.Unmarshal(body, &reply) != nil:
		return reply, e.unexpected()
	}
	return reply, nil
}

// offers returns nil if path can be downloaded, without downloading it.
func (e *endpoint) offers(ctx context.Context, path string) error {
	response, err := e.send(ctx, path, func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse })
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return e.explain(response)
	}
	return nil
}

func (e *endpoint) send(ctx context.Context, path string, redirect func(*http.Request, []*http.Request) error) (*http.Response, error) {
	if err := e.recentOutage(); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimRight(e.api, "/")+path, nil)
	if err != nil || request.URL.Host == "" || request.URL.Scheme != "https" && request.URL.Scheme != "http" {
		// The value is not shown: it may hold a password.
		return nil, fmt.Errorf("%s is not an http or https URL", e.apiVariable)
	}
	request.Header.Set("Accept", e.accept)
	request.Header.Set("User-Agent", "claimpin")
	maps.Copy(request.Header, e.credential)
	response, err := (&http.Client{CheckRedirect: redirect}).Do(request)
	if err != nil {
		return nil, e.unreachable(err)
	}
	return response, nil
}

var errRedirect = errors.New("refused a redirect")

// followRedirect keeps the token on the forge's own scheme, host and port.
// net/http alone would hand GitLab's headers to anyone, and GitHub's to any
// port or subdomain.
func (e *endpoint) followRedirect(next *http.Request, via []*http.Request) error {
	home := via[0].URL
	switch {
	case len(via) > maxRedirects:
		return fmt.Errorf("%w: there were more than %d", errRedirect, maxRedirects)
	case home.Scheme == "https" && next.URL.Scheme != "https":
		return fmt.Errorf("%w from https to %s", errRedirect, next.URL.Scheme)
	case next.URL.Scheme != home.Scheme || next.URL.Host != home.Host:
		for name := range e.credential {
			next.Header.Del(name)
		}
	}
	return nil
}

func (e *endpoint) unreachable(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without the URL, which may be signed
	}
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, errRedirect):
		return fmt.Errorf("asking %s: %w", e.name, err)
	case errors.Is(err, context.DeadlineExceeded):
		return e.noteOutage(fmt.Errorf("%s did not answer within %v", e.name, e.deadline))
	default:
		return e.noteOutage(fmt.Errorf("%s could not be reached: %w", e.name, err))
	}
}

func (e *endpoint) unexpected() error {
	return fmt.Errorf("%s's reply is not what its API documents; check %s and any proxy", e.name, e.apiVariable)
}

// explain names the cause of a reply other than 200. It quotes nothing from
// the body, which a proxy may have filled with the request's own headers.
func (e *endpoint) explain(response *http.Response) error {
	start, _ := io.ReadAll(io.LimitReader(response.Body, 1024))
	body := strings.ToLower(string(start))
	if wait, limited := rateLimit(response, body); limited {
		if e.credential == nil {
			wait += ", or set " + e.tokenVariable
		}
		return e.noteOutage(fmt.Errorf("%s's rate limit is used up; try again %s", e.name, wait))
	}
	status := response.StatusCode
	text := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", e.name, status, http.StatusText(status)))
	switch {
	case status != http.StatusUnauthorized && status != http.StatusForbidden && status != http.StatusNotFound:
	case e.credential == nil:
		text += "; if the project is private, set " + e.tokenVariable + " to a token with permission to read it" + e.tokenAdvice
	case status == http.StatusUnauthorized:
		text += ": the token is wrong or has expired; renew " + e.tokenVariable
	case status == http.StatusForbidden:
		text += ": the token lacks permission to read it"
	default:
		text += ": it does not exist, or the token lacks permission to read it"
	}
	return &refusal{status: status, text: text, body: body}
}

// rateLimit reports whether response is a rate limit, and when that ends.
func rateLimit(response *http.Response, body string) (wait string, limited bool) {
	if response.StatusCode != http.StatusForbidden && response.StatusCode != http.StatusTooManyRequests {
		return "", false
	}
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		return fmt.Sprintf("in %d seconds", seconds), true
	}
	spent := response.Header.Get("X-Ratelimit-Remaining") == "0"
	if reset, err := strconv.ParseInt(response.Header.Get("X-Ratelimit-Reset"), 10, 64); spent && err == nil {
		return "after " + time.Unix(reset, 0).UTC().Format("15:04:05 UTC"), true
	}
	return "in a minute", spent || response.StatusCode == http.StatusTooManyRequests || strings.Contains(body, "rate limit")
}

func (e *endpoint) noteOutage(err error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.outage, e.outageUntil = err, time.Now().Add(outageMemory)
	return err
}

func (e *endpoint) recentOutage() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if time.Now().Before(e.outageUntil) {
		return e.outage
	}
	return nil
}
