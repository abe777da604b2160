// Package hint attaches the way out to an error.
package hint

import "fmt"

// Wrap returns err with a second line that says what to do about it. The line
// stays last when callers add words in front.
func Wrap(err error, way string) error {
	return fmt.Errorf("%w\nhint: %s", err, way)
}
