// Package when reads and writes times as people say them.
package when

import (
	"fmt"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/plain"
)

const day = 24 * time.Hour

// Since reads a moment in the past: a date, a date and time, a span such as
// "2d" or "3 hours ago", "today", "yesterday", or a weekday, which means the
// start of the last such day. The empty text gives the zero time.
func Since(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return t, nil
		}
	}
	words := strings.ToLower(text)
	midnight := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	weekday, last := strings.CutPrefix(words, "last ")
	for back := range 8 {
		then := midnight.AddDate(0, 0, -back)
		name := strings.ToLower(then.Weekday().String())
		if (weekday == name || weekday == name[:3]) && (back > 0 || !last) || words == "today" || words == "yesterday" && back == 1 {
			return then, nil
		}
	}
	units := strings.NewReplacer(" ago", "", " ", "", "weeks", "w", "week", "w", "days", "d", "day", "d", "hours", "h", "hour", "h",
		"minutes", "m", "minute", "m", "seconds", "s", "second", "s")
	if span, err := ParseDuration(units.Replace(words)); err == nil {
		return now.Add(-span), nil
	}
	return time.Time{}, hint.Wrap(fmt.Errorf("%q is not a time", text), "give a date (2026-03-10), a span (2d, 3h), yesterday, or a weekday")
}

// Ago says roughly how long before now a moment was.
func Ago(then, now time.Time) string {
	switch age := now.Sub(then); {
	case age < -time.Minute:
		return "on " + then.UTC().Format(time.DateOnly) // by a clock that is ahead
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return plain.Count(int(age/time.Minute), "minute") + " ago"
	case age < 2*day:
		return plain.Count(int(age/time.Hour), "hour") + " ago"
	default:
		return plain.Count(int(age/day), "day") + " ago"
	}
}
