package mcpserver

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/report"
)

const (
	// MaxResultBytes bounds a result's text, and its structured content. Both
	// together stay below the 25,000 tokens that Claude Code accepts.
	MaxResultBytes = 24_000
	// MaxProseBytes bounds a prompt, a log or a note's body, leaving room for JSON's escapes.
	MaxProseBytes = 16_000
	// tallyBytes is kept of the end of a text that is cut, since a report ends in its tally.
	tallyBytes = 500
	// leastText is where cutting stops; a digest or a path still fits.
	leastText = 200
)

// Bounded is part of every result.
type Bounded struct {
	Truncated bool `json:"truncated,omitempty" jsonschema:"lists or texts were cut to fit; lists keep their worst or newest entries, and ok still covers everything"`
}

func (b *Bounded) truncate() { b.Truncated = true }

// bound cuts the lists and texts in a result, ever shorter, until it fits. Lists
// lose their ends, so they must start with what matters most.
func bound[T any](result *T) {
	for entries, bytes := 200, MaxProseBytes; entries > 0; entries, bytes = entries*3/4, max(bytes*2/3, leastText) {
		if data, err := json.Marshal(result); err != nil || len(data) <= MaxResultBytes {
			return
		}
		shrink(reflect.ValueOf(result), entries, bytes)
		if marked, ok := any(result).(interface{ truncate() }); ok {
			marked.truncate()
		}
	}
}

func shrink(v reflect.Value, entries, bytes int) {
	switch v.Kind() {
	case reflect.Pointer:
		shrink(v.Elem(), entries, bytes)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				shrink(value, entries, bytes)
			}
		}
	case reflect.Slice:
		if v.Type() == reflect.TypeFor[report.Command]() {
			// Part of a fix is another command, so it stays whole or goes.
			if len(v.Interface().(report.Command).String()) > bytes {
				v.SetZero()
			}
			return
		}
		v.SetLen(min(v.Len(), entries))
		for n := range v.Len() {
			shrink(v.Index(n), entries, bytes)
		}
	case reflect.String:
		v.SetString(excerpt(v.String(), bytes, bytes/2))
	}
}

// excerpt fits text into limit bytes by leaving out its middle; tail bytes of its end stay.
func excerpt(text string, limit, tail int) string {
	if len(text) <= limit {
		return text
	}
	const gap = " [%d bytes left out] "
	head := plain.Cut(text, limit-tail-len(fmt.Sprintf(gap, len(text))))
	return head + fmt.Sprintf(gap, len(text)-len(head)-tail) + strings.ToValidUTF8(text[len(text)-tail:], "")
}
