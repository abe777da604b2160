package signing

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// PayloadType marks a payload as an in-toto Statement.
const PayloadType = "application/vnd.in-toto+json"

// MaxSignatures is the most signatures that one envelope holds. It bounds the
// work that a stranger's envelope can cause.
const MaxSignatures = 64

// ErrNoValidSignature means that an envelope was altered or never signed.
var ErrNoValidSignature = errors.New("no signature matches the content")

// Envelope is a DSSE envelope. It marshals to one line of JSON.
type Envelope struct {
	PayloadType string      `json:"payloadType"`
	Payload     []byte      `json:"payload"`
	Signatures  []Signature `json:"signatures"`
}

// Signature is a DSSE signature together with what it takes to check it.
// Other DSSE readers ignore the two added fields.
type Signature struct {
	// KeyID is a hint for other tools. It is unsigned, so this package never
	// bases a decision on it.
	KeyID KeyID  `json:"keyid,omitempty"`
	Sig   []byte `json:"sig"`
	// PublicKey is the signer's key in PKIX DER form.
	PublicKey []byte `json:"publicKey,omitempty"`
	// VerificationMaterial is set on a keyless signature. It is the member of
	// that name of a Sigstore bundle: certificate, log entries and timestamps.
	VerificationMaterial json.RawMessage `json:"verificationMaterial,omitempty"`
}

// Signer makes signatures.
type Signer interface {
	// Sign signs the DSSE pre-authentication encoding of a payload.
	Sign(ctx context.Context, payloadType string, payload []byte) (Signature, error)
	// ID names the signer to people.
	ID() KeyID
}

// Seal returns an envelope around the in-toto Statement in payload, signed by s.
func Seal(ctx context.Context, payload []byte, s Signer) (*Envelope, error) {
	e := &Envelope{PayloadType: PayloadType, Payload: payload}
	if err := e.Sign(ctx, s); err != nil {
		return nil, err
	}
	return e, nil
}

// ParseEnvelope decodes an envelope and checks no signature.
func ParseEnvelope(data []byte) (*Envelope, error) {
	wire, ok := parseOwnLayout(data)
	if !ok {
		if err := json.Unmarshal(data, &wire); err != nil {
			return nil, fmt.Errorf("not a DSSE envelope: %w", err)
		}
	}
	if wire.PayloadType == "" || wire.Payload == nil {
		return nil, errors.New("not a DSSE envelope: it lacks payloadType or payload")
	}
	if len(wire.Signatures) > MaxSignatures {
		return nil, fmt.Errorf("the envelope has %d signatures; the limit is %d", len(wire.Signatures), MaxSignatures)
	}
	payload, err := decodeBase64(*wire.Payload)
	if err != nil {
		return nil, fmt.Errorf("the envelope's payload is not base64: %w", err)
	}
	e := &Envelope{PayloadType: wire.PayloadType, Payload: payload, Signatures: make([]Signature, 0, len(wire.Signatures))}
	for _, s := range wire.Signatures {
		// A garbled signature is one that does not hold; it must not take the
		// sound ones beside it down too.
		sig, sigErr := decodeBase64(s.Sig)
		key, keyErr := decodeBase64(s.PublicKey)
		if sigErr == nil && keyErr == nil {
			e.Signatures = append(e.Signatures, Signature{s.KeyID, sig, key, s.VerificationMaterial})
		}
	}
	return e, nil
}

// wireEnvelope is an envelope whose base64 is not yet decoded.
type wireEnvelope struct {
	PayloadType string  `json:"payloadType"`
	Payload     *string `json:"payload"`
	Signatures  []struct {
		KeyID                KeyID           `json:"keyid"`
		Sig                  string          `json:"sig"`
		PublicKey            string          `json:"publicKey"`
		VerificationMaterial json.RawMessage `json:"verificationMaterial"`
	} `json:"signatures"`
}

// parseOwnLayout reads an envelope that is laid out exactly as this package
// writes it. It spares the JSON decoder the payload, which is most of the bytes.
func parseOwnLayout(data []byte) (wireEnvelope, bool) {
	rest, hasHead := bytes.CutPrefix(data, []byte(`{"payloadType":"`+PayloadType+`","payload":"`))
	payload, rest, _ := bytes.Cut(rest, []byte(`"`))
	signatures, hasKey := bytes.CutPrefix(rest, []byte(`,"signatures":`))
	signatures, hasEnd := bytes.CutSuffix(bytes.TrimSuffix(signatures, []byte("\n")), []byte("}"))
	needsDecoder := slices.ContainsFunc(payload, func(b byte) bool { return b < ' ' || b > '~' || b == '\\' })
	wire := wireEnvelope{PayloadType: PayloadType, Payload: new(string(payload))}
	if !hasHead || !hasKey || !hasEnd || needsDecoder || json.Unmarshal(signatures, &wire.Signatures) != nil {
		return wireEnvelope{}, false
	}
	return wire, true
}

