//go:build unix && !darwin

package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
)

// processTable is empty where there is no Linux-style /proc.
func processTable() []entry {
	names, _ := os.ReadDir("/proc")
	var table []entry
	for _, name := range names {
		pid, err := strconv.Atoi(name.Name())
		if err != nil {
			continue
		}
		stat, err := os.ReadFile("/proc/" + name.Name() + "/stat")
		if err != nil {
			continue
		}
		// The fields follow the program's name, which may itself hold ")".
		p, state := entry{pid: pid}, ""
		_, err = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &p.parent, &p.group)
		if err == nil && state != "Z" {
			table = append(table, p)
		}
	}
	return table
}
