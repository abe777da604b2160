package bundle

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/signing"
)

func sample(t testing.TB) (*Bundle, []byte) {
	t.Helper()
	key, _, err := signing.GenerateKey(signing.Ed25519, nil)
	if err != nil {
		t.Fatal(err)
	}
	todo := record.Record{Header: record.Header{Task: "修复"}, Todo: &record.Todo{ID: "later", Text: "Later"}}
	sealed, sealErr := todo.Seal(t.Context(), key)
	ours, parseErr := signing.ParseEnvelope(sealed)
	other, otherErr := signing.Seal(t.Context(), []byte(`{"predicateType":"https://example.com/v1"}`), key)
	b := &Bundle{Task: todo.Task, Envelopes: []*signing.Envelope{ours, other}, Blobs: map[gitstate.Digest][]byte{"a": {1}, "b": {2}}}
	data, err := b.Encode()
	if err := errors.Join(sealErr, parseErr, otherErr, err); err != nil {
		t.Fatal(err)
	}
	return b, data
}

func TestDecodeUndoesEncode(t *testing.T) {
	want, data := sample(t)
	got, err := Decode(data)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	if records, err := got.Records(); err != nil || len(records) != 1 || records[0].Todo.ID != "later" {
		t.Errorf("%v, %v", records, err)
	}
	if TaskOf(data) != want.Task || !IsName(Name(data)) {
		t.Error(TaskOf(data), Name(data))
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	_, data := sample(t)
	for size := range len(data) - 1 { // the last byte is only the newline
		if _, err := Decode(Tidy(data[:size])); err == nil {
			t.Fatalf("the first %d of %d bytes pass", size, len(data))
		}
	}
}

func TestOneBadSignatureFailsAllRecords(t *testing.T) {
	b, _ := sample(t)
	b.Envelopes[1].Payload[0] ^= 1
	if records, err := b.Records(); records != nil || !errors.Is(err, signing.ErrNoValidSignature) || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("%v, %v", records, err)
	}
}

func TestTidyKeepsTheNameWhateverSavedTheFile(t *testing.T) {
	_, data := sample(t)
	text := string(data)
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+crlf)))
	for name, saved := range map[string]string{
		"CRLF": crlf, "BOM": "\ufeff" + text, "UTF-16": string(wide), "no last newline": strings.TrimSpace(text), "blank lines around": "\n" + text + "\n\n",
	} {
		if read, err := ReadAll(strings.NewReader(saved)); err != nil || !bytes.Equal(read, data) {
			t.Errorf("%s: %v: %q", name, err, read)
		}
	}
}

func TestANewerFormatStillNamesItsTask(t *testing.T) {
	b, err := Decode([]byte(`{"claimpin_export":2,"task":"fix"}` + "\nanything\n"))
	if !errors.Is(err, record.ErrNewer) || b.Task != "fix" {
		t.Errorf("%v, %v", b, err)
	}
}

func FuzzDecode(f *testing.F) {
	_, data := sample(f)
	f.Add(data)
	f.Add([]byte(`{"claimpin_export":1,"task":"t","lines":1}` + "\r\n" + `{"blob":"","zstd":null}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = Tidy(data)
		b, err := Decode(data)
		if err != nil {
			return
		}
		if !bytes.Equal(Tidy(data), data) {
			t.Error("a stored copy would be read under another name")
		}
		_, _ = b.Records()
		again, err := b.Encode()
		if err == nil {
			_, err = Decode(again)
		}
		if err != nil {
			t.Error(err)
		}
	})
}
