//go:build unix

package process

import (
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// entry is a living process in the system's table.
type entry struct{ pid, parent, group int }

// withDescendants adds the process groups that descendants of the given groups
// have moved to, as setsid, timeout(1) and shells with job control do. A daemon
// whose parent has already ended cannot be traced.
func withDescendants(groups []int) []int {
	table, own := processTable(), syscall.Getpgrp()
	inside := map[int]bool{}
	for grew := true; grew; {
		grew = false
		for _, p := range table {
			known := slices.Contains(groups, p.group)
			if inside[p.pid] || p.group == own || p.group <= 1 || !known && !inside[p.parent] {
				continue
			}
			inside[p.pid], grew = true, true
			if !known {
				groups = append(groups, p.group)
			}
		}
	}
	return groups
}

func signalGroups(groups []int, sig syscall.Signal) {
	for _, group := range groups {
		_ = unix.Kill(-group, sig)
	}
}

// anyAlive prefers the table, since a zombie that nobody reaps, as in a
// container without an init, still answers to signal 0.
func anyAlive(groups []int) bool {
	if table := processTable(); len(table) > 0 {
		return slices.ContainsFunc(table, func(p entry) bool { return slices.Contains(groups, p.group) })
	}
	return slices.ContainsFunc(groups, func(group int) bool { return unix.Kill(-group, 0) == nil })
}
