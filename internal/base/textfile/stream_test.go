package textfile_test

import (
	"io"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/internal/base/textfile"
)

func TestUTF8(t *testing.T) {
	for in, want := range map[string]string{
		"":                      "",
		"a":                     "a",
		"caf\xe9":               "caf\xe9",
		"\xef\xbb\xbf":          "",
		"\xef\xbb\xbfaé":        "aé",
		"\xff\xfea\x00\xe9\x00": "aé",
		"\xfe\xff\x00a\x00\xe9": "aé",
		"a\x00\xe9\x00":         "aé",
		"\x00a\x00\xe9":         "aé",
	} {
		if got, err := io.ReadAll(textfile.UTF8(strings.NewReader(in))); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v; want %q", in, got, err, want)
		}
	}
}
