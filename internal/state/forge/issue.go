package forge

import (
	"context"
	"net/http"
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
	switch {
	case hasStatus(err, http.StatusGone):
		return "", "", gone("was deleted")
	case err != nil:
		return "", "", err
	case issue.Title == "":
		return "", "", c.github.unexpected()
	}
	return issue.Title, issue.Body, nil
}
