package record

import (
	"cmp"
	"slices"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
)

// ContentKey is equal for runs that may stand in for each other: the root of the
// inputs or, in a split check, the digest of those that count for every part.
func ContentKey(run *evidence.Run) gitstate.Digest {
	return cmp.Or(run.Inputs.Shared, run.Inputs.Before)
}

// Overlap reports whether two runs of a check tested some content alike: all of
// the inputs or, in a split check, those of one part.
func Overlap(run, other *evidence.Run) bool {
	if ContentKey(run) != ContentKey(other) || len(run.Parts) == 0 {
		return run.Inputs.Before == other.Inputs.Before
	}
	return slices.ContainsFunc(run.Parts, func(part evidence.Part) bool {
		same := other.Part(part.Name)
		return same != nil && same.Inputs == part.Inputs
	})
}
