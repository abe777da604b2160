package signing

import (
	"context"
	"encoding/asn1"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// AgentKey returns a key that the ssh-agent on conn holds: the one with the
// fingerprint id or, if id is empty, the only usable one. The key signs for as
// long as conn stays open.
//
// Its signatures are the same as the key file's would be, so a verifier needs
// to know nothing of SSH.
func AgentKey(conn io.ReadWriter, id KeyID) (*Key, error) {
	// Given a Closer, the client reads ahead for good and would take the
	// answers meant for conn's other users.
	client := agent.NewClient(struct{ io.ReadWriter }{conn})
	held, err := client.List()
	if err != nil {
		return nil, fmt.Errorf("list the keys of ssh-agent: %w", err)
	}
	public, err := chooseAgentKey(held, id)
	if err != nil {
		return nil, err
	}
	var flags agent.SignatureFlags
	if public.ssh.Type() == ssh.KeyAlgoRSA {
		flags = agent.SignatureFlagRsaSha256
	}
	return &Key{public, func(_ context.Context, message []byte) ([]byte, error) {
		sig, err := client.SignWithFlags(public.ssh, message, flags)
		if err != nil {
			return nil, fmt.Errorf("ssh-agent did not sign: %w", err)
		}
		if !strings.HasPrefix(sig.Format, "ecdsa-") {
			return sig.Blob, nil
		}
		var point struct{ R, S *big.Int }
		if err := ssh.Unmarshal(sig.Blob, &point); err != nil {
			return nil, fmt.Errorf("read the signature of ssh-agent: %w", err)
		}
		return asn1.Marshal(point)
	}}, nil
}

func chooseAgentKey(held []*agent.Key, id KeyID) (*PublicKey, error) {
	var usable []*PublicKey
	var names []string
	for _, entry := range held {
		parsed, err := ssh.ParsePublicKey(entry.Blob)
		if err != nil {
			continue
		}
		key, err := publicKeyFromSSH(parsed)
		if KeyID(ssh.FingerprintSHA256(parsed)) == id {
			return key, err
		}
		if err == nil {
			usable, names = append(usable, key), append(names, string(key.ID()))
		}
	}
	switch {
	case len(usable) == 0:
		return nil, hint.Wrap(errors.New("ssh-agent holds no Ed25519, ECDSA or RSA key"), "add one with ssh-add")
	case id != "":
		return nil, hint.Wrap(fmt.Errorf("ssh-agent does not hold %s, only %s", id, strings.Join(names, ", ")), "add it with ssh-add")
	case len(usable) > 1:
		return nil, hint.Wrap(fmt.Errorf("ssh-agent holds several keys: %s", strings.Join(names, ", ")), "name one by its fingerprint")
	}
	return usable[0], nil
}
