package judge

import (
	"strings"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/report"
)

// replayReasons says that a result came from a runner's cache, unless the check
// allows that.
func replayReasons(run *evidence.Run) []report.Reason {
	if !run.Replayed() {
		return nil
	}
	var flags []string
	for _, replay := range run.Replays {
		flags = append(flags, replay.Flag)
	}
	detail := replayDetail(run)
	if run.Definition.Report != "" && len(run.Reports) == 0 {
		detail += "; so it left its old report"
	}
	return []report.Reason{{Verdict: report.NeverRun, Kind: report.KindTests, Detail: detail,
		Advice: "add " + strings.Join(list.Distinct(flags), " and ") + ` to the command (cache = "allow" accepts a replay)`}}
}

func replayDetail(run *evidence.Run) string {
	var runners, what []string
	for _, replay := range run.Replays {
		runners, what = append(runners, replay.Runner), append(what, replay.What)
	}
	return strings.Join(list.Distinct(runners), " and ") + replayWords + firstFew(what)
}

const replayWords = " replayed an old result from its cache: "

// isReplay tells a reason of replayReasons from the others of its kind.
func isReplay(r report.Reason) bool { return strings.Contains(r.Detail, replayWords) }
