// Package heap paces Go's garbage collector for a short-lived command. By
// default a heap may double between collections, which collects too often in a
// small work tree and takes too much memory in a large one.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// headroom is the least garbage that may gather between two collections, as
	// far as topPercent allows.
	headroom = 12 << 20
	// leastPercent is the least garbage for each 100 bytes that a collection must
	// scan. Large buffers without pointers cost it nothing, and earn no headroom.
	leastPercent = 30
	topPercent   = 400
)

// paced is set once Pace has taken over.
var paced atomic.Bool

// Pace takes over from now on, unless the user has set GOGC.
func Pace() {
	if os.Getenv("GOGC") == "" {
		paced.Store(true)
		allow(topPercent)
	}
}

// allow sets GOGC, and sets it anew after a later collection.
func allow(percent int) {
	debug.SetGCPercent(percent)
	// An object with a pointer is never packed together with one that lives on.
	runtime.AddCleanup(new(*byte), func(struct{}) { allow(percentNow()) }, struct{}{})
}

func percentNow() int {
	sizes := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(sizes)
	return percentFor(sizes[0].Value.Uint64(), sizes[1].Value.Uint64())
}

func percentFor(live, scanned uint64) int {
	garbage := max(headroom, min(scanned, live)*leastPercent/100)
	return int(min(max(100*garbage/max(live, 1), 1), topPercent))
}

// Allocated says that a buffer of that size is now in use. After a large one the
// pace is set at once. It may otherwise lag by a collection, and let the heap grow
// by the percentage that suited a small one.
func Allocated(size int) {
	if size > headroom && paced.Load() {
		runtime.GC()
		debug.SetGCPercent(percentNow())
	}
}

// Dropped says that buffers of that size are no longer in use. Large ones go back
// to the system at once, before the next large buffer adds to them.
func Dropped(size int) {
	if size > headroom && paced.Load() {
		debug.FreeOSMemory()
	}
}
