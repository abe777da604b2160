package exchange

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/internal/state/store"
	"github.com/claimpin/claimpin/report"
)

// packedFile is a bundle that is ready to be sent.
type packedFile struct {
	// data is nil where there is nothing to send.
	data []byte
	sent *report.Sent
	// onlyCheckpoints says that the bundle has no other kind of record.
	onlyCheckpoints bool
}

// pack makes a bundle of what known lacks.
func (o *outgoing) pack(ctx context.Context, known *contents, logs bool) (packedFile, error) {
	signedRecords, err := o.signedRecords(ctx)
	if err != nil {
		return packedFile{}, err
	}
	sent := &report.Sent{Task: o.task.Name, Warnings: []string{}}
	b := &bundle.Bundle{Task: o.task.Name, Blobs: o.detailBlobs()}
	onlyCheckpoints := true
	for _, s := range signedRecords {
		if known.lacks(s.envelope) {
			b.Envelopes = append(b.Envelopes, s.envelope)
			onlyCheckpoints = onlyCheckpoints && s.record.Checkpoint != nil
			sent.Records++
			if s.record.Task != o.task.Name {
				sent.Borrowed++
			}
		}
		if s.result != nil && len(s.result.Signatures) > 0 && known.lacks(s.result) {
			b.Envelopes = append(b.Envelopes, s.result)
		}
	}
	o.addTestOutcomes(b.Blobs)
	maps.DeleteFunc(b.Blobs, func(name gitstate.Digest, _ []byte) bool { return known.blobs[name] })
	if logs {
		o.addLogs(b, known, sent)
	}
	if damage := o.task.UndroppedDamage(); len(damage) > 0 {
		warn(sent, "record "+damage[0].ID.Short()+" "+damage[0].Detail+"; see `claimpin verify`")
	}
	warn(sent, untrackedWarning(ctx, o.project.Tree.Root, o.deciding, o.project.Store.Blob))
	if len(b.Envelopes)+len(b.Blobs) == 0 {
		return packedFile{sent: sent, onlyCheckpoints: true}, nil
	}
	data, err := b.Encode()
	if err != nil {
		return packedFile{}, hint.Wrap(err, "leave out --logs, or start the task afresh with `claimpin task close`")
	}
	sent.Bytes = len(data)
	return packedFile{data: data, sent: sent, onlyCheckpoints: onlyCheckpoints}, nil
}

// detailBlobs returns the blobs that let a report elsewhere name changed files and
// lost tests. No verdict needs them, so only the newest travel.
func (o *outgoing) detailBlobs() map[gitstate.Digest][]byte {
	newest := slices.Clone(o.deciding)
	for _, check := range o.task.Items(record.KindRun) {
		newest = append(newest, o.task.Latest(record.KindRun, check)...)
	}
	if saved := o.task.Checkpoint(); saved != nil {
		newest = append(newest, saved)
	}
	var roots []gitstate.Digest
	for _, r := range newest {
		roots = append(roots, r.Manifest())
	}
	blobs := o.nodes.choose(roots, workedIn(o.task.SinceClose), o.project.Store.Blob)
	for _, r := range newest {
		if r.Run == nil || r.Run.Tests == nil {
			continue
		}
		if names, err := o.project.Store.Blob(r.Run.Tests.Seen); err == nil {
			if compressed := store.Compress(names); len(compressed) <= maxTestList {
				blobs[r.Run.Tests.Seen] = compressed
			}
		}
	}
	return blobs
}

func (o *outgoing) addLogs(b *bundle.Bundle, known *contents, sent *report.Sent) {
	var lacking []string
	for _, r := range o.records {
		for _, name := range r.Logs() {
			if known.blobs[name] || b.Blobs[name] != nil {
				continue
			}
			if log, err := o.project.Store.Blob(name); err != nil {
				lacking = append(lacking, r.Item())
			} else {
				b.Blobs[name] = store.Compress(log)
				sent.Logs++
			}
		}
	}
	if len(lacking) > 0 {
		warn(sent, fmt.Sprintf("some logs of %s are not on this machine, or are damaged", plain.Some(list.SortedSet(lacking), maxNamed)))
	}
}

func warn(s *report.Sent, text string) {
	if text != "" {
		s.Warnings = append(s.Warnings, text)
	}
}
