package sigstoretest

import (
	"crypto"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"
	protocommon "github.com/sigstore/protobuf-specs/gen/pb-go/common/v1"
	protorekor "github.com/sigstore/protobuf-specs/gen/pb-go/rekor/v1"
	rekornote "github.com/sigstore/rekor-tiles/v2/pkg/note"
	"github.com/sigstore/sigstore-go/pkg/tlog"
	"github.com/sigstore/sigstore/pkg/cryptoutils"
	"github.com/sigstore/sigstore/pkg/signature"
	"github.com/transparency-dev/merkle/rfc6962"
	"golang.org/x/mod/sumdb/note"
	"google.golang.org/protobuf/encoding/protojson"
)

// Each entry is the only leaf of its tree, so one name serves all.
const entryID = "entry"

func (s *Instance) logV1(_ *http.Request, body []byte) ([]byte, error) {
	var request struct {
		Spec struct {
			ProposedContent struct {
				Envelope  string
				Verifiers [][]byte
			}
		}
	}
	var envelope dsse.Envelope
	content := &request.Spec.ProposedContent
	if err := errors.Join(json.Unmarshal(body, &request), json.Unmarshal([]byte(content.Envelope), &envelope)); err != nil {
		return nil, err
	}
	chain, err := cryptoutils.UnmarshalCertificatesFromPEM(content.Verifiers[0])
	if err != nil {
		return nil, err
	}
	now := time.Now().Unix()
	entry, err := s.offline.GenerateTlogEntry(chain[0], &envelope, nil, now, false)
	if err != nil {
		return nil, err
	}
	leaf := entry.TransparencyLogEntry().GetCanonicalizedBody()
	id, idErr := s.offline.RekorLogID()
	proof, proofErr := s.offline.GetInclusionProof(leaf)
	promise, err := s.offline.RekorSignPayload(tlog.RekorPayload{Body: base64.StdEncoding.EncodeToString(leaf), IntegratedTime: now, LogID: id})
	if err := errors.Join(idErr, proofErr, err); err != nil {
		return nil, err
	}
	return json.Marshal(object{entryID: object{
		"body": leaf, "integratedTime": now, "logID": id, "logIndex": 0,
		"verification": object{"inclusionProof": proof, "signedEntryTimestamp": promise},
	}})
}

func (s *Instance) logV2(r *http.Request, body []byte) ([]byte, error) {
	var request struct {
		HashedRekordRequestV002 struct {
			Digest    string
			Signature object
		}
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, err
	}
	// Go writes a map's keys in order, which makes this canonical JSON.
	leaf, err := json.Marshal(object{"apiVersion": "0.0.2", "kind": "hashedrekord", "spec": object{"hashedRekordV002": object{
		"data":      object{"algorithm": "SHA2_256", "digest": request.HashedRekordRequestV002.Digest},
		"signature": request.HashedRekordRequestV002.Signature,
	}}})
	if err != nil {
		return nil, err
	}
	key, err := signature.LoadECDSASignerVerifier(s.rekor2Key, crypto.SHA256)
	if err != nil {
		return nil, err
	}
	const origin = "127.0.0.1"
	signer, err := rekornote.NewNoteSigner(r.Context(), origin, key)
	if err != nil {
		return nil, err
	}
	top := rfc6962.DefaultHasher.HashLeaf(leaf)
	checkpoint, err := note.Sign(&note.Note{Text: origin + "\n1\n" + base64.StdEncoding.EncodeToString(top) + "\n"}, signer)
	if err != nil {
		return nil, err
	}
	return protojson.Marshal(&protorekor.TransparencyLogEntry{
		LogId:             &protocommon.LogId{KeyId: logID(s.rekor2Key.Public())},
		KindVersion:       &protorekor.KindVersion{Kind: "hashedrekord", Version: "0.0.2"},
		InclusionProof:    &protorekor.InclusionProof{TreeSize: 1, RootHash: top, Checkpoint: &protorekor.Checkpoint{Envelope: string(checkpoint)}},
		CanonicalizedBody: leaf,
	})
}
