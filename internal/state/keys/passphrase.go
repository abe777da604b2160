package keys

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// PassphraseVariable holds the passphrase where nobody can type it.
const PassphraseVariable = "CLAIMPIN_PASSPHRASE"

func passphrase(ref string) ([]byte, error) { return ask("Passphrase for " + ref + ": ") }

func newPassphrase(path string) ([]byte, error) {
	secret, err := ask("New passphrase for " + path + ": ")
	if err != nil {
		return nil, err
	}
	if len(secret) == 0 {
		return nil, errors.New("an empty passphrase protects nothing")
	}
	again, err := ask("The same again: ")
	if err == nil && !bytes.Equal(secret, again) {
		err = errors.New("the two passphrases differ")
	}
	return secret, err
}

// ask never waits without a terminal, since an agent or a CI job would hang.
func ask(prompt string) ([]byte, error) {
	if secret, set := os.LookupEnv(PassphraseVariable); set {
		return []byte(secret), nil
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return nil, hint.Wrap(errors.New("there is no terminal to ask for the passphrase"), "set "+PassphraseVariable)
	}
	fmt.Fprint(os.Stderr, prompt)
	defer fmt.Fprintln(os.Stderr)
	return term.ReadPassword(int(os.Stdin.Fd()))
}
