//go:build nokeyless

package signing

import (
	"context"
	"errors"

	"github.com/claimpin/claimpin/internal/base/hint"
)

var errNoKeyless = hint.Wrap(errors.New("this program was built without keyless signatures"), "build it without the tag nokeyless")

func identityRule(Trusted) (rule, error) { return rule{}, errNoKeyless }

func newCertifiedSigner(context.Context, KeylessOptions) (Signer, Trusted, error) {
	return nil, Trusted{}, errNoKeyless
}
