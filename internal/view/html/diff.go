package html

import (
	"strings"

	"github.com/claimpin/claimpin/internal/model/spec"
	"github.com/claimpin/claimpin/report"
)

// contextLength is how many characters of unedited text show on each side of an edit.
const contextLength = 140

// diff returns the stretches of an edited text, with long unedited ones
// shortened, and without a heading that stayed the same.
func diff(w *report.Wording) []spec.Stretch {
	old, now := w.Old, w.New
	oldHeading, oldBelow := cutHeading(old)
	newHeading, newBelow := cutHeading(now)
	if oldHeading == newHeading {
		old, now = oldBelow, newBelow
	}
	stretches := spec.Stretches(old, now)
	for i := range stretches {
		kept := []rune(stretches[i].Kept)
		if len(kept) <= 2*contextLength {
			continue
		}
		start, end := string(kept[:contextLength]), string(kept[len(kept)-contextLength:])
		stretches[i].Kept = start + " … " + end
	}
	return stretches
}

// cutHeading divides a requirement's text after its first line, if that is a heading.
func cutHeading(text string) (heading, below string) {
	if !strings.HasPrefix(text, "# ") {
		return "", text
	}
	heading, below, _ = strings.Cut(text, "\n")
	return heading, below
}
