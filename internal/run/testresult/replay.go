package testresult

import "slices"

// maxReplays bounds the replays that a Result keeps.
const maxReplays = 20

// Replay is a result that a runner took from its cache, instead of running tests.
type Replay struct {
	// Runner replayed What, which is a package, task or target. Flag makes it run that.
	Runner, What, Flag string
}

func (r *Result) replay(runner, what, flag string) {
	r.addReplays([]Replay{{runner, printable(what), flag}})
}

func (r *Result) addReplays(replays []Replay) {
	for _, replay := range replays {
		if len(r.Replays) < maxReplays && !slices.Contains(r.Replays, replay) {
			r.Replays = append(slices.Clip(r.Replays), replay)
		}
	}
}

func goReplay(pkg string) Result {
	var result Result
	result.replay(goRunner, pkg+" (cached)", "-count=1")
	return result
}
