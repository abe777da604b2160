package spec

import "strings"

// archived reports a file of an OpenSpec change that has been merged already.
func archived(file string) bool { return strings.Contains("/"+file, "/changes/archive/") }

// mainSpec returns the file into which OpenSpec's archive step merges a change's
// delta, or "" for any other file.
// For both of these it is openspec/specs/labels/spec.md:
//
//	openspec/changes/add-weight/specs/labels/spec.md
//	openspec/changes/archive/2026-01-05-add-weight/specs/labels/spec.md
func mainSpec(file string) string {
	if !strings.Contains(file, "changes/") || !strings.HasSuffix(file, "/spec.md") {
		return ""
	}
	root, change, _ := strings.Cut("/"+file, "/changes/")
	_, capability, ok := strings.Cut(change, "/specs/")
	if !ok {
		return ""
	}
	return strings.TrimPrefix(root+"/specs/"+capability, "/")
}
