// Package memo computes an answer once, when it is first asked for.
package memo

import (
	"regexp"
	"sync"
)

// Map remembers a value or an error for each key. Its zero value is ready. It
// is not safe for concurrent use.
type Map[K comparable, V any] map[K]answer[V]

type answer[V any] struct {
	value V
	err   error
}

// Get returns what find returned when it was first called with the key.
func (m *Map[K, V]) Get(key K, find func(K) (V, error)) (V, error) {
	a, ok := (*m)[key]
	if !ok {
		if *m == nil {
			*m = Map[K, V]{}
		}
		a.value, a.err = find(key)
		(*m)[key] = a
	}
	return a.value, a.err
}

// Regexp compiles a pattern at its first use, so that start-up does not pay for it.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
