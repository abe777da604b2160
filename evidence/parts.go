package evidence

import (
	"cmp"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/run/checkrun"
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

// Part returns the part of that name, or nil if the run did not cover it.
func (r *Run) Part(name string) *Part {
	i, ok := slices.BinarySearchFunc(r.Parts, name, func(p Part, name string) int { return cmp.Compare(p.Name, name) })
	if !ok {
		return nil
	}
	return &r.Parts[i]
}

func (c *capture) isSplit() bool { return len(c.extras.Split.Parts) > 0 }

// recordParts notes the parts that ran, and what the run says of each.
func (c *capture) recordParts(ran *checkrun.Result) {
	chosen := c.extras.Split
	c.Run.Inputs.Shared = gitstate.Digest(chosen.SharedDigest)
	byPart := c.Run.Tests != nil && ran.Packages != nil
	if byPart {
		c.Run.Tests.ByPart = true
	}
	for _, from := range chosen.Parts {
		part := Part{Name: from.Name, Inputs: gitstate.Digest(from.Digest), ImportPath: from.ImportPath}
		if len(chosen.Packages) > 0 {
			part.Dir = from.Dir
		}
		if byPart {
			result := ran.Packages[part.Suite()]
			part.Passed, part.Failed, part.Skipped, part.PassedAlone = result.Passed, result.Failed, result.Skipped, result.PassedAlone
		}
		c.Run.Parts = append(c.Run.Parts, part)
	}
}
