// Package record defines what is stored: signed in-toto statements, each with
// a header and one body. docs/format.md specifies the encoding.
package record

import (
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/signing"
)

// ID is the SHA-256 of a record's payload, in lower-case hex.
type ID string

// IDOf returns the ID of the record with this payload.
func IDOf(payload []byte) ID { return ID(digest.Hex(payload)) }

// Valid reports whether the ID is well formed, and so safe as a file name.
func (id ID) Valid() bool {
	return len(id) == 2*sha256.Size && strings.Trim(string(id), "0123456789abcdef") == ""
}

// Short returns the prefix by which people name a record.
func (id ID) Short() string { return string(id[:min(len(id), 12)]) }

// Record is one statement whose signature holds. Exactly one body is set. A new
// kind of body needs a case in kindAndItem, body and validate.
type Record struct {
	ID ID
	Header

	Run        *evidence.Run
	Crosscheck *Crosscheck
	Claim      *Claim
	Todo       *Todo
	Require    *Require
	Drop       *Drop
	Effect     *Effect
	Checkpoint *Checkpoint
	Close      *Close

	// Signers are the keys whose signatures hold.
	Signers []signing.KeyID
	// Stored is true for a record that was written to this store, and Bundles
	// lists the exports and imports that hold it.
	Stored  bool
	Bundles []string
}

// Header is what every record says about when and where it was written.
type Header struct {
	Task string `json:"task"`
	// Parents are the newest records of the task that the writer saw. They
	// alone give records their order; At is for people.
	Parents []ID      `json:"parents"`
	At      time.Time `json:"at"`
	// Nonce gives two otherwise equal records different IDs.
	Nonce  string `json:"nonce"`
	Commit string `json:"commit,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Dirty is set on runs and checkpoints. DirtyCount is larger than its
	// length where the list was cut.
	Dirty      []gitstate.DirtyFile `json:"dirty,omitempty"`
	DirtyCount int                  `json:"dirty_count,omitempty"`
	// Agent names the coding agent that wrote the record, where that is known.
	Agent string `json:"agent,omitempty"`
}

// Kind names a record's body.
type Kind string

// The kinds of record.
const (
	KindRun        Kind = "run"
	KindCrosscheck Kind = "crosscheck"
	KindClaim      Kind = "claim"
	KindTodo       Kind = "todo"
	KindRequire    Kind = "require"
	KindDrop       Kind = "drop"
	KindEffect     Kind = "effect"
	KindCheckpoint Kind = "checkpoint"
	KindClose      Kind = "close"
)

// Kind says which body is set. It is empty where none is.
func (r *Record) Kind() Kind {
	kind, _ := r.kindAndItem()
	return kind
}

// Item returns the ID of the item that the record is about; a checkpoint and a
// close are about none.
func (r *Record) Item() string {
	_, item := r.kindAndItem()
	return item
}

func (r *Record) kindAndItem() (Kind, string) {
	switch {
	case r.Run != nil:
		return KindRun, r.Run.Check
	case r.Crosscheck != nil:
		return KindCrosscheck, CrosscheckPrefix + r.Crosscheck.Check
	case r.Claim != nil:
		return KindClaim, r.Claim.ID
	case r.Todo != nil:
		return KindTodo, r.Todo.ID
	case r.Require != nil:
		return KindRequire, string(r.Require.Ref)
	case r.Drop != nil:
		return KindDrop, r.Drop.ID
	case r.Effect != nil:
		return KindEffect, r.Effect.Name
	case r.Checkpoint != nil:
		return KindCheckpoint, ""
	case r.Close != nil:
		return KindClose, ""
	default:
		return "", ""
	}
}

// SignedBy reports whether that key's signature holds.
func (r *Record) SignedBy(key signing.KeyID) bool {
	return key != "" && slices.Contains(r.Signers, key)
}

// Logs names the blobs that hold a command's output. They leave the machine
// only on request.
func (r *Record) Logs() []gitstate.Digest {
	var names []gitstate.Digest
	if r.Effect != nil {
		names = append(names, r.Effect.Log)
	}
	if r.Run != nil {
		names = append(names, r.Run.Log)
		for _, report := range r.Run.Reports {
			names = append(names, report.Blob)
		}
	}
	return slices.DeleteFunc(names, func(d gitstate.Digest) bool { return d == "" })
}

// Manifest names the root node of the manifest that the record pins, if any.
func (r *Record) Manifest() gitstate.Digest {
	switch {
	case r.Run != nil:
		return r.Run.Inputs.Before
	case r.Crosscheck != nil:
		return r.Crosscheck.Inputs
	case r.Checkpoint != nil:
		return r.Checkpoint.Content
	default:
		return ""
	}
}
