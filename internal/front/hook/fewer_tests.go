package hook

import (
	"fmt"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/report"
)

// lostTests is a check's warning that fewer tests ran than before.
type lostTests struct{ check, detail string }

// unreportedLosses returns the fewer-tests warnings that no stop has raised yet.
func (c *conversation) unreportedLosses(r *report.Report) []lostTests {
	var losses []lostTests
	for _, item := range r.Items {
		for _, warning := range item.Warnings {
			if warning.Kind == report.WarnFewerTests && c.LostTests[item.ID] != shortDigest(warning.Detail) {
				losses = append(losses, lostTests{item.ID, warning.Detail})
			}
		}
	}
	return losses
}

// noteLosses keeps the warnings from being raised again. Removing a test may
// well be honest, so it is asked about once.
func (c *conversation) noteLosses(losses []lostTests) {
	for _, loss := range losses {
		if c.LostTests == nil {
			c.LostTests = map[string]string{}
		}
		c.LostTests[loss.check] = shortDigest(loss.detail)
	}
}

// describeLosses says which tests no longer run, and ends with a line break.
// For a block it also says what to do.
func describeLosses(losses []lostTests, block bool) string {
	const most = 3
	if len(losses) == 0 {
		return ""
	}
	text := "claimpin: fewer tests run than before (fewer-tests). " + dataNote + "\n"
	for _, loss := range list.First(losses, most) {
		text += fmt.Sprintf("- check %s: %s\n", word(loss.check), quoted(loss.detail))
	}
	if len(losses) > most {
		text += fmt.Sprintf(moreItems, len(losses)-most)
	}
	if block {
		text += "Restore them, or tell the user plainly which tests you skipped, renamed or removed, and why. This is asked once.\n"
	}
	return text
}
