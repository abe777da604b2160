//go:build !unix

package sandbox

// ReadOnly is false where sandboxes do not work by mounts.
func ReadOnly(string) bool { return false }

// Covered is false where sandboxes do not work by mounts.
func Covered(string) bool { return false }
