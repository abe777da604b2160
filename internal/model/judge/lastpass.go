package judge

import (
	"slices"

	"github.com/claimpin/claimpin/internal/model/record"
)

// lastPass says where a check that has no run in this task last passed, and
// what differs from then. It is empty where no pass is known.
func (cj *checkJudge) lastPass() string {
	passes := cj.Present.RecentPasses(cj.name)
	at := slices.IndexFunc(passes, func(r *record.Record) bool { return r.Task != cj.tasks[0].Name && cj.sameDefinition(r.Run) })
	if at < 0 {
		return ""
	}
	last := passes[at]
	text := "; it last passed in task " + last.Task
	if last.Commit != "" {
		text += " at " + record.ID(last.Commit).Short()
	}
	var files []string
	for _, change := range cj.Present.Changes(last.Run.RecordedScope(), last.Run.Inputs.Before) {
		files = append(files, change.Path)
	}
	if len(files) == 0 || files[0] == "." { // the run's list of files is gone
		return text
	}
	return text + ", and these inputs differ: " + firstFew(files)
}
