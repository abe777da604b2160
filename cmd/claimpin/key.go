package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/state/keys"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/signing"
)

const signerNameUsage = "the signer's `NAME` in the printed entry"

func newKeyCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "key",
		Short:   "Show or make the keys that sign records",
		Example: `  claimpin key show >>claimpin.toml`,
		RunE:    needsSubcommand,
	}
	cmd.AddCommand(newKeyShowCommand(a), newKeyGenerateCommand(a))
	return cmd
}

func newKeyShowCommand(a *app) *cobra.Command {
	var ref, name string
	var pem bool
	cmd := &cobra.Command{
		Use:   "show",
		Short: "Print a key as an entry for claimpin.toml",
		Long: `Print the [[signers]] entry that makes the gate accept runs signed by this
machine's key, which is made on first use, or by the key that --key names.

Whoever can read a key can forge its records. An agent that works on this
machine can usually read this machine's.`,
		Example: `  claimpin key show --name ci >>claimpin.toml
  claimpin key show --key ~/.ssh/id_ed25519.pub
  claimpin key show --pem >machine.pub`,
		Args: arguments(0, 0, "only flags (name a key with --key)"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			proj, err := a.keyProject()
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("key") {
				return a.showMachineKey(proj, name, pem)
			}
			public, err := keys.Public(cmd.Context(), ref, proj.Dir)
			if err != nil {
				return err
			}
			return a.showKey(public, name, "", pem)
		},
	}
	cmd.Flags().StringVar(&ref, "key", "", "show this `KEY`: "+keys.Forms)
	cmd.Flags().StringVar(&name, "name", "", signerNameUsage)
	cmd.Flags().BoolVar(&pem, "pem", false, "print only the public key, in the form that openssl and cosign read")
	return a.withJSON(cmd)
}

func newKeyGenerateCommand(a *app) *cobra.Command {
	var algorithm, name string
	var encrypt bool
	cmd := &cobra.Command{
		Use:   "generate [FILE]",
		Short: "Make a key pair",
		Long: `Write a new private key to FILE and its public half to FILE.pub, for claimpin sign
--key, and print its entry for claimpin.toml. Without FILE, make this machine's
key unless it has one. No key is ever replaced.`,
		Example: `  claimpin key generate ~/release.key --encrypt --name release >>claimpin.toml`,
		Args:    arguments(0, 1, "at most one file name"),
		RunE: func(cmd *cobra.Command, args []string) error {
			proj, err := a.keyProject()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				if flag := given(cmd, "type", "encrypt"); flag != "" {
					return usageError(cmd, errors.New(flag+" needs a FILE: this machine's own key is always Ed25519, without a passphrase"))
				}
				return a.showMachineKey(proj, name, false)
			}
			path := proj.Abs(args[0])
			public, err := keys.Generate(path, signing.Algorithm(strings.ToLower(algorithm)), encrypt)
			if err != nil {
				return err
			}
			if inside, err := proj.Path(path); err == nil && proj.Tree.GitDir != "" {
				a.warnOf("the private key " + inside + " lies in the work tree; move it out before you commit")
			}
			return a.showKey(public, cmp.Or(name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))), path, false)
		},
	}
	cmd.Flags().StringVar(&algorithm, "type", string(signing.Ed25519), "the key's `TYPE`: ed25519, ecdsa or rsa")
	cmd.Flags().BoolVar(&encrypt, "encrypt", false, "protect the key with a passphrase, typed or in "+keys.PassphraseVariable)
	cmd.Flags().StringVar(&name, "name", "", signerNameUsage)
	return a.withJSON(cmd)
}

// keyProject leaves the config unread: a key may be just what it lacks.
func (a *app) keyProject() (*project.Project, error) {
	return project.OpenWithoutConfig(project.Options{Dir: a.dir})
}

// showMachineKey makes a store only where the key has no other place.
func (a *app) showMachineKey(proj *project.Project, name string, pem bool) error {
	key, err := proj.Key()
	if err == nil && key == nil {
		if key, err = keys.EnsureMachine(""); err != nil {
			key, err = proj.EnsureKey()
		}
	}
	if err != nil {
		return err
	}
	if name == "" {
		host, _ := os.Hostname()
		name = cmp.Or(host, "machine") + "-" + shortKeyName(key.Public())
	}
	return a.showKey(key.Public(), name, key.Path(), pem)
}

func (a *app) showKey(public *signing.PublicKey, name, path string, pem bool) error {
	entry := keys.Entry{Name: cmp.Or(name, "key-"+shortKeyName(public)), Key: public.String()}
	shown := struct {
		keys.Entry
		ID   signing.KeyID `json:"id"`
		PEM  string        `json:"pem"`
		Path string        `json:"path,omitempty"`
	}{entry, public.ID(), string(public.PEM()), path}
	return emit(a, shown, func(p *render.Printer) {
		// The empty line keeps ">>" from joining a last line that has no end.
		text := "\n" + entry.TOML()
		if pem {
			text = shown.PEM
		}
		printLines(p, text)
	})
}

// shortKeyName tells two signers' default names apart.
func shortKeyName(public *signing.PublicKey) string {
	return digest.Hex([]byte(public.ID()))[:6]
}

func printLines(p *render.Printer, text string) {
	for line := range strings.Lines(text) {
		p.Line(strings.TrimSuffix(line, "\n"))
	}
}
