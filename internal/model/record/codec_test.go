package record

import (
	"context"
	"crypto/ed25519"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/signing"
)

var content = gitstate.Digest(IDOf(nil))

func samples() []*Record {
	records := []*Record{
		{Run: &evidence.Run{
			Check: "unit", Definition: evidence.Definition{Command: []string{"true"}, Dir: "src"},
			Inputs: evidence.Inputs{Before: content, After: content}, Artifacts: []evidence.Artifact{{Path: "out", Digest: content}},
		}},
		{Claim: &Claim{ID: "c", Files: []pin.File{{Path: "a", Digest: content}}}},
		{Todo: &Todo{ID: "t"}}, {Require: &Require{Ref: "SPEC.md"}}, {Drop: &Drop{ID: "c"}},
		{Effect: &Effect{Name: "e", Dir: ".", Outcome: Started}}, {Checkpoint: &Checkpoint{Content: content}}, {Close: &Close{}},
	}
	for _, r := range records {
		r.Header = Header{Task: "main", Parents: []ID{ID(content)}}
	}
	return records
}

func sealed(t testing.TB, r *Record) *signing.Envelope {
	t.Helper()
	data, err := r.Seal(context.Background(), testKey(t))
	if err != nil {
		t.Fatal(err)
	}
	envelope, err := signing.ParseEnvelope(data)
	if err != nil {
		t.Fatal(err)
	}
	return envelope
}

func testKey(t testing.TB) *signing.Key {
	t.Helper()
	key, err := signing.NewKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// openSigned opens any payload under a signature that holds, as a stranger can make.
func openSigned(t *testing.T, payload string) (*Record, error) {
	t.Helper()
	envelope, err := signing.Seal(t.Context(), []byte(payload), testKey(t))
	if err != nil {
		return nil, err
	}
	return Open(envelope)
}

func TestEveryKindSurvivesSealing(t *testing.T) {
	for _, want := range samples() {
		got, err := Open(sealed(t, want))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v %s", want.Kind(), err, diff)
		}
	}
}

func TestOpenRefuses(t *testing.T) {
	payload := string(sealed(t, samples()[0]).Payload)
	for _, c := range []struct{ old, now, want string }{
		{`"exit_status":0,`, ``, "no exit status"},
		{`"dir":"src"`, `"dir":"../src"`, "not inside the work tree"},
		{`"path":"out"`, `"path":"/etc/passwd"`, "not inside the work tree"},
		{`"before":"` + string(content), `"before":"`, "not a SHA-256 digest"},
		{`"command":["true"]`, `"command":["true"],"env":["A"]`, "does not pin the environment"},
		{`"task":"main"`, `"task":7`, "malformed"},
		{`run/v1`, `run/v3`, ErrNewer.Error()},
		{`run/v1`, `review/v1`, ErrNewer.Error()},
		{typePrefix, `https://example.com/`, ErrNotOurs.Error()},
	} {
		if _, err := openSigned(t, strings.Replace(payload, c.old, c.now, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s for %s: got %v, want %q", c.now, c.old, err, c.want)
		}
	}
	edited := sealed(t, samples()[0])
	edited.Payload = []byte(strings.Replace(payload, "unit", "lint", 1))
	if _, err := Open(edited); !errors.Is(err, signing.ErrNoValidSignature) {
		t.Errorf("an edited payload: %v", err)
	}
}

func FuzzOpen(f *testing.F) {
	for _, r := range samples() {
		f.Add(string(sealed(f, r).Payload))
	}
	f.Fuzz(func(t *testing.T, payload string) {
		r, err := openSigned(t, payload)
		if err != nil {
			return
		}
		again, err := Open(sealed(t, r))
		if err != nil || again.Kind() != r.Kind() || again.Item() != r.Item() {
			t.Errorf("an accepted record does not survive sealing: %v", err)
		}
	})
}

// A body that is added to Record must also be given its Kind.
func TestEveryBodyHasAKindOfItsOwn(t *testing.T) {
	seen := map[Kind]bool{(&Record{}).Kind(): true}
	for field := range reflect.TypeFor[Record]().Fields() {
		if field.Type.Kind() != reflect.Pointer {
			continue
		}
		var r Record
		reflect.ValueOf(&r).Elem().FieldByIndex(field.Index).Set(reflect.New(field.Type.Elem()))
		if seen[r.Kind()] {
			t.Errorf("a record with a %s has the kind %q", field.Name, r.Kind())
		}
		seen[r.Kind()] = true
	}
}
