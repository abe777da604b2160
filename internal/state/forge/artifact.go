package forge

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/model/pin"
)

// Artifact looks up github-artifact:OWNER/REPO/ID or gitlab-job:PROJECT/ID.
// It downloads nothing.
func (c *Client) Artifact(ctx context.Context, ref string) (pin.Artifact, error) {
	t, err := parseArtifact(ref)
	if err != nil {
		return pin.Artifact{}, err
	}
	e, lookUp := c.github, c.githubArtifact
	if t.gitlab {
		e, lookUp = c.gitlab, c.gitlabJob
	}
	ctx, cancel := context.WithTimeout(ctx, e.deadline)
	defer cancel()
	artifact, err := lookUp(ctx, t)
	switch {
	case hasStatus(err, http.StatusGone):
		return pin.Artifact{}, gone("has expired or was deleted")
	case !hasStatus(err, http.StatusNotFound):
		return artifact, err
	case e.credential != nil:
		return pin.Artifact{}, gone("has expired or was deleted, unless the token cannot see the project")
	case e.offers(ctx, t.project) == nil:
		// Both forges hide a private project behind 404, but this one is public.
		return pin.Artifact{}, gone("has expired or was deleted")
	}
	return pin.Artifact{}, err
}

type githubArtifact struct {
	Name      string    `json:"name"`
	Size      int64     `json:"size_in_bytes"`
	Expired   *bool     `json:"expired"`
	ExpiresAt time.Time `json:"expires_at"`
	Digest    string    `json:"digest"`
}

func (c *Client) githubArtifact(ctx context.Context, t target) (pin.Artifact, error) {
	reply, err := get[githubArtifact](ctx, c.github, t.path)
	switch {
	case err != nil:
		return pin.Artifact{}, err
	case reply.Expired == nil:
		return pin.Artifact{}, c.github.unexpected()
	case c.isPast(reply.ExpiresAt):
		return pin.Artifact{}, expiredOn(reply.ExpiresAt)
	case *reply.Expired:
		return pin.Artifact{}, gone("has expired")
	case reply.Digest == "": // uploaded before GitHub kept digests
		reply.Digest = listingDigest(fmt.Sprintf("%q %d", reply.Name, reply.Size))
	}
	return pin.Artifact{Digest: reply.Digest, ExpiresAt: reply.ExpiresAt}, nil
}

type gitlabJob struct {
	Status string `json:"status"`
	Commit struct {
		ID string `json:"id"`
	} `json:"commit"`
	ExpiresAt time.Time `json:"artifacts_expire_at"`
	ErasedAt  time.Time `json:"erased_at"`
	Artifacts []struct {
		Type string `json:"file_type"`
		Name string `json:"filename"`
		Size int64  `json:"size"`
	} `json:"artifacts"`
}

// files lists what the job uploaded. Its log is not among that: the log
// outlives the artifacts.
func (j *gitlabJob) files() []string {
	var files []string
	for _, a := range j.Artifacts {
		if a.Type != "trace" && a.Type != "metadata" {
			files = append(files, fmt.Sprintf("%q %q %d", a.Type, a.Name, a.Size))
		}
	}
	slices.Sort(files)
	return files
}

func (c *Client) gitlabJob(ctx context.Context, t target) (pin.Artifact, error) {
	job, err := get[gitlabJob](ctx, c.gitlab, t.path)
	files, overdue := job.files(), c.isPast(job.ExpiresAt)
	switch {
	case err != nil:
		return pin.Artifact{}, err
	case job.Status == "":
		return pin.Artifact{}, c.gitlab.unexpected()
	case !job.ErasedAt.IsZero():
		return pin.Artifact{}, gone("was erased on " + job.ErasedAt.UTC().Format(time.DateOnly))
	case len(files) == 0 && !slices.Contains([]string{"success", "failed", "canceled", "skipped"}, job.Status):
		return pin.Artifact{}, fmt.Errorf("the job has not finished: its status is %.40q", job.Status)
	case len(files) == 0 && overdue:
		return pin.Artifact{}, expiredOn(job.ExpiresAt)
	case len(files) == 0:
		return pin.Artifact{}, gone("has no artifacts: they were deleted or never uploaded")
	}
	artifact := pin.Artifact{Digest: listingDigest(append(files, job.Commit.ID)...), ExpiresAt: job.ExpiresAt}
	if overdue {
		// Neither a past date nor a listing settles it; the download does.
		err := c.gitlab.offers(ctx, t.path+"/artifacts")
		if hasStatus(err, http.StatusNotFound) {
			return pin.Artifact{}, expiredOn(job.ExpiresAt)
		}
		if err != nil {
			return pin.Artifact{}, err
		}
		artifact.ExpiresAt, artifact.Overdue = time.Time{}, true
	}
	return artifact, nil
}

func (c *Client) isPast(t time.Time) bool { return !t.IsZero() && t.Before(c.now()) }

func expiredOn(t time.Time) error { return gone("expired on " + t.UTC().Format(time.DateOnly)) }

func listingDigest(lines ...string) string {
	return "listing:" + digest.Hex([]byte(strings.Join(lines, "\n")))
}
