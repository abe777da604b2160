package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/exchange"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/state/keys"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/signing"
)

func newSignCommand(a *app) *cobra.Command {
	var ref string
	var keyless, trust bool
	services := signing.KeylessOptions{Token: keys.IdentityToken}
	cmd := &cobra.Command{
		Use:   "sign",
		Short: "Add a signature to the task's records",
		Long: `Sign all that an export of the task would carry, failures too, so that a gate
which lists the signer accepts the runs. Record IDs stay as they are. Export or
push afterwards.

Only records that this machine made are signed, unless you vouch for the others
with --trust. Without --key or --keyless the signer is this machine's key, whose
signature also lets a record's commands run here.

Keyless signing contacts only the services that you name. Its identity token
comes from SIGSTORE_ID_TOKEN or from GitHub Actions.`,
		Example: `  claimpin sign --key ~/release.key && claimpin export
  claimpin sign --key env://RELEASE_KEY
  claimpin sign --key awskms:///alias/release
  claimpin sign --keyless --fulcio "$FULCIO_URL" --rekor "$REKOR_URL"`,
		Args: arguments(0, 0, "only flags (name a key with --key)"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if flag := given(cmd, "fulcio", "rekor", "rekor-version", "timestamp"); flag != "" && !keyless {
				return usageError(cmd, errors.New(flag+" needs --keyless"))
			}
			if keyless && (services.FulcioURL == "" || cmd.Flags().Changed("key")) {
				return usageError(cmd, errors.New("--keyless takes no --key, and needs --fulcio with --rekor or --timestamp"))
			}
			present, err := a.present(cmd.Context())
			if err != nil {
				return err
			}
			switch {
			case keyless:
				signer, identity, err := signing.NewKeyless(cmd.Context(), services)
				if err != nil {
					return err
				}
				return a.sign(cmd, present, signer, identity.Issuer, trust)
			case cmd.Flags().Changed("key"):
				key, err := keys.Open(cmd.Context(), ref, present.Project.Dir)
				if err != nil {
					return err
				}
				defer key.Close()
				return a.sign(cmd, present, key, "", trust)
			default:
				key, err := present.Project.EnsureKey()
				if err != nil {
					return err
				}
				return a.sign(cmd, present, key, "", trust)
			}
		},
	}
	cmd.Flags().StringVar(&ref, "key", "", "sign with `KEY`: "+keys.Forms)
	cmd.Flags().BoolVar(&trust, "trust", false, "also sign records that another machine made")
	cmd.Flags().BoolVar(&keyless, "keyless", false, "sign under an OIDC identity, through Sigstore")
	cmd.Flags().StringVar(&services.FulcioURL, "fulcio", "", "the certificate authority's base `URL`")
	cmd.Flags().StringVar(&services.RekorURL, "rekor", "", "the transparency log's base `URL`")
	cmd.Flags().Uint32Var(&services.RekorVersion, "rekor-version", 1, "the log's API `VERSION`; 2 needs --timestamp")
	cmd.Flags().StringVar(&services.TimestampURL, "timestamp", "", "an RFC 3161 timestamp authority's `URL`")
	return a.withJSON(cmd)
}

// sign takes the issuer of a keyless signer, which a policy must list too.
func (a *app) sign(cmd *cobra.Command, present *observe.Present, signer signing.Signer, issuer string, trust bool) error {
	signed, err := exchange.Sign(cmd.Context(), present, signer, trust)
	if err != nil {
		return err
	}
	if signed.Foreign > 0 {
		a.warnOf(signed.Unsigned() + "; if you vouch for them, add --trust")
	}
	who := string(signed.Signer)
	signed.Issuer = issuer
	if issuer != "" {
		who += " (issuer " + issuer + ")"
	}
	return emit(a, signed, func(p *render.Printer) {
		if signed.Records == 0 {
			p.Line("nothing to sign: ", who, " has signed this machine's records of task ", signed.Task)
		} else {
			p.Line("signed ", plain.Count(signed.Records, "record"), " of task ", signed.Task, " as ", who, "; now export or push")
		}
	})
}
