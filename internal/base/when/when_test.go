package when

import (
	"testing"
	"time"
)

var thursday = time.Date(2026, 3, 12, 15, 30, 0, 0, time.UTC)

func TestSince(t *testing.T) {
	for text, want := range map[string]string{
		"2026-03-01": "2026-03-01 00:00:00", "2026-03-01 09:15": "2026-03-01 09:15:00", "2026-03-01T09:00:00+02:00": "2026-03-01 07:00:00",
		"Tuesday": "2026-03-10 00:00:00", "fri": "2026-03-06 00:00:00", "thursday": "2026-03-12 00:00:00", "last thursday": "2026-03-05 00:00:00",
		"today": "2026-03-12 00:00:00", " yesterday ": "2026-03-11 00:00:00", "2d": "2026-03-10 15:30:00", "3 hours ago": "2026-03-12 12:30:00",
	} {
		if got, err := Since(text, thursday); err != nil || got.UTC().Format(time.DateTime) != want {
			t.Errorf("Since(%q) = %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"soon", "01/02/2026", "-2d"} {
		if got, err := Since(text, thursday); err == nil {
			t.Errorf("Since(%q) = %v, want an error", text, got)
		}
	}
}

func TestAgo(t *testing.T) {
	for age, want := range map[time.Duration]string{
		time.Second: "just now", time.Minute: "1 minute ago", 30 * time.Hour: "30 hours ago", 3 * day: "3 days ago", -2 * day: "on 2026-03-14",
	} {
		if got := Ago(thursday.Add(-age), thursday); got != want {
			t.Errorf("%s: got %q, want %q", age, got, want)
		}
	}
}

func FuzzSince(f *testing.F) {
	f.Add("2 weeks ago")
	f.Add("last mon")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Since(text, thursday)
		isDate := len(text) >= len(time.DateOnly)
		if err == nil && !isDate && got.After(thursday) {
			t.Errorf("Since(%q) lies in the future: %v", text, got)
		}
	})
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "250ms": 250 * time.Millisecond, "1h 30m": 90 * time.Minute, "1.5d": 36 * time.Hour, "2w1d1h": 361 * time.Hour,
	} {
		if got, err := ParseDuration(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "7", "d", "-1h", "1y", "1h-5m", "1h0", "1 2h", "99999w", "1..2s"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%q: got %v, want an error", text, got)
		}
	}
}
