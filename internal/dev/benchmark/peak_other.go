//go:build !unix

package main

import (
	"math"
	"os"
)

// peakMiB is not known for a process that has ended.
func peakMiB(*os.ProcessState) float64 { return math.NaN() }

func shrink() {}
