package recordref

import (
	"context"
	"fmt"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// maxPushes bounds the retries. One racer wins each round, so this many
// machines can push to one set at the same instant.
const maxPushes = 64

// Add puts a file in the set on the remote. The name must follow from the
// content, so that equal names mean equal files.
//
// A push is never forced. Where another machine got there first, Add starts
// again from that machine's commit, so neither file is lost.
func (s *Set) Add(ctx context.Context, name string, content []byte) error {
	r := s.remote
	for attempt := range maxPushes {
		commit, err := s.commit(ctx, name, content)
		if err != nil {
			return fmt.Errorf("prepare the push: %w", err)
		}
		pushErr := r.push(ctx, commit, s.ref)
		if pushErr == nil {
			return nil
		}
		if !pause(ctx, attempt) {
			return ctx.Err()
		}
		// Git's words for a lost race vary by host and language; the moved ref does not.
		now, err := r.fetchRef(ctx, s.ref)
		if err != nil || now.tip == s.tip && (attempt >= lockRetries || !mayBeRace(pushErr)) {
			return hint.Wrap(fmt.Errorf("push to %s: %w", r.Name, pushErr),
				"nothing is lost; if the remote refuses "+Namespace+"*, commit `claimpin export` instead")
		}
		s = now
	}
	return hint.Wrap(fmt.Errorf("push to %s: other pushes came first %d times", r.Name, maxPushes), "nothing is lost; push again")
}

// push skips the pre-push hook: that judges the user's branches, and may be
// the very thing that called us.
func (r *Remote) push(ctx context.Context, commit, ref string) error {
	var args []string
	if r.named {
		args = []string{"-c", "remote." + r.target + ".mirror=false"}
	}
	args = append(args, "push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no", "--", r.target, commit+":"+ref)
	_, err := git.Output(ctx, r.dir, args...)
	return err
}

// mayBeRace covers a winner that still holds the remote's lock, and a slower
// fetch in this repository that has put an older commit back in our copy.
func mayBeRace(err error) bool {
	return strings.Contains(err.Error(), ".lock") || strings.Contains(err.Error(), "[rejected]")
}
