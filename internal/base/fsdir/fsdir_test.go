package fsdir

import (
	"testing"
	"time"
)

func TestYoungKeysProveNothing(t *testing.T) {
	start := time.Unix(1_700_000_010, 0)
	for age, want := range map[time.Duration]bool{
		-time.Hour + 1:           false,
		20*time.Millisecond + 1:  false,
		200*time.Millisecond + 1: true,
		2 * time.Second:          false, // a whole second suggests a coarse clock
		4 * time.Second:          true,
	} {
		if got := (Key{Changed: start.Add(-age).UnixNano()}).Settled(start); got != want {
			t.Errorf("a key that is %v old: settled is %v", age, got)
		}
	}
	if (Key{}).Settled(start) {
		t.Error("a file system without times must never be trusted")
	}
}
