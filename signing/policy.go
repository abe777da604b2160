package signing

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// Trusted describes one signer: either Key, or Identity, Issuer and TrustRoot.
type Trusted struct {
	// Name is how reports call the signer. It defaults to the key's
	// fingerprint or to the identity.
	Name string
	// Key is a public key, as ParsePublicKey reads it.
	Key string
	// Identity is the subject of a keyless certificate: an e-mail address or a
	// workflow's URI. A "*" in it stands for any run of characters.
	Identity string
	// Issuer is the URL of the OIDC provider that vouched for Identity.
	Issuer string
	// TrustRoot is the content of a Sigstore trusted_root.json, not its path:
	// the caller must take it from where the rest of the policy comes from.
	// There is no default, and nothing is fetched.
	TrustRoot string
}

// Policy is a set of trusted signers. It is safe for concurrent use. A nil
// Policy accepts nothing.
type Policy struct {
	rules []rule
}

type rule struct {
	name    string
	accepts func(e *Envelope, sig Signature) bool
}

// NewPolicy returns the policy that accepts any one of signers. An entry that
// could never match is an error that names it.
func NewPolicy(signers []Trusted) (*Policy, error) {
	policy := &Policy{}
	for n, signer := range signers {
		r, err := newRule(signer)
		if err != nil {
			return nil, fmt.Errorf("signer %q: %w", cmp.Or(signer.Name, signer.Identity, fmt.Sprint(n+1)), err)
		}
		r.name = cmp.Or(signer.Name, r.name)
		policy.rules = append(policy.rules, r)
	}
	return policy, nil
}

func newRule(t Trusted) (rule, error) {
	keyless := t.Identity != "" || t.Issuer != "" || t.TrustRoot != ""
	switch {
	case t.Key != "" && keyless:
		return rule{}, hint.Wrap(errors.New("it has both a key and keyless settings"), "make two entries")
	case keyless:
		return identityRule(t)
	case t.Key == "":
		return rule{}, hint.Wrap(errors.New("it has neither a key nor an identity"), "`claimpin key show` prints a complete entry")
	}
	key, err := ParsePublicKey([]byte(t.Key))
	if err != nil {
		return rule{}, err
	}
	// The listed key does the checking, so a signature made by another DSSE
	// tool counts although it carries no key.
	return rule{string(key.ID()), func(e *Envelope, sig Signature) bool {
		mayBeOurs := len(sig.PublicKey) == 0 || string(sig.PublicKey) == string(key.der)
		return mayBeOurs && key.verify(preAuthEncoding(e.PayloadType, e.Payload), sig.Sig)
	}}, nil
}

// Accepts returns the name of the first listed signer whose signature on e holds.
func (p *Policy) Accepts(e *Envelope) (name string, ok bool) {
	if p == nil || e == nil {
		return "", false
	}
	for _, r := range p.rules {
		for _, sig := range e.Signatures {
			if r.accepts(e, sig) {
				return r.name, true
			}
		}
	}
	return "", false
}
