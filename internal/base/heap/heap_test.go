package heap

import "testing"

func TestALargerHeapGrowsBySmallerSteps(t *testing.T) {
	for live, want := range map[uint64]int{0: 400, 1 << 20: 400, 12 << 20: 100, 24 << 20: 50, 1 << 40: 30} {
		if got := percentFor(live); got != want {
			t.Errorf("percentFor(%d) = %d, want %d", live, got, want)
		}
	}
}
