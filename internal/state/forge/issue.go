package forge

import (
	"context"
	"errors"
	"net/http"
	"strings"
)

type githubIssue struct {
	Title string `json:"title"`
	Body  string `json:"body"`
}

// Issue returns the title and body of github:OWNER/REPO#N, following a
// transfer. Only a deleted issue is pin.ErrGone: GitHub's 404 may as well mean that
// the token cannot read it.
func (c *Client) Issue(ctx context.Context, ref string) (title, body string, err error) {
	t, err := parseIssue(ref)
	if err != nil {
		return "", "", err
	}
	ctx, cancel := context.WithTimeout(ctx, c.github.deadline)
	defer cancel()
	issue, err := get[githubIssue](ctx, c.github, t.path)
	if refused, ok := errors.AsType[*refusal](err); ok && refused.status == http.StatusGone {
		return "", "", explainGone(refused.body)
	}
	switch {
	case err != nil:
		return "", "", err
	case issue.Title == "":
		return "", "", c.github.unexpected()
	}
	return issue.Title, issue.Body, nil
}

// explainGone tells the two meanings of GitHub's 410 apart. An issue of a
// repository whose issues are turned off is still there, and may come back.
func explainGone(body string) error {
	switch {
	case strings.Contains(body, "disabled"):
		return errors.New("the repository's issues are turned off; turn them on again in its settings")
	case strings.Contains(body, "deleted"):
		return gone("was deleted")
	default:
		return gone("was deleted, or the repository's issues are turned off")
	}
}
