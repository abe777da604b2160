package spec

import "strings"

// MainSpec returns the file into which OpenSpec's archive step merges a change's
// delta, or "" for any other file. For both of these it is openspec/specs/labels/spec.md:
//
//	openspec/changes/add-weight/specs/labels/spec.md
//	openspec/changes/archive/2026-01-05-add-weight/specs/labels/spec.md
func MainSpec(file string) string {
	root, change, ok := strings.Cut("/"+file, "/changes/")
	if !ok || !strings.HasSuffix(file, "/spec.md") {
		return ""
	}
	_, capability, ok := strings.Cut(change, "/specs/")
	if !ok {
		return ""
	}
	return strings.TrimPrefix(root+"/specs/"+capability, "/")
}
