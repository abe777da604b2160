package process

import "golang.org/x/sys/unix"

// zombie is SZOMB of sys/proc.h.
const zombie = 5

func processTable() []entry {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []entry
	for i := range all {
		if p := &all[i]; p.Proc.P_stat != zombie {
			table = append(table, entry{pid: int(p.Proc.P_pid), parent: int(p.Eproc.Ppid), group: int(p.Eproc.Pgid)})
		}
	}
	return table
}
