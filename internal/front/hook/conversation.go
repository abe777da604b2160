package hook

import (
	"fmt"
	"maps"
	"slices"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/report"
)

// conversation is what the hook remembers of one conversation in one work
// tree. Losing it costs a repeated message, never a wrong verdict.
type conversation struct {
	Task string `json:"task"`
	// Briefed says that the model has had the recovery prompt since its
	// context was last emptied.
	Briefed bool `json:"briefed"`
	// Due says that a prompt has come at which the host took no context.
	Due bool `json:"due,omitempty"`
	// Told holds the trouble of each item that the model believes to have any.
	Told map[itemKey]string `json:"told"`
	noteMemory
	// Blocked holds what each item has blocked a stop for since it last passed.
	Blocked map[itemKey]challenge `json:"blocked"`
	// LostTests digests, by check, the fewer-tests warning that a stop has raised.
	LostTests map[string]string `json:"lost_tests,omitempty"`
	// ExportAsked says that a stop was blocked for an export that is still uncommitted.
	ExportAsked bool `json:"export_asked,omitempty"`
	// Streak counts the stops in a row that were blocked.
	Streak int `json:"streak,omitempty"`
	// Work is as it was when the turn began, and zero if that was not seen.
	Work task.Fingerprint `json:"work"`
	// Turn is the host's name for the turn that is going on, if there is one.
	Turn string `json:"turn,omitempty"`
	// StopDeferred says that the turn's stop was let pass unjudged, since
	// subagents were still at work.
	StopDeferred bool      `json:"stop_deferred,omitempty"`
	Subagents    subagents `json:"subagents,omitzero"`
	// Last tells a second call for one event from a new event.
	Last call `json:"last"`
}

// itemKey is an item's type and ID.
type itemKey string

func keyOf(item report.Item) itemKey { return itemKey(string(item.Type) + " " + item.ID) }

// troubleOf digests what keeps an item from passing, and is empty if nothing
// does. It leaves out wording that moves by itself, such as an age, and remote
// pins, which a hook does not look up and so cannot find fault with.
func troubleOf(item report.Item) string {
	var causes []string
	for _, reason := range item.Reasons {
		cause := fmt.Sprintf("%s %s %q", reason.Verdict, reason.Kind, reason.Subject)
		if reason.Kind == report.KindRequirement {
			cause += reason.Detail
		}
		if !reason.Offline {
			causes = append(causes, cause)
		}
	}
	if !item.NeedsWork() || len(causes) == 0 && len(item.Reasons) > 0 {
		return ""
	}
	slices.Sort(causes)
	return shortDigest(causes...)
}

// troubles returns the trouble of each item that has any.
func troubles(items []report.Item) map[itemKey]string {
	all := map[itemKey]string{}
	for _, item := range items {
		if trouble := troubleOf(item); trouble != "" {
			all[keyOf(item)] = trouble
		}
	}
	return all
}

// challenge is the verdicts for which an item has blocked, and the passing runs
// that it rested on at the time.
type challenge struct {
	Verdicts []report.Verdict `json:"verdicts"`
	Runs     []string         `json:"runs,omitempty"`
}

// observe forgets the blocks of every item that has been verified again.
func (c *conversation) observe(r *report.Report) {
	if c.Task != r.Task || c.Told == nil || c.Blocked == nil {
		c.Task, c.Briefed, c.ExportAsked = r.Task, false, false
		c.Told, c.Blocked = map[itemKey]string{}, map[itemKey]challenge{}
	}
	runs, still := passingRuns(r), map[itemKey]challenge{}
	for _, item := range r.WithForecast() {
		old, blocked := c.Blocked[keyOf(item)]
		if blocked && troubleOf(item) != "" && !passedUnseen(item, old, runs) {
			still[keyOf(item)] = old
		}
	}
	c.Blocked = still
}

// passedUnseen reports whether the item was verified and went stale again
// between two events: it has a newer passing run, and only inputs are amiss.
func passedUnseen(item report.Item, old challenge, runs map[string]string) bool {
	now := runsUnder(item, runs)
	return len(now) == max(1, len(item.Checks)) &&
		!slices.ContainsFunc(now, func(run string) bool { return slices.Contains(old.Runs, run) }) &&
		!slices.ContainsFunc(item.Reasons, func(r report.Reason) bool { return r.Kind != report.KindInput })
}

// passingRuns maps each check whose run exited 0 to that run.
func passingRuns(r *report.Report) map[string]string {
	runs := map[string]string{}
	for _, item := range r.Items {
		if item.Type == report.TypeCheck && item.Run != nil && item.Run.ExitStatus == 0 {
			runs[item.ID] = item.Run.ID
		}
	}
	return runs
}

func runsUnder(item report.Item, runs map[string]string) (ids []string) {
	checks := item.Checks
	if item.Type == report.TypeCheck {
		checks = []string{item.ID}
	}
	for _, check := range checks {
		if id, ok := runs[check]; ok {
			ids = append(ids, id)
		}
	}
	return ids
}

// news returns the items whose trouble is not what the model was told, worst
// first, and the troubled ones that are gone. A new item that passes is no news.
func (c *conversation) news(r *report.Report) (items []report.Item, gone []itemKey) {
	rest, now := maps.Clone(c.Told), troubles(r.WithForecast())
	for _, item := range r.WithForecast() {
		key, trouble := keyOf(item), troubleOf(item)
		delete(rest, key)
		// An item may pass here and be in the forecast too. Then only its trouble is news.
		if trouble == now[key] && trouble != c.Told[key] {
			items = append(items, item)
		}
	}
	return items, slices.Sorted(maps.Keys(rest))
}

// credit notes that the model knows what its own turn verified or retired.
func (c *conversation) credit(r *report.Report) {
	now := troubles(r.WithForecast())
	maps.DeleteFunc(c.Told, func(key itemKey, _ string) bool { return now[key] == "" })
}

// unchallenged returns the unverified items that have not yet blocked with their verdict.
func (c *conversation) unchallenged(r *report.Report) (items []report.Item) {
	for _, item := range r.WithForecast() {
		if troubleOf(item) != "" && !slices.Contains(c.Blocked[keyOf(item)].Verdicts, item.Verdict) {
			items = append(items, item)
		}
	}
	return items
}

// challenge notes that the items have had their one block or warning.
func (c *conversation) challenge(r *report.Report, items []report.Item) {
	runs := passingRuns(r)
	for _, item := range items {
		c.Blocked[keyOf(item)] = challenge{append(c.Blocked[keyOf(item)].Verdicts, item.Verdict), runsUnder(item, runs)}
	}
}

// shortDigest tells states apart, and guards nothing.
func shortDigest(parts ...string) string { return digest.Short(fmt.Sprintf("%q", parts)) }