// decodeBase64 accepts both alphabets, as DSSE demands, with or without padding.
func decodeBase64(text string) ([]byte, error) {
	encoding := base64.RawStdEncoding
	if strings.IndexByte(text, '-') >= 0 || strings.IndexByte(text, '_') >= 0 {
		encoding = base64.RawURLEncoding
	}
	return encoding.DecodeString(strings.TrimRight(text, "="))
}

// Sign adds a signature by s, unless that key has signed already. It fails,
// and leaves the envelope as it was, if what s returns does not verify.
func (e *Envelope) Sign(ctx context.Context, s Signer) error {
	sig, err := s.Sign(ctx, e.PayloadType, e.Payload)
	if err != nil {
		return fmt.Errorf("sign as %s: %w", s.ID(), err)
	}
	message := preAuthEncoding(e.PayloadType, e.Payload)
	if _, ok := sig.holds(message); !ok {
		return fmt.Errorf("sign as %s: the signature does not match the signer's public key", s.ID())
	}
	if e.has(sig, message) {
		return nil
	}
	if len(e.Signatures) >= MaxSignatures {
		return fmt.Errorf("sign as %s: the envelope already has the limit of %d signatures", s.ID(), MaxSignatures)
	}
	e.Signatures = append(e.Signatures, sig)
	return nil
}

// Merge adds the signatures of another copy of the same payload that hold and
// are new, and reports whether there were any. A damaged copy therefore never
// spoils a sound one, in whichever order the two meet.
func (e *Envelope) Merge(other *Envelope) bool {
	if e.PayloadType != other.PayloadType || !bytes.Equal(e.Payload, other.Payload) {
		return false
	}
	var message []byte
	added := false
	for _, sig := range other.Signatures {
		if slices.ContainsFunc(e.Signatures, sig.equal) {
			continue
		}
		if message == nil {
			message = preAuthEncoding(e.PayloadType, e.Payload)
		}
		if _, ok := sig.holds(message); !ok || e.has(sig, message) {
			continue
		}
		if len(e.Signatures) >= MaxSignatures {
			e.Signatures = slices.DeleteFunc(e.Signatures, func(s Signature) bool {
				_, ok := s.holds(message)
				return !ok
			})
		}
		if len(e.Signatures) < MaxSignatures {
			e.Signatures, added = append(e.Signatures, sig), true
		}
	}
	return added
}

// Verify returns the fingerprints of the keys whose signatures hold, or
// ErrNoValidSignature. Anyone can make a key, so the caller must compare them
// with keys that it knows. A keyless signature yields the fingerprint of its
// short-lived key, never an identity: only a Policy vouches for those.
func (e *Envelope) Verify() ([]KeyID, error) {
	message := preAuthEncoding(e.PayloadType, e.Payload)
	var ids []KeyID
	for _, sig := range e.Signatures {
		if id, ok := sig.holds(message); ok && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil, ErrNoValidSignature
	}
	return ids, nil
}

// has reports whether a signature that holds says all that sig says.
func (e *Envelope) has(sig Signature, message []byte) bool {
	return slices.ContainsFunc(e.Signatures, func(s Signature) bool {
		if !bytes.Equal(s.PublicKey, sig.PublicKey) || !bytes.Equal(s.VerificationMaterial, sig.VerificationMaterial) {
			return false
		}
		_, ok := s.holds(message)
		return ok
	})
}

func (s Signature) equal(other Signature) bool {
	return bytes.Equal(s.Sig, other.Sig) && bytes.Equal(s.PublicKey, other.PublicKey) &&
		bytes.Equal(s.VerificationMaterial, other.VerificationMaterial)
}

func (s Signature) holds(message []byte) (KeyID, bool) {
	key, err := publicKeyFromDER(s.PublicKey)
	if err != nil || !key.verify(message, s.Sig) {
		return "", false
	}
	return key.ID(), true
}

// preAuthEncoding is what DSSE signs. It binds the type to the payload.
func preAuthEncoding(payloadType string, payload []byte) []byte {
	head := "DSSEv1 " + strconv.Itoa(len(payloadType)) + " " + payloadType + " " + strconv.Itoa(len(payload)) + " "
	return append(append(make([]byte, 0, len(head)+len(payload)), head...), payload...)
}
