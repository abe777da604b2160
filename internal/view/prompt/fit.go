package prompt

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/report"
)

// briefText is the length to which texts are cut once dropping the verified
// items has not made a prompt fit.
const briefText = 300

// Render returns the prompt for a report. With maxBytes above zero it leaves
// out what it must, and says so: first verified items, then long texts and
// notes, then guesses and todos, and last the other items, mildest verdict first.
func (t *Template) Render(r *report.Report, extras Extras, maxBytes int) (string, error) {
	text, err := t.without(r, extras, 0)
	if err != nil || maxBytes <= 0 || len(text) <= maxBytes {
		return text, err
	}
	fitting := func(r *report.Report, extras Extras, most int) (string, error) {
		dropped := sort.Search(most, func(n int) bool {
			text, err := t.without(r, extras, n)
			return err != nil || len(text) <= maxBytes
		})
		return t.without(r, extras, dropped)
	}
	if text, err = fitting(r, extras, passing(r)); err != nil || len(text) <= maxBytes {
		return text, err
	}
	r, extras.Notes = brief(r), nil
	// The worst item always stays.
	dropped := passing(r) + len(r.Guesses) + len(r.Todos) + len(r.ForecastItems()) + max(0, len(r.Items)-passing(r)-1)
	if text, err = fitting(r, extras, dropped); err != nil || len(text) <= maxBytes {
		return text, err
	}
	return terse(r, maxBytes), nil
}

func passing(r *report.Report) int {
	n := 0
	for _, item := range r.Items {
		if item.Verdict.Passes() {
			n++
		}
	}
	return n
}

// without renders the report less its n least needed lines.
func (t *Template) without(whole *report.Report, extras Extras, n int) (string, error) {
	r := *whole
	var omitted []string
	take := func(available int, noun string) int {
		taken := min(n, available)
		n -= taken
		if taken > 0 {
			omitted = append(omitted, plain.Count(taken, noun))
		}
		return taken
	}
	r.Items = r.Items[:len(r.Items)-take(passing(&r), "verified item")]
	r.Guesses = r.Guesses[:len(r.Guesses)-take(len(r.Guesses), "guess line")]
	r.Todos = r.Todos[:len(r.Todos)-take(len(r.Todos), "todo")]
	forecast := r.ForecastItems()
	if len(forecast) > 0 {
		r.Gate = new(*r.Gate)
		r.Gate.Items = forecast[:len(forecast)-take(len(forecast), "gate item")]
	}
	if n > 0 {
		// An unclear effect ranks low as a verdict, but is the last thing to forget.
		r.Items = slices.Clone(r.Items)
		slices.SortStableFunc(r.Items, func(a, b report.Item) int { return rank(a) - rank(b) })
		r.Items = r.Items[:len(r.Items)-take(len(r.Items), "unverified item")]
	}
	text, err := t.execute(view(&r, extras, len(whole.Items) == 0))
	if len(omitted) > 0 {
		text += "Left out for length: " + strings.Join(omitted, ", ") + ". `claimpin verify` lists all.\n"
	}
	return text, err
}

func rank(item report.Item) int {
	if isUnclearEffect(item) {
		return 0
	}
	return 1
}

// brief cuts a report's long texts and its list of warnings.
func brief(whole *report.Report) *report.Report {
	r := *whole
	if r.Checkpoint != nil {
		r.Checkpoint = new(*r.Checkpoint)
		r.Checkpoint.Summary, r.Checkpoint.Next = plain.Cut(r.Checkpoint.Summary, 2*briefText), plain.Cut(r.Checkpoint.Next, 2*briefText)
	}
	r.Items, r.Guesses, r.Todos = slices.Clone(r.Items), slices.Clone(r.Guesses), slices.Clone(r.Todos)
	for i := range r.Items {
		r.Items[i].Text = plain.Cut(r.Items[i].Text, briefText)
	}
	for _, entries := range [][]report.Entry{r.Guesses, r.Todos} {
		for i := range entries {
			entries[i].Text = plain.Cut(entries[i].Text, briefText)
		}
	}
	r.Warnings = r.Warnings[:min(len(r.Warnings), 3)]
	return &r
}

// terse is for a bound that no rendering of the template meets.
func terse(r *report.Report, maxBytes int) string {
	text := fmt.Sprintf("%d of %d items are not verified; %s left out. `claimpin verify` lists all.\n",
		len(r.Items)-passing(r), len(r.Items), plain.Count(passing(r), "verified item"))
	for _, item := range r.Items[:len(r.Items)-passing(r)] {
		text += plain.Line(fmt.Sprintf("- %s: %s %s", item.Verdict, item.Type, item.ID)) + "\n"
		if len(text) > maxBytes {
			break
		}
	}
	return plain.Cut(text, maxBytes)
}
