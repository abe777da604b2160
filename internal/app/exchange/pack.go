package exchange

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/internal/state/store"
)

// Sent says what an export or a push came to.
type Sent struct {
	Task string `json:"task"`
	// To is the file that was written, or the remote.
	To string `json:"to"`
	// Ref is set by a push.
	Ref string `json:"ref,omitempty"`
	// Records counts those that were new there, or had a new signature.
	// Borrowed of them are runs of other tasks.
	Records  int `json:"records"`
	Borrowed int `json:"borrowed"`
	Logs     int `json:"logs"`
	// Bytes is zero where nothing was new, and so nothing was written.
	Bytes    int      `json:"bytes"`
	Warnings []string `json:"warnings"`
}

// pack returns a bundle of what held lacks, or nil if that is nothing.
func (c *cargo) pack(ctx context.Context, held *holdings, logs bool) ([]byte, *Sent, error) {
	parcels, err := c.parcels(ctx)
	if err != nil {
		return nil, nil, err
	}
	sent := &Sent{Task: c.task.Name, Warnings: []string{}}
	b := &bundle.Bundle{Task: c.task.Name, Blobs: c.aids()}
	for _, p := range parcels {
		if held.lacks(p.envelope) {
			b.Envelopes = append(b.Envelopes, p.envelope)
			if sent.Records++; p.record.Task != c.task.Name {
				sent.Borrowed++
			}
		}
		if p.result != nil && len(p.result.Signatures) > 0 && held.lacks(p.result) {
			b.Envelopes = append(b.Envelopes, p.result)
		}
	}
	maps.DeleteFunc(b.Blobs, func(name gitstate.Digest, _ []byte) bool { return held.blobs[name] })
	if logs {
		c.addLogs(b, held, sent)
	}
	if damage := c.task.UndroppedDamage(); len(damage) > 0 {
		sent.warn("record " + damage[0].ID.Short() + " " + damage[0].Detail + "; see `claimpin verify`")
	}
	sent.warn(untrackedWarning(ctx, c.w.Tree.Root, c.deciding, c.w.Store.Blob))
	if len(b.Envelopes)+len(b.Blobs) == 0 {
		return nil, sent, nil
	}
	data, err := b.Encode()
	if err != nil {
		return nil, nil, hint.Wrap(err, "leave out --logs, or start the task afresh with `claimpin task close`")
	}
	sent.Bytes = len(data)
	return data, sent, nil
}

// aids returns the blobs that let a report elsewhere name changed files and
// lost tests. No verdict needs them, so only the newest travel.
func (c *cargo) aids() map[gitstate.Digest][]byte {
	newest := slices.Clone(c.deciding)
	for _, check := range c.task.Items(record.KindRun) {
		newest = append(newest, c.task.Latest(record.KindRun, check)...)
	}
	if saved := c.task.Checkpoint(); saved != nil {
		newest = append(newest, saved)
	}
	blobs := map[gitstate.Digest][]byte{}
	done := map[gitstate.Digest]bool{}
	for _, r := range newest {
		if !done[r.Manifest()] {
			done[r.Manifest()] = true
			maps.Copy(blobs, upperLevels(r.Manifest(), c.w.Store.Blob))
		}
		if r.Run == nil || r.Run.Tests == nil {
			continue
		}
		if names, err := c.w.Store.Blob(r.Run.Tests.Seen); err == nil {
			if packed := store.Compress(names); len(packed) <= manifestBudget {
				blobs[r.Run.Tests.Seen] = packed
			}
		}
	}
	return blobs
}

func (c *cargo) addLogs(b *bundle.Bundle, held *holdings, sent *Sent) {
	var lacking []string
	for _, r := range c.records {
		for _, name := range r.Logs() {
			if held.blobs[name] || b.Blobs[name] != nil {
				continue
			}
			if log, err := c.w.Store.Blob(name); err != nil {
				lacking = append(lacking, r.Item())
			} else {
				b.Blobs[name] = store.Compress(log)
				sent.Logs++
			}
		}
	}
	if slices.Sort(lacking); len(lacking) > 0 {
		sent.warn(fmt.Sprintf("some logs of %s are not on this machine, or are damaged", some(slices.Compact(lacking))))
	}
}

func (s *Sent) warn(text string) {
	if text != "" {
		s.Warnings = append(s.Warnings, text)
	}
}
