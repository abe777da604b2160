package retry

import (
	"errors"
	"testing"
	"testing/synctest"
)

func TestOnlyMarkedErrorsAreRetriedAndNotForEver(t *testing.T) {
	failure := errors.New("failure")
	for want, answer := range map[int]error{1: failure, attempts: Again(failure)} {
		synctest.Test(t, func(t *testing.T) {
			calls := 0
			_, err := Do(t.Context(), func() (int, error) {
				calls++
				return 0, answer
			})
			if calls != want || !errors.Is(err, failure) {
				t.Errorf("%d calls and %v, want %d", calls, err, want)
			}
		})
	}
}
