package gc

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/store"
)

const (
	// temporaryAge is far longer than any write takes. Caches are written
	// without the lock, so a young temporary file may still be in use.
	temporaryAge = time.Hour
	// cacheAge is how long an unchanged cache stays.
	cacheAge = 30 * 24 * time.Hour
)

// plan decides what goes. It changes nothing.
type plan struct {
	Options
	store   *store.Store
	dir     string
	files   *store.Inventory
	damaged map[gitstate.Digest]store.File
	result  *Result

	// wanted are the blobs that stay. logs are all that any record names as a
	// log or report, true where only its age keeps one from being wanted.
	wanted, logs map[gitstate.Digest]bool
	manifests    *store.Manifests
	list         []removal
}

type removal struct {
	store.File
	tally *Tally
}

// removals returns the files in the order in which they must go: records
// before the blobs that they name.
func (p *plan) removals() []removal {
	p.wanted, p.logs, p.manifests = map[gitstate.Digest]bool{}, map[gitstate.Digest]bool{}, p.store.Manifests()
	tasks := p.store.Tasks()
	for _, task := range tasks {
		retired := p.retired(task)
		p.result.HeldBack = p.result.HeldBack || len(task.UndroppedDamage()) > 0
		p.closedTask(task, retired)
		for _, r := range task.All {
			p.weigh(r, retired[r.ID])
		}
	}
	gone := p.blobs()
	for _, task := range tasks {
		for _, check := range task.Items(record.KindRun) {
			if slices.ContainsFunc(task.LatestRuns(check), func(r *record.Record) bool {
				return r.Stored && slices.ContainsFunc(r.Logs(), func(name gitstate.Digest) bool { return gone[name] })
			}) {
				p.result.Rerun = append(p.result.Rerun, Check{task.Name, check})
			}
		}
	}
	p.litter(p.files.Temporary, temporaryAge)
	p.litter(p.files.Caches, cacheAge)
	return p.list
}

// retired returns the records that a close in this directory lists. One that
// only an export holds does not count: it leaves with its branch.
func (p *plan) retired(task *ledger.Task) map[record.ID]bool {
	retired := map[record.ID]bool{}
	imported := func(bundle string) bool { return filepath.Dir(bundle) == filepath.Join(p.dir, store.ImportsDir) }
	for _, r := range task.All {
		if _, here := p.files.Records[r.ID]; r.Close != nil && (here || slices.ContainsFunc(r.Bundles, imported)) {
			for _, id := range r.Close.Retires {
				retired[id] = true
			}
		}
	}
	return retired
}

// closedTask removes a task's records if every one is retired by name. The
// closes stay: a copy of a record may come back from an export or a remote, and
// must not come back to life.
func (p *plan) closedTask(task *ledger.Task, retired map[record.ID]bool) {
	if len(task.Damage) > 0 || slices.ContainsFunc(task.All, func(r *record.Record) bool { return r.Close == nil && !retired[r.ID] }) {
		return
	}
	before := len(p.list)
	own := filepath.Join(p.dir, store.RecordsDir, store.TaskDir(task.Name))
	for _, id := range slices.Sorted(maps.Keys(retired)) {
		if r, file := task.Record(id), p.files.Records[id]; filepath.Dir(file.Path) == own && (r == nil || r.Close == nil) {
			p.list = append(p.list, removal{file, &p.result.Records})
		}
	}
	if len(p.list) > before {
		p.result.Tasks = append(p.result.Tasks, task.Name)
	}
}

// weigh notes the blobs that a record names. Every run of an open task counts,
// not just the newest: an older one decides again when its content returns.
func (p *plan) weigh(r *record.Record, retired bool) {
	expired := p.KeepLogs > 0 && p.Now.Sub(r.At) > p.KeepLogs
	for _, name := range r.Logs() {
		p.logs[name] = p.logs[name] || expired && !retired
		p.wanted[name] = p.wanted[name] || !expired && !retired
	}
	if retired {
		return
	}
	if r.Run != nil && r.Run.Tests != nil {
		p.wanted[r.Run.Tests.Seen] = true
		p.wanted[r.Run.Tests.Outcomes] = true
	}
	if root := r.Manifest(); root != "" {
		p.manifests.Whole(root)
	}
}

// blobs removes those that are not wanted, and returns their names.
//
// A writer takes a stored manifest node to mean that all below it is stored. So
// parents go before their children, and a node that has lost a child goes too,
// which lets the next run store the whole again.
func (p *plan) blobs() map[gitstate.Digest]bool {
	broken := map[gitstate.Digest]bool{}
	for _, node := range p.manifests.Visited {
		p.wanted[node], broken[node] = true, !p.manifests.Whole(node)
	}
	var logs []gitstate.Digest
	for _, name := range slices.Sorted(maps.Keys(p.files.Blobs)) {
		if _, isLog := p.logs[name]; isLog {
			logs = append(logs, name)
		} else {
			p.manifests.Whole(name) // Even a node that no record names gets its place in the order.
		}
	}
	gone := map[gitstate.Digest]bool{}
	for _, name := range slices.Backward(slices.Concat(logs, p.manifests.Visited)) {
		file, here := p.files.Blobs[name]
		_, isDamaged := p.damaged[name]
		tally := &p.result.Unused
		switch {
		case !here || gone[name]:
			continue
		case isDamaged || broken[name] && store.CheckBlob(name, file) == nil:
			tally = &p.result.Damaged
		case p.wanted[name] || p.result.HeldBack:
			continue
		case p.logs[name]:
			tally = &p.result.Expired
		}
		gone[name], p.list = true, append(p.list, removal{file, tally})
	}
	return gone
}

func (p *plan) litter(files []store.File, age time.Duration) {
	for _, file := range files {
		if p.Now.Sub(file.Modified) > age {
			p.list = append(p.list, removal{file, &p.result.Litter})
		}
	}
}
