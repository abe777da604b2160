// Package retry repeats a request that failed for a reason which may pass.
package retry

import (
	"context"
	"errors"
	"time"
)

// attempts is how often a request is made at most.
const attempts = 3

type passing struct{ error }

func (p passing) Unwrap() error { return p.error }

// Again marks an error as worth another attempt. It returns nil for nil.
func Again(err error) error {
	if err == nil {
		return nil
	}
	return passing{err}
}

// Do makes a request until it gives no error that Again has marked. It waits
// one second before the second attempt, and two before the third and last.
func Do[T any](ctx context.Context, request func() (T, error)) (T, error) {
	for attempt := 1; ; attempt++ {
		result, err := request()
		_, mayPass := errors.AsType[passing](err)
		if !mayPass || attempt == attempts {
			return result, err
		}
		select {
		case <-ctx.Done():
			return result, err
		case <-time.After(time.Duration(attempt) * time.Second):
		}
	}
}
