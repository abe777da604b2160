// Package limit reads input of an unknown size into bounded memory.
package limit

import (
	"errors"
	"fmt"
	"io"
)

// ErrTooLarge is wrapped by the error for input that is over its limit.
var ErrTooLarge = errors.New("too large")

// ReadAll reads r to its end, and fails if it holds more than size bytes.
func ReadAll(r io.Reader, size int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, size+1))
	if int64(len(data)) > size {
		return nil, fmt.Errorf("%w: the limit is %s", ErrTooLarge, Size(size))
	}
	return data, err
}

// Size writes a limit in the largest unit that divides it.
func Size(bytes int64) string {
	switch {
	case bytes%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", bytes>>20)
	case bytes%(1<<10) == 0:
		return fmt.Sprintf("%d KiB", bytes>>10)
	default:
		return fmt.Sprintf("%d bytes", bytes)
	}
}
