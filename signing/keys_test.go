package signing

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/binary"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/crypto/ssh/agent"
)

func passphrase(text string) func() ([]byte, error) {
	return func() ([]byte, error) { return []byte(text), nil }
}

// privateKeys returns one key of each kind that is supported.
func privateKeys(t *testing.T) []crypto.Signer {
	t.Helper()
	_, edKey, _ := ed25519.GenerateKey(rand.Reader)
	rsaKey, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	keys := []crypto.Signer{edKey, rsaKey}
	for _, curve := range []elliptic.Curve{elliptic.P256(), elliptic.P384(), elliptic.P521()} {
		key, _ := ecdsa.GenerateKey(curve, rand.Reader)
		keys = append(keys, key)
	}
	return keys
}

func TestKeysMadeByOtherPrograms(t *testing.T) {
	for _, script := range []string{
		"ssh-keygen -q -t ed25519 -N '' -f key",
		"ssh-keygen -q -t ed25519 -a 1 -N secret -f key",
		"ssh-keygen -q -t ecdsa -b 521 -N '' -f key",
		"ssh-keygen -q -t rsa -b 2048 -m PEM -N secret -f key",
		"openssl genpkey -algorithm ed25519 -out key && openssl pkey -in key -pubout -out key.pub",
		"openssl ecparam -name secp384r1 -genkey -out key && openssl pkey -in key -pubout -out key.pub",
		"openssl genpkey -algorithm ed25519 -aes256 -pass pass:secret -out key && openssl pkey -in key -passin pass:secret -pubout -out key.pub",
	} {
		t.Run(script, func(t *testing.T) {
			if _, err := exec.LookPath(strings.Fields(script)[0]); err != nil {
				t.Skip(err)
			}
			cmd := exec.Command("sh", "-c", script)
			cmd.Dir = t.TempDir()
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Skipf("this version cannot make the key: %s", out)
			}
			private, _ := os.ReadFile(filepath.Join(cmd.Dir, "key"))
			public, _ := os.ReadFile(filepath.Join(cmd.Dir, "key.pub"))
			key, err := ParsePrivateKey(private, passphrase("secret"))
			if err != nil {
				t.Fatal(err)
			}
			if !accepts(t, stored(t, seal(t, key)), Trusted{Key: string(public)}) {
				t.Error("its public half refuses the signature")
			}
			if strings.Contains(script, "secret") {
				_, err = ParsePrivateKey(private, passphrase("wrong"))
				wantError(t, err, "passphrase does not open")
				_, err = ParsePrivateKey(private, nil)
				wantError(t, err, "the key is encrypted")
			}
		})
	}
}

func TestAGeneratedKeyIsReadBack(t *testing.T) {
	for algorithm, secret := range map[Algorithm]string{Ed25519: "secret", ECDSA: "", RSA: ""} {
		made, file, err := GenerateKey(algorithm, []byte(secret))
		if err != nil || strings.Contains(string(file), "ENCRYPTED") != (secret != "") {
			t.Fatalf("%s: %v", algorithm, err)
		}
		read, err := ParsePrivateKey(file, passphrase(secret))
		if err != nil {
			t.Fatal(err)
		}
		wantSigners(t, seal(t, read), made.ID())
	}
}

func TestKeysAsEditorsSaveThem(t *testing.T) {
	key, file, _ := GenerateKey(ECDSA, nil)
	for name, save := range map[string]func(string) []byte{
		"BOM and CRLF": func(s string) []byte { return []byte("\ufeff" + strings.ReplaceAll(s, "\n", "\r\n")) },
		"indented":     func(s string) []byte { return []byte("\n  " + strings.ReplaceAll(s, "\n", " \n  ")) },
		"UTF-16": func(s string) []byte {
			data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+s)))
			return data
		},
	} {
		if read, err := ParsePrivateKey(save(string(file)), nil); err != nil || read.ID() != key.ID() {
			t.Errorf("%s: private key: %v", name, err)
		}
		for _, text := range []string{key.Public().String() + " a comment\n", string(key.Public().PEM())} {
			if read, err := ParsePublicKey(save(text)); err != nil || read.ID() != key.ID() {
				t.Errorf("%s: public key: %v", name, err)
			}
		}
	}
}

func TestAnEntryThatCouldNeverMatchIsNamed(t *testing.T) {
	key, file, _ := GenerateKey(Ed25519, nil)
	line, block := key.Public().String(), string(key.Public().PEM())
	for _, test := range []struct {
		signer Trusted
		want   string
	}{
		{Trusted{}, `signer "1": it has neither`},
		{Trusted{Name: "release", Key: "keys/release.pub"}, `signer "release": not a public key`},
		{Trusted{Key: string(key.ID())}, "not a public key"},
		{Trusted{Key: string(file)}, "this is a private key"},
		{Trusted{Key: line + "\n" + line}, "several keys"},
		{Trusted{Key: block + block}, "several keys"},
		{Trusted{Key: line, Identity: "a@example.com"}, "both a key and"},
	} {
		_, err := NewPolicy([]Trusted{test.signer})
		wantError(t, err, test.want)
	}
	_, err := ParsePrivateKey(file[:len(file)/2], nil)
	wantError(t, err, "cut off")
	weak, _ := rsa.GenerateKey(rand.Reader, 1024)
	_, err = NewKey(weak)
	wantError(t, err, "1024-bit RSA keys are not supported")
}

func TestAgentSignaturesArePlainOnes(t *testing.T) {
	keyring := agent.NewKeyring()
	conn, served := net.Pipe()
	defer conn.Close()
	go func() { _ = agent.ServeAgent(keyring, served) }()

	_, err := AgentKey(conn, "")
	wantError(t, err, "ssh-add")
	for n, private := range privateKeys(t) {
		if err := keyring.Add(agent.AddedKey{PrivateKey: private}); err != nil {
			t.Fatal(err)
		}
		inMemory, _ := NewKey(private)
		key, err := AgentKey(conn, inMemory.ID())
		if err != nil {
			t.Fatal(err)
		}
		wantSigners(t, stored(t, seal(t, key)), inMemory.ID())
		if _, err := AgentKey(conn, ""); (err == nil) != (n == 0) {
			t.Errorf("no choice among %d keys: %v", n+1, err)
		}
	}
	_, err = AgentKey(conn, "SHA256:absent")
	wantError(t, err, "does not hold SHA256:absent")
}

func FuzzParseKeys(f *testing.F) {
	key, file, _ := GenerateKey(ECDSA, nil)
	f.Add(file)
	f.Add(key.Public().PEM())
	f.Add([]byte(key.Public().String()))
	f.Fuzz(func(t *testing.T, data []byte) {
		public, err := ParsePublicKey(data)
		if private, privateErr := ParsePrivateKey(data, nil); privateErr == nil {
			public, err = private.Public(), nil
		}
		if err != nil {
			return
		}
		if again, err := ParsePublicKey([]byte(public.String())); err != nil || again.ID() != public.ID() {
			t.Errorf("the key does not survive printing: %v", err)
		}
	})
}
