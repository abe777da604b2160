package record

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/signing"
)

const (
	// MaxSize bounds one envelope, in bytes.
	MaxSize = 32 << 20
	// StatementType is the "_type" of every payload.
	StatementType = "https://in-toto.io/Statement/v1"
	// contentDigest is the name of claimpin's Merkle root in a digest set.
	contentDigest = "claimpinTree1"

	typePrefix = "https://github.com/claimpin/claimpin/record/"
)

var (
	// ErrNewer means that a later release wrote the record.
	ErrNewer = errors.New("its format needs a newer release of claimpin")
	// ErrNotOurs means that an intact statement is not a claimpin record.
	ErrNotOurs = errors.New("it is not a claimpin record")
)

// Subject is what an in-toto statement is about.
type Subject struct {
	Name   string                     `json:"name"`
	Digest map[string]gitstate.Digest `json:"digest"`
}

type statement struct {
	Type          string          `json:"_type"`
	Subject       []Subject       `json:"subject"`
	PredicateType string          `json:"predicateType"`
	Predicate     json.RawMessage `json:"predicate"`
}

// Seal signs the record, sets its ID and Signers, and returns its envelope.
func (r *Record) Seal(ctx context.Context, signer signing.Signer) ([]byte, error) {
	if r.Kind() == "" {
		return nil, errors.New("the record has no body")
	}
	header, err := json.Marshal(r.Header)
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(r.body(r.Kind()))
	if err != nil {
		return nil, err
	}
	payload, err := json.Marshal(statement{
		Type: StatementType, Subject: r.Subjects(), PredicateType: typePrefix + string(r.Kind()) + "/" + string(r.Version()),
		// One object with the members of both.
		Predicate: slices.Concat(header[:len(header)-1], []byte(","), body[1:]),
	})
	if err != nil {
		return nil, err
	}
	envelope, err := signing.Seal(ctx, payload, signer)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(envelope)
	if len(data) >= MaxSize {
		return nil, fmt.Errorf("the record would take %d bytes, and the limit is %d", len(data), MaxSize)
	}
	r.ID, r.Signers = IDOf(payload), []signing.KeyID{signer.ID()}
	return append(data, '\n'), err
}

// Subjects returns the content and artifacts that a record pins or, where it
// pins none, its task.
func (r *Record) Subjects() []Subject {
	if r.Manifest() == "" {
		return []Subject{{Name: "task", Digest: map[string]gitstate.Digest{"sha256": gitstate.Digest(digest.Hex([]byte(r.Task)))}}}
	}
	subjects := []Subject{{Name: ".", Digest: map[string]gitstate.Digest{contentDigest: r.Manifest()}}}
	if r.Run != nil {
		for _, artifact := range r.Run.Artifacts {
			if artifact.Digest != "" {
				subjects = append(subjects, Subject{Name: artifact.Path, Digest: map[string]gitstate.Digest{"sha256": artifact.Digest}})
			}
		}
	}
	return subjects
}

// Open checks an envelope's signatures and parses the very bytes they cover.
func Open(envelope *signing.Envelope) (*Record, error) {
	signers, err := envelope.Verify()
	if err != nil {
		return nil, err
	}
	var s statement
	if envelope.PayloadType != signing.PayloadType || json.Unmarshal(envelope.Payload, &s) != nil || s.Type != StatementType {
		return nil, ErrNotOurs
	}
	versioned, ours := strings.CutPrefix(s.PredicateType, typePrefix)
	if !ours {
		return nil, ErrNotOurs
	}
	r := &Record{ID: IDOf(envelope.Payload), Signers: signers}
	kind, version, _ := strings.Cut(versioned, "/")
	body := r.body(Kind(kind))
	if body == nil || Version(version) != V1 && Version(version) != V2 {
		return nil, ErrNewer
	}
	err = errors.Join(json.Unmarshal(s.Predicate, &r.Header), json.Unmarshal(s.Predicate, body))
	if err := cmp.Or(err, r.validate(s.Predicate)); err != nil {
		return nil, fmt.Errorf("its content is malformed: %w", err)
	}
	return r, nil
}

// body returns the body of that kind for encoding/json, made if need be.
func (r *Record) body(kind Kind) any {
	switch kind {
	case KindRun:
		return ensure(&r.Run)
	case KindCrosscheck:
		return ensure(&r.Crosscheck)
	case KindClaim:
		return ensure(&r.Claim)
	case KindTodo:
		return ensure(&r.Todo)
	case KindRequire:
		return ensure(&r.Require)
	case KindDrop:
		return ensure(&r.Drop)
	case KindEffect:
		return ensure(&r.Effect)
	case KindCheckpoint:
		return ensure(&r.Checkpoint)
	case KindClose:
		return ensure(&r.Close)
	default:
		return nil
	}
}

func ensure[T any](field **T) *T {
	if *field == nil {
		*field = new(T)
	}
	return *field
}
