package heap

import "testing"

func TestALargerHeapGrowsBySmallerSteps(t *testing.T) {
	for live, want := range map[uint64]int{0: 400, 1 << 20: 400, 12 << 20: 100, 24 << 20: 50, 100 << 30: 30} {
		if got := percentFor(live, live); got != want {
			t.Errorf("percentFor(%d) = %d, want %d", live, got, want)
		}
	}
}

func TestBuffersWithoutPointersEarnNoHeadroom(t *testing.T) {
	if got := percentFor(120<<20, 1<<20); got != 10 {
		t.Errorf("got %d, want 10", got)
	}
}
