package exchange

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/signing"
)

// contents is what some bundles hold between them.
type contents struct {
	envelopes map[record.ID]*signing.Envelope
	blobs     map[gitstate.Digest]bool
}

func newContents() *contents {
	return &contents{map[record.ID]*signing.Envelope{}, map[gitstate.Digest]bool{}}
}

// contentsOf leaves it to verify to report the files that are damaged.
func contentsOf(paths []string) *contents {
	h := newContents()
	for _, path := range paths {
		if data, err := bundle.Read(path); err == nil {
			_ = h.add(filepath.Base(path), data)
		}
	}
	return h
}

// add counts a bundle only if a reader would: a damaged one holds nothing, so
// its records are sent again.
func (h *contents) add(name string, data []byte) error {
	b, _, err := unpack(name, data)
	if err != nil {
		return err
	}
	for _, envelope := range b.Envelopes {
		if envelope.PayloadType != signing.PayloadType {
			continue
		}
		if id := record.IDOf(envelope.Payload); h.envelopes[id] == nil {
			h.envelopes[id] = envelope
		} else {
			h.envelopes[id].Merge(envelope)
		}
	}
	for name := range b.Blobs {
		h.blobs[name] = true
	}
	return nil
}

// lacks reports whether an envelope, or one of its signatures, would be new.
func (h *contents) lacks(envelope *signing.Envelope) bool {
	known := h.envelopes[record.IDOf(envelope.Payload)]
	return known == nil || clone(known).Merge(envelope)
}

func clone(e *signing.Envelope) *signing.Envelope {
	return &signing.Envelope{PayloadType: e.PayloadType, Payload: e.Payload, Signatures: slices.Clone(e.Signatures)}
}

// unpack checks a bundle's lines and signatures, and its name if that is a digest.
func unpack(name string, data []byte) (*bundle.Bundle, []*record.Record, error) {
	b, err := bundle.Decode(data)
	if err != nil {
		return nil, nil, err
	}
	if bundle.IsName(name) && bundle.Name(data) != name {
		return nil, nil, errors.New("its content does not match its name")
	}
	records, err := b.Records()
	return b, records, err
}

// ofTask returns those of the bundle files that belong to a task.
func ofTask(task string, paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		data, err := bundle.Read(path)
		return err != nil || bundle.TaskOf(data) != task
	})
}
