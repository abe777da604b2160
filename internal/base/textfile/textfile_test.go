package textfile_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/claimpin/claimpin/internal/base/textfile"
)

func TestEveryWayToSaveATextGivesThatText(t *testing.T) {
	const want = "café €\nb\n"
	for name, data := range map[string]string{
		"UTF-8":           want,
		"BOM":             "\ufeff" + want,
		"two BOMs":        "\ufeff\ufeff" + want,
		"CRLF":            "café €\r\nb\r\n",
		"CR":              "café €\rb\r",
		"Windows-1252":    "caf\xe9 \x80\r\nb\r\n",
		"UTF-16LE":        "\xff\xfec\x00a\x00f\x00\xe9\x00 \x00\xac\x20\r\x00\n\x00b\x00\n\x00",
		"UTF-16BE":        "\xfe\xff\x00c\x00a\x00f\x00\xe9\x00 \x20\xac\x00\n\x00b\x00\n",
		"unmarked UTF-16": "c\x00a\x00f\x00\xe9\x00 \x00\xac\x20\n\x00b\x00\n\x00",
	} {
		if got, err := textfile.Decode([]byte(data)); got != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestBinary(t *testing.T) {
	for name, data := range map[string]string{
		"PNG":            "\x89PNG\r\n\x1a\n\x00\x00",
		"no NUL":         "\x1f\x8b\x08",
		"cut UTF-16":     "\xff\xfea\x00b",
		"lone surrogate": "\xff\xfe\x3d\xd8a\x00",
		"UTF-32":         "\xff\xfe\x00\x00a\x00\x00\x00",
	} {
		if got, err := textfile.Decode([]byte(data)); !errors.Is(err, textfile.ErrBinary) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestAnUnknownEncodingLosesNoByte(t *testing.T) {
	seen := map[string]int{}
	for b := 0x80; b <= 0xff; b++ {
		text, err := textfile.Decode([]byte{'a', byte(b)})
		if other, ok := seen[text]; ok || err != nil {
			t.Errorf("%#x decodes as %#x does: %q, %v", b, other, text, err)
		}
		seen[text] = b
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\n", "\xff\xfe\x3d\xd8\x00\xde", "caf\xe9", "a\x00b\x00c\x00d\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := textfile.Decode(data)
		if err != nil {
			return
		}
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
			t.Fatalf("not clean text: %q", text)
		}
		if again, err := textfile.Decode([]byte(text)); again != text || err != nil {
			t.Fatalf("%q decodes again as %q, %v", text, again, err)
		}
	})
}
