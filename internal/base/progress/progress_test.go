package progress

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestBarWaitsDrawsAndClears(t *testing.T) {
	var out strings.Builder
	now := time.Unix(1, 0)
	b := &bar{out: &out, now: func() time.Time { return now }}
	const line = "hashing [==========          ] 50 of 100 MiB"
	for _, step := range []struct {
		after time.Duration
		mib   int64
		want  string
	}{
		{0, 0, ""},
		{900 * time.Millisecond, 40, ""},
		{200 * time.Millisecond, 50, "\r" + line},
		{time.Millisecond, 51, ""},
		{0, 100, "\r" + strings.Repeat(" ", len(line)) + "\r"},
		{time.Hour, 0, ""}, // the next piece of work waits again
		{0, 100, ""},
	} {
		out.Reset()
		now = now.Add(step.after)
		if b.update(step.mib<<20, 100<<20); out.String() != step.want {
			t.Errorf("at %d MiB: drew %q, want %q", step.mib, out.String(), step.want)
		}
	}
}

func TestNoBarOffATerminal(t *testing.T) {
	file, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if Bar(file) != nil || Bar(new(strings.Builder)) != nil {
		t.Error("got a bar")
	}
}
