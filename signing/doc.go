// Package signing wraps statements in DSSE envelopes, signs them, and decides
// whose signatures count.
//
// Two questions are kept apart. [Envelope.Verify] says whether an envelope is
// intact: it needs no configuration, because each signature carries its public
// key, and for the same reason it proves nothing about who signed.
// [Policy.Accepts] says whether a signer that the caller trusts has signed.
// Neither uses the network.
package signing
