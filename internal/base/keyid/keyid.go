// Package keyid holds the type behind signing.KeyID, so that a package can name
// a key without importing all that signing needs.
package keyid

// KeyID is a key's fingerprint as "ssh-keygen -l" prints it ("SHA256:…"), or
// the identity of a keyless signer.
type KeyID string
