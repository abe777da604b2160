package exchange

import (
	"errors"
	"slices"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/internal/state/store"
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
func contentsOf(s *store.Store, paths []string) *contents {
	known := newContents()
	for _, path := range paths {
		if b := s.SoundBundle(path); b != nil {
			known.add(b)
		}
	}
	return known
}

// add takes a bundle whose signatures were checked. A damaged one counts for
// nothing, so its records are sent again.
func (c *contents) add(b *bundle.Bundle) {
	for _, envelope := range b.Envelopes {
		if envelope.PayloadType != signing.PayloadType {
			continue
		}
		if id := record.IDOf(envelope.Payload); c.envelopes[id] == nil {
			c.envelopes[id] = clone(envelope)
		} else {
			c.envelopes[id].Merge(envelope)
		}
	}
	for name := range b.Blobs {
		c.blobs[name] = true
	}
}

// lacks reports whether an envelope, or one of its signatures, would be new.
func (c *contents) lacks(envelope *signing.Envelope) bool {
	known := c.envelopes[record.IDOf(envelope.Payload)]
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
