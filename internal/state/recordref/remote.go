// Package recordref keeps sets of immutable files on a git remote.
//
// Each set is one ref under refs/claimpin/ whose commits only ever add files
// to a flat tree. The git program does the transport, so whatever credentials
// work for the user's branches work here. No branch, tag, index or work tree
// file is touched.
package recordref

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// Namespace holds the sets on a remote.
const Namespace = "refs/claimpin/"

// copies holds what was last fetched, so that the next fetch is incremental.
// It lies outside Namespace because a clone may itself serve as a remote.
const copies = "refs/claimpin-remotes/"

const maxReadableName = 60

// Remote is a git remote as seen from one repository.
type Remote struct {
	// Name is the remote's name, or its URL without a password.
	Name string

	dir    string
	target string
	named  bool
}

// Open returns the remote with that name or URL of the repository at dir. The
// empty name means the current branch's remote, else origin, else the only one.
func Open(ctx context.Context, dir, name string) (*Remote, error) {
	out, err := git.Output(ctx, dir, "remote")
	if err != nil {
		return nil, err
	}
	known := strings.Fields(string(out))
	if name == "" {
		if name, err = defaultRemote(ctx, dir, known); err != nil {
			return nil, err
		}
	}
	if strings.HasPrefix(name, "-") {
		return nil, fmt.Errorf("%q is neither a remote nor a URL", name)
	}
	r := &Remote{Name: withoutPassword(name), dir: dir, target: name, named: slices.Contains(known, name)}
	if !r.named && !strings.ContainsAny(name, `/\:.`) {
		return nil, hint.Wrap(fmt.Errorf("there is no remote %q", name), remoteChoices(known))
	}
	return r, nil
}

func defaultRemote(ctx context.Context, dir string, known []string) (string, error) {
	// Both fail where there is nothing to tell: a detached HEAD, no upstream.
	branch, _ := git.Output(ctx, dir, "symbolic-ref", "--quiet", "--short", "HEAD")
	upstream, _ := git.Output(ctx, dir, "config", "--get", "branch."+line(branch)+".remote")
	for _, name := range []string{line(upstream), "origin"} {
		if slices.Contains(known, name) {
			return name, nil
		}
	}
	if len(known) == 1 {
		return known[0], nil
	}
	return "", hint.Wrap(errors.New("the repository has no default remote"), remoteChoices(known))
}

func remoteChoices(known []string) string {
	if len(known) == 0 {
		return "give a URL, or add a remote with `git remote add origin URL`"
	}
	return "give a URL or one of: " + strings.Join(known, ", ")
}

func withoutPassword(url string) string {
	scheme, rest, _ := strings.Cut(url, "://")
	authority, _, _ := strings.Cut(rest, "/")
	if at := strings.LastIndex(authority, "@"); at >= 0 && strings.HasPrefix(scheme, "http") {
		return scheme + "://" + rest[at+1:]
	}
	return url
}

// Ref returns the ref that holds a set. Any name is allowed: the ref has a
// part for people to recognise and a digest that keeps names apart.
func Ref(set string) string {
	words := strings.FieldsFunc(strings.ToLower(set), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	readable := cmp.Or(strings.Join(words, "-"), "task")
	return Namespace + readable[:min(len(readable), maxReadableName)] + "-" + shortDigest(set)
}

func shortDigest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:6])
}

// pushSource returns where to read from before a push. That is the remote
// itself unless it has a push URL of its own, as a fork's clone may.
func (r *Remote) pushSource(ctx context.Context) string {
	if r.named {
		fetchURL, _ := git.Output(ctx, r.dir, "remote", "get-url", r.target)
		pushURL, err := git.Output(ctx, r.dir, "remote", "get-url", "--push", r.target)
		if err == nil && line(pushURL) != line(fetchURL) {
			return line(pushURL)
		}
	}
	return r.target
}

func line(out []byte) string { return strings.TrimSpace(string(out)) }
