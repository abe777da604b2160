package config

import (
	"fmt"
	"slices"
	"strings"
)

// validateNeeds refuses a need that is no check, and checks that need each other.
func validateNeeds(all table, checks map[string]Check) {
	finished := map[string]bool{}
	var visit func(way []string)
	visit = func(way []string) {
		name := way[len(way)-1]
		for _, need := range checks[name].Needs {
			_, exists := checks[need]
			switch at := slices.Index(way, need); {
			case all.fault != nil || finished[need]:
			case !exists:
				all.table(name).fail("needs", fmt.Sprintf("there is no check %q", need), suggestCheck(need, all.keys()))
			case at >= 0:
				cycle := strings.Join(way[at:], " needs ") + " needs " + need
				all.table(name).fail("needs", "forms a cycle: "+cycle, "take out one of these needs, so that a check can run first")
			default:
				visit(append(way, need))
			}
		}
		finished[name] = true
	}
	for _, name := range all.keys() {
		visit([]string{name})
	}
}

func suggestCheck(typed string, names []string) string {
	if name := nearest(typed, names); name != "" {
		return fmt.Sprintf("did you mean %q?", name)
	}
	return "name a check that has a [checks.NAME] table in this file"
}
