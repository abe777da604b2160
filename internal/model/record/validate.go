package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/list"
)

// validate refuses a record that a stranger could have shaped to reach outside
// the work tree or the store, or to pass by leaving something out.
func (r *Record) validate(predicate []byte) error {
	if r.Task == "" || r.Item() == "" && r.Checkpoint == nil && r.Close == nil {
		return errors.New("it names no task or no item")
	}
	digests := r.Logs()
	for _, parent := range r.Parents {
		digests = append(digests, gitstate.Digest(parent))
	}
	var paths []string
	switch r.Kind() {
	case KindRun:
		var stated struct {
			ExitStatus *int `json:"exit_status"`
		}
		definition := r.Run.Definition
		if json.Unmarshal(predicate, &stated) != nil || stated.ExitStatus == nil || len(definition.Command) == 0 {
			return errors.New("the run has no command or no exit status")
		}
		if len(r.Run.Tools) != len(definition.Tools) || len(r.Run.Env) != len(list.Distinct(definition.Env)) {
			return errors.New("the run does not pin the environment that its definition names")
		}
		digests = append(digests, r.Run.Inputs.Before, r.Run.Inputs.After)
		for i, part := range r.Run.Parts {
			if i > 0 && r.Run.Parts[i-1].Name >= part.Name {
				return errors.New("the run's parts are not sorted by name, or one is repeated")
			}
			digests = append(digests, part.Inputs)
		}
		paths = slices.Concat([]string{definition.Dir}, definition.Inputs, definition.Artifacts)
		if definition.Report != "" {
			paths = append(paths, definition.Report)
		}
		for _, artifact := range r.Run.Artifacts {
			paths = append(paths, artifact.Path)
		}
	case KindCrosscheck:
		if err := r.Crosscheck.validate(); err != nil {
			return err
		}
		digests = append(digests, r.Crosscheck.Inputs)
	case KindClaim:
		for _, file := range r.Claim.Files {
			paths = append(paths, file.Path)
		}
	case KindEffect:
		paths = []string{r.Effect.Dir}
	case KindCheckpoint:
		digests = append(digests, r.Checkpoint.Content)
	}
	for _, path := range paths {
		if !fs.ValidPath(path) {
			return fmt.Errorf("the path %q is not inside the work tree", path)
		}
	}
	for _, digest := range digests {
		if !ID(digest).Valid() {
			return fmt.Errorf("%q is not a SHA-256 digest", digest)
		}
	}
	return nil
}
