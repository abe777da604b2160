package evidence

import (
	"time"

	"github.com/claimpin/claimpin/internal/run/checkrun"
)

// Replay is a result that a runner took from its cache, instead of running tests.
type Replay struct {
	// Runner replayed What, which is a package, task or target.
	Runner string `json:"runner"`
	What   string `json:"what"`
	// Flag makes the runner run it.
	Flag string `json:"flag"`
}

// Replayed reports whether the run has a replay that its definition does not allow.
func (r *Run) Replayed() bool { return len(r.Replays) > 0 && r.Definition.Cache != CacheAllow }

// OlderFile is an input whose bytes changed while its time stayed older than a
// run before. A build that goes by times, such as make or cargo, misses that.
type OlderFile struct {
	Path     string    `json:"path"`
	Modified time.Time `json:"modified"`
}

// FailedLine is a line of a script, counted from 1, with its exit status.
type FailedLine struct {
	Number int `json:"number"`
	Status int `json:"status"`
}

// recordDoubts notes what makes a pass worth less than it seems.
func (c *capture) recordDoubts(ran *checkrun.Result) {
	for _, replay := range first(ran.Replays) {
		c.Run.Replays = append(c.Run.Replays, Replay(replay))
	}
	for _, line := range first(ran.FailedLines) {
		c.Run.FailedLines = append(c.Run.FailedLines, FailedLine(line))
	}
}
