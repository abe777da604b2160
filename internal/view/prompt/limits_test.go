package prompt

import (
	"strings"
	"testing"
)

// On a slow machine the limit on time may come before the one on memory.
func TestTemplateOverALimitIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{{if true}}{{range 100000000000}}{{end}}{{end}}`:                      "runs for more than",
		`{{$s := "xx"}}{{range 40}}{{$s = print $s $s}}{{end}}`:                "is refused",
		`{{$s := "xx"}}{{range 40}}{{$s = printf "%[1]s%[1]s" $s}}{{end}}`:     "is refused",
		`{{$s := "\""}}{{range 40}}{{$s = quote $s}}{{end}}`:                   "is refused",
		`{{$s := "xx"}}{{range 40}}{{$s = join $.items $s}}{{end}}`:            "is refused",
		`{{$s := printf "` + strings.Repeat("%999999[1]d", 1000) + `" 1}}`:     "is refused",
		`{{define "a"}}{{template "a" .}}{{end}}{{template "a" .}}`:            "nests more than",
		`{{range 100000000}}` + strings.Repeat("0123456789", 1000) + `{{end}}`: "is refused",
	} {
		if _, err := Parse("t", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", text, err, want)
		}
	}
}
