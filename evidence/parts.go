package evidence

import (
	"cmp"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/run/checkrun"
	"github.com/claimpin/claimpin/internal/run/testresult"
	"github.com/claimpin/claimpin/internal/tree/split"
)

// Part is one package of a split check, as a run tested it.
type Part struct {
	Name string `json:"name"`
	// Inputs identifies the part's inputs before the run.
	Inputs gitstate.Digest `json:"inputs"`
	// Dir is the package's directory. It is empty where the part stands for all
	// packages, because they could not be told apart.
	Dir string `json:"dir,omitempty"`
	// ImportPath is set for a Go package.
	ImportPath string `json:"import_path,omitempty"`
	// Passed, Failed and Skipped count the part's tests, if Tests.ByPart is set.
	Passed  int `json:"passed,omitempty"`
	Failed  int `json:"failed,omitempty"`
	Skipped int `json:"skipped,omitempty"`
	// PassedAlone is set where the run failed, but only in other parts.
	PassedAlone bool `json:"passed_alone,omitempty"`
}

// Suite is what the full names of the part's tests start with.
func (p Part) Suite() string { return cmp.Or(p.ImportPath, p.Name) }

// Selection says which parts of a split check to run.
type Selection struct {
	// Parts are sorted by name, and have no results yet.
	Parts []Part
	// Arguments replace {packages} in the command.
	Arguments []string
	// Shared identifies the inputs that belong to no package.
	Shared gitstate.Digest
}

// Part returns the part of that name, or nil if the run did not cover it.
func (r *Run) Part(name string) *Part {
	i, ok := slices.BinarySearchFunc(r.Parts, name, func(p Part, name string) int { return cmp.Compare(p.Name, name) })
	if !ok {
		return nil
	}
	return &r.Parts[i]
}

// ContentKey is equal for runs that may stand in for each other: the root of the
// inputs or, in a split check, the digest of those that count for every part.
func (r *Run) ContentKey() gitstate.Digest { return cmp.Or(r.Inputs.Shared, r.Inputs.Before) }

// Overlaps reports whether two runs of a check tested some content alike: all
// of the inputs or, in a split check, those of one part.
func (r *Run) Overlaps(other *Run) bool {
	if r.ContentKey() != other.ContentKey() || len(r.Parts) == 0 {
		return r.Inputs.Before == other.Inputs.Before
	}
	return slices.ContainsFunc(r.Parts, func(part Part) bool {
		same := other.Part(part.Name)
		return same != nil && same.Inputs == part.Inputs
	})
}

// selectParts narrows a command to the selected parts, if there are any.
func (c *capture) selectParts(spec *checkrun.Spec) {
	if c.Selection == nil {
		return
	}
	spec.Command = split.Expand(spec.Command, spec.Shell, c.Selection.Arguments)
	spec.Split.Tool = split.Tool(c.Definition.Split)
	for _, part := range c.Selection.Parts {
		if part.Dir != "" {
			spec.Split.Packages = append(spec.Split.Packages, testresult.Package{Suite: part.Suite(), Dir: part.Dir})
		}
	}
}

// recordParts notes the selected parts, and what the run says of each.
func (c *capture) recordParts(ran *checkrun.Result) {
	if c.Selection == nil {
		return
	}
	c.Run.Inputs.Shared, c.Run.Parts = c.Selection.Shared, slices.Clone(c.Selection.Parts)
	if c.Run.Tests == nil || ran.Packages == nil {
		return
	}
	c.Run.Tests.ByPart = true
	for i := range c.Run.Parts {
		part := &c.Run.Parts[i]
		result := ran.Packages[part.Suite()]
		part.Passed, part.Failed, part.Skipped, part.PassedAlone = result.Passed, result.Failed, result.Skipped, result.PassedAlone
	}
}
