// Package hint attaches the way out to an error.
package hint

import (
	"fmt"
	"strings"
)

// Wrap returns err with a second line that says what to do about it. The line
// stays last when callers add words in front.
func Wrap(err error, way string) error {
	return fmt.Errorf("%w\nhint: %s", err, way)
}

// Split undoes Wrap. The way out is empty where there is none.
func Split(err error) (problem, way string) {
	problem, way, _ = strings.Cut(err.Error(), "\nhint: ")
	return problem, way
}
