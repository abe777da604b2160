// Package redact removes secrets from text before it is stored: the values of
// secret-looking variables, and tokens and private keys known by their shape.
//
// It is a safety net, not a proof. A secret of no known shape that is in no
// variable passes, and so does one that the command prints in pieces.
package redact

import (
	"strings"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

const (
	// anchorSize is how many bytes the filter looks at, and so the shortest anchor.
	anchorSize = 3
	// maxShape is the longest token or key. An 8192-bit RSA key has 6.4 KB, and
	// twice that with a logger's prefix on each line.
	maxShape = 32 << 10
	// maxLead is how far after its anchor's start a secret may begin.
	maxLead = 2 << 10
	// lookBehind is how much a rule may see before its anchor.
	lookBehind = 16
)

// rule finds one kind of secret.
type rule struct {
	anchor string
	// match gets the text before and after the anchor, and returns the bounds
	// of the secret, counted from the anchor's start; end is 0 for none. A nil
	// match makes the anchor itself the secret.
	match func(before, after []byte) (start, end int)
}

// Redactor replaces secrets with Mark. It is safe for concurrent use.
type Redactor struct {
	rules map[uint16][]rule
	// filter has a bit for each key of rules. It rejects almost every position
	// of ordinary text in a few instructions.
	filter [1 << 16 / 64]uint64
	// reach is the most that any rule reads from its anchor's start.
	reach int
}

// New returns a Redactor for the known shapes and for the secrets in environ,
// whose entries are NAME=value as from os.Environ.
func New(environ []string) *Redactor {
	r := &Redactor{rules: map[uint16][]rule{}}
	for _, shape := range shapes() {
		r.add(shape)
	}
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		for _, secret := range secretsIn(name, value) {
			for _, form := range spellings(secret) {
				r.add(rule{anchor: form})
			}
		}
	}
	return r
}

func (r *Redactor) add(added rule) {
	key := hash(uint32(added.anchor[0])<<16 | uint32(added.anchor[1])<<8 | uint32(added.anchor[2]))
	r.rules[key] = append(r.rules[key], added)
	r.filter[key/64] |= 1 << (key % 64)
	r.reach = max(r.reach, maxLead+len(added.anchor)+maxShape)
}

// hash mixes the low anchorSize bytes of window.
func hash(window uint32) uint16 { return uint16((window << 8) * 0x9E3779B1 >> 16) }

// String returns s without its secrets.
func (r *Redactor) String(s string) string {
	text := []byte(s)
	if r.candidate(text, 0, len(text)) == len(text) {
		return s // as for most names of tests, of which there can be very many
	}
	clean, _ := r.scan(nil, text, 0, len(text))
	return string(clean)
}

// scan appends text[from:to] to clean, with each secret that starts there
// replaced. It returns where it stopped, which is past to if a secret runs on.
// The text must extend r.reach beyond to, unless it is the end of the input.
func (r *Redactor) scan(clean, text []byte, from, to int) ([]byte, int) {
	copied := from
	for at := r.candidate(text, from, to); at < to; at = r.candidate(text, at, to) {
		start, end := r.secretAt(text, at)
		if end == 0 {
			at++
			continue
		}
		clean, copied = append(clean, text[copied:at]...), at
		if start > 0 { // What leads up to it, such as a URL's user, may be a secret too.
			clean, copied = r.scan(append(clean, text[at]), text, at+1, at+start)
		}
		if copied < at+end {
			clean, copied = append(clean, Mark...), at+end
		}
		at = copied
	}
	to = max(to, copied)
	return append(clean, text[copied:to]...), to
}

// candidate returns the first position in [from, to) that passes the filter, else to.
func (r *Redactor) candidate(text []byte, from, to int) int {
	if from >= to || from+anchorSize > len(text) {
		return to
	}
	window := uint32(text[from])<<8 | uint32(text[from+1])
	for i, c := range text[from+anchorSize-1 : min(len(text), to+anchorSize-1)] {
		window = window<<8 | uint32(c)
		if key := hash(window); r.filter[key/64]&(1<<(key%64)) != 0 {
			return from + i
		}
	}
	return to
}

// secretAt returns the widest bounds that any rule gives, counted from at.
func (r *Redactor) secretAt(text []byte, at int) (start, end int) {
	rest := text[at:]
	for _, rule := range r.rules[hash(uint32(rest[0])<<16|uint32(rest[1])<<8|uint32(rest[2]))] {
		size := len(rule.anchor)
		if len(rest) < size || string(rest[:size]) != rule.anchor {
			continue
		}
		from, to := 0, size
		if rule.match != nil {
			from, to = rule.match(text[max(0, at-lookBehind):at], rest[size:min(len(rest), size+maxShape)])
		}
		switch {
		case to == 0:
		case end == 0:
			start, end = from, to
		default:
			start, end = min(start, from), max(end, to)
		}
	}
	return start, end
}
