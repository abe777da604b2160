package when

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// ParseDuration reads Go's durations and also days and weeks, as in "1w2d" or
// "1.5d". A day is 24 hours. Negative durations are refused.
func ParseDuration(s string) (time.Duration, error) {
	isNumber := func(r rune) bool { return r == '.' || '0' <= r && r <= '9' }
	bad := func() (time.Duration, error) {
		return 0, hint.Wrap(fmt.Errorf("%q is not a duration", s), "give a number and a unit (ms, s, m, h, d, w), as in 90s, 1h30m or 7d")
	}
	rest := strings.TrimSpace(s)
	switch rest {
	case "":
		return bad()
	case "0":
		return 0, nil
	}
	var total time.Duration
	for rest != "" {
		afterNumber := strings.TrimLeftFunc(rest, isNumber)
		next := strings.TrimLeftFunc(afterNumber, func(r rune) bool { return !isNumber(r) })
		number, unit := strings.TrimSuffix(rest, afterNumber), strings.TrimSpace(strings.TrimSuffix(afterNumber, next))
		times := time.Duration(1)
		switch unit {
		case "d":
			unit, times = "h", 24
		case "w":
			unit, times = "h", 7*24
		}
		part, err := time.ParseDuration(number + unit)
		if err != nil || number == "" || unit == "" || part > (math.MaxInt64-total)/times {
			return bad()
		}
		total, rest = total+part*times, next
	}
	return total, nil
}
