package exchange

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/bundle"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/report"
	"github.com/claimpin/claimpin/signing"
)

// Signed says what Sign came to.
type Signed struct {
	Task   string        `json:"task"`
	Signer signing.KeyID `json:"signer"`
	// Issuer is for the caller to set, where Signer is a keyless identity.
	Issuer string `json:"issuer,omitempty"`
	// Records counts those that gained the signature.
	Records int `json:"records"`
	// Foreign counts those that were left unsigned because another machine
	// made them, and Commands lists what they would run.
	Foreign  int      `json:"foreign"`
	Commands []string `json:"commands"`
}

// Sign adds a signature to the records that travel with the task, failures
// too. A signature says "this happened", and this machine's also lets a
// record's commands run, so another machine's records are signed only with
// trust. The signatures are stored as one import: no record is rewritten.
//
// If the signer fails half-way, nothing is kept, since a set in which only the
// passes are signed would mislead the gate.
func Sign(ctx context.Context, present *observe.Present, signer signing.Signer, trust bool) (*Signed, error) {
	p := present.Project
	o, err := selectOutgoing(ctx, present, noFile)
	if err != nil {
		return nil, err
	}
	signedRecords, err := o.signedRecords(ctx)
	if err != nil {
		return nil, err
	}
	own, err := p.KeyID()
	if err != nil {
		return nil, err
	}
	signed := &Signed{Task: o.task.Name, Signer: signer.ID(), Commands: []string{}}
	b := &bundle.Bundle{Task: o.task.Name}
	for _, s := range signedRecords {
		signers, _ := s.envelope.Verify() // without any, the signer is not among them
		if slices.Contains(signers, signer.ID()) {
			continue
		}
		if !trust && !s.record.SignedBy(own) {
			signed.Foreign++
			signed.Commands = append(signed.Commands, commands(s.record)...)
			continue
		}
		for _, envelope := range []*signing.Envelope{s.envelope, s.result} {
			if envelope == nil {
				continue
			}
			if err := envelope.Sign(ctx, signer); err != nil {
				return nil, err
			}
			b.Envelopes = append(b.Envelopes, envelope)
		}
		signed.Records++
	}
	signed.Commands = list.SortedSet(signed.Commands)
	if signed.Foreign == len(signedRecords) {
		return nil, hint.Wrap(errors.New(signed.Unsigned()), "if you vouch for them, add --trust")
	}
	if signed.Records == 0 {
		return signed, nil
	}
	data, err := b.Encode()
	if err != nil {
		return nil, err
	}
	return signed, newImporter(p).keep(incoming{data: data, task: b.Task})
}

// Unsigned describes the records that were left unsigned, for a person to
// decide on.
func (s *Signed) Unsigned() string {
	text := fmt.Sprintf("another machine made %d of the records, so they were not signed", s.Foreign)
	if len(s.Commands) > 0 {
		text += "; their commands: `" + strings.Join(s.Commands, "`, `") + "`"
	}
	return text
}

// commands returns all that could be run from a record.
func commands(r *record.Record) []string {
	var all []string
	switch {
	case r.Run != nil:
		all = append([]string{record.CommandLine(r.Run.Definition)}, r.Run.Definition.Tools...)
	case r.Effect != nil:
		all = []string{report.Command(r.Effect.Command).String(), r.Effect.Probe}
	}
	return slices.DeleteFunc(all, func(command string) bool { return command == "" })
}
