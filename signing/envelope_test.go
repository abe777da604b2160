package signing

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const statement = `{"_type":"https://in-toto.io/Statement/v1","subject":[{"digest":{"sha256":"00"}}],"predicateType":"https://example.com/v1"}`

func generate(t testing.TB, algorithm Algorithm) *Key {
	t.Helper()
	key, _, err := GenerateKey(algorithm, nil)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func seal(t testing.TB, s Signer) *Envelope {
	t.Helper()
	e, err := Seal(t.Context(), []byte(statement), s)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// stored returns e as a reader of its file sees it.
func stored(t testing.TB, e *Envelope) *Envelope {
	t.Helper()
	data, err := json.Marshal(e)
	if err != nil {
		t.Fatal(err)
	}
	if e, err = ParseEnvelope(data); err != nil {
		t.Fatal(err)
	}
	return e
}

func accepts(t *testing.T, e *Envelope, signers ...Trusted) bool {
	t.Helper()
	policy, err := NewPolicy(signers)
	if err != nil {
		t.Fatal(err)
	}
	_, ok := policy.Accepts(e)
	return ok
}

func wantSigners(t *testing.T, e *Envelope, want ...KeyID) {
	t.Helper()
	if got, err := e.Verify(); !slices.Equal(got, want) || (len(want) == 0) != errors.Is(err, ErrNoValidSignature) {
		t.Errorf("signed by %v (%v), want %v", got, err, want)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error with %q", err, part)
	}
}

func TestPreAuthEncodingCountsBytes(t *testing.T) {
	got := fmt.Sprintf("%x", sha256.Sum256(preAuthEncoding(PayloadType, []byte("é"))))
	if got != "e3c17b88a346ef2791628b0705b66471266fcfac587e14242ebe0430a1f2bf5a" {
		t.Error(got)
	}
}

func TestEveryByteIsCovered(t *testing.T) {
	for _, algorithm := range []Algorithm{Ed25519, ECDSA} {
		key := generate(t, algorithm)
		e := stored(t, seal(t, key))
		wantSigners(t, e, key.ID())
		for _, part := range [][]byte{e.Payload, e.Signatures[0].Sig, e.Signatures[0].PublicKey} {
			for i := range part {
				part[i] ^= 1
				if ids, _ := e.Verify(); len(ids) > 0 || accepts(t, e, Trusted{Key: key.Public().String()}) {
					t.Fatalf("%s: byte %d of %d is not covered", algorithm, i, len(part))
				}
				part[i] ^= 1
			}
		}
		e.PayloadType = "text/plain"
		wantSigners(t, e)
	}
}

func TestTheKeyIDHintDecidesNothing(t *testing.T) {
	listed, other := generate(t, Ed25519), generate(t, Ed25519)
	e := seal(t, other)
	e.Signatures[0].KeyID = listed.ID()
	wantSigners(t, e, other.ID())
	if accepts(t, e, Trusted{Key: listed.Public().String()}) {
		t.Error("accepted")
	}
}

func TestAPolicyChecksASignatureThatCarriesNoKey(t *testing.T) {
	key := generate(t, ECDSA)
	e := seal(t, key)
	e.Signatures[0].PublicKey = nil
	if !accepts(t, stored(t, e), Trusted{Key: string(key.Public().PEM())}) {
		t.Error("refused")
	}
}

func TestSigningTwiceAddsNothing(t *testing.T) {
	key := generate(t, ECDSA)
	e := seal(t, key)
	if err := e.Sign(t.Context(), key); err != nil || len(e.Signatures) != 1 || e.Merge(seal(t, key)) {
		t.Errorf("%d signatures, %v", len(e.Signatures), err)
	}
}

func TestAWrongSignatureIsNeverAdded(t *testing.T) {
	confused := &Key{generate(t, Ed25519).public, generate(t, Ed25519).sign}
	_, err := Seal(context.Background(), []byte(statement), confused)
	wantError(t, err, "does not match the signer's public key")
}

func TestADamagedCopyNeverSpoilsASoundOne(t *testing.T) {
	one, two := generate(t, Ed25519), generate(t, Ed25519)
	damaged := seal(t, one)
	damaged.Signatures[0].Sig[0] ^= 1
	damaged.Signatures = slices.Repeat(damaged.Signatures, MaxSignatures)
	sound := seal(t, one)
	if sound.Merge(damaged) || !damaged.Merge(sound) || !sound.Merge(seal(t, two)) {
		t.Error("Merge misreports what was new")
	}
	wantSigners(t, stored(t, damaged), one.ID())
	wantSigners(t, sound, one.ID(), two.ID())

	unrelated, _ := Seal(t.Context(), []byte("{}"), generate(t, Ed25519))
	if sound.Merge(unrelated) {
		t.Error("merged another payload's signature")
	}
}

func TestParseEnvelopeReadsWhatOtherToolsWrite(t *testing.T) {
	key := generate(t, Ed25519)
	e, _ := Seal(t.Context(), []byte("\xfb\xff\xfe?"), key)
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding, base64.RawURLEncoding} {
		text := encoding.EncodeToString
		parsed, err := ParseEnvelope(fmt.Appendf(nil, `{"new":1,"payloadType":%q,"payload":%q,"signatures":[{"sig":"!"},{"sig":%q,"publicKey":%q}]}`,
			PayloadType, text(e.Payload), text(e.Signatures[0].Sig), text(e.Signatures[0].PublicKey)))
		if err != nil {
			t.Fatal(err)
		}
		wantSigners(t, parsed, key.ID())
	}
}

func TestParseEnvelopeNamesTheFault(t *testing.T) {
	for input, want := range map[string]string{
		`{"payloadType":"t","payl`:          "not a DSSE envelope",
		`null`:                              "lacks payloadType or payload",
		`{"payloadType":"t","payload":"!"}`: "not base64",
		`{"payloadType":"t","payload":"","signatures":[{}` + strings.Repeat(",{}", MaxSignatures) + `]}`: "the limit is 64",
	} {
		_, err := ParseEnvelope([]byte(input))
		wantError(t, err, want)
	}
}

func FuzzParseEnvelope(f *testing.F) {
	key := generate(f, Ed25519)
	sound, _ := json.Marshal(seal(f, key))
	f.Add(sound)
	f.Add(append(slices.Clone(sound[:len(sound)-1]), `,"payload":"AA=="}`...))
	f.Add([]byte(`{"payloadType":"t","payload":"-_8","signatures":[{"sig":"","verificationMaterial":{}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if quick, ok := parseOwnLayout(data); ok {
			var decoded wireEnvelope
			if err := json.Unmarshal(data, &decoded); err != nil || !reflect.DeepEqual(quick, decoded) {
				t.Fatalf("the JSON decoder reads it otherwise: %v", err)
			}
		}
		e, err := ParseEnvelope(data)
		if err != nil {
			return
		}
		ids, _ := e.Verify()
		if slices.Contains(ids, key.ID()) && (string(e.Payload) != statement || e.PayloadType != PayloadType) {
			t.Error("the key vouches for something that it never signed")
		}
		wantSigners(t, stored(t, e), ids...)
	})
}

func BenchmarkParseAndVerify(b *testing.B) {
	data, _ := json.Marshal(seal(b, generate(b, Ed25519)))
	for b.Loop() {
		e, _ := ParseEnvelope(data)
		if _, err := e.Verify(); err != nil {
			b.Fatal(err)
		}
	}
}
