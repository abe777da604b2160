// Package digest names bytes by their SHA-256.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
)

// Hex returns the SHA-256 of data as 64 lower-case hex digits.
func Hex(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Short returns the first 12 digits of Hex, for the name of a local file.
func Short(text string) string { return Hex([]byte(text))[:12] }
