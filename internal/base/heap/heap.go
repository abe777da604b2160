// Package heap paces Go's garbage collector for a short-lived command. By
// default a heap may double between collections, which collects too often in a
// small work tree and takes too much memory in a large one.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// headroom is the garbage that may gather between two collections, as far as
	// the bounds on GOGC allow.
	headroom                 = 12 << 20
	leastPercent, topPercent = 30, 400
)

// Pace takes over from now on, unless the user has set GOGC.
func Pace() {
	if os.Getenv("GOGC") == "" {
		allow(topPercent)
	}
}

// allow sets GOGC, and sets it anew after the next collection.
func allow(percent int) {
	debug.SetGCPercent(percent)
	// An object with a pointer is never packed together with one that lives on.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		allow(percentFor(live[0].Value.Uint64()))
	}, struct{}{})
}

func percentFor(live uint64) int {
	return int(min(max(100*headroom/max(live, 1), leastPercent), topPercent))
}
