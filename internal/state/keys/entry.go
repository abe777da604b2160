package keys

import (
	"strings"

	"github.com/BurntSushi/toml"
)

// Entry is a key as the config lists it.
type Entry struct {
	Name string `json:"name" toml:"name"`
	Key  string `json:"key" toml:"key"`
}

// TOML returns the entry as a [[signers]] table.
func (e Entry) TOML() string {
	var text strings.Builder
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	// Two strings always encode, and a Builder never fails.
	_ = encoder.Encode(map[string][]Entry{"signers": {e}})
	return text.String()
}
