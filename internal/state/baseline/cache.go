package baseline

import "sync"

// maxCachedObject keeps large exports and files out of a Cache.
const maxCachedObject = 1 << 20

// Cache spares git processes when the same base is read again. It holds only
// what follows from object names, so it never goes stale. The gate uses none,
// since a change could have written it.
type Cache struct {
	// Earlier is what the last reading used. Used is what this one has.
	Earlier, Used Answers
	// Missed says that git was asked, so that Used is worth storing.
	Missed bool

	mu sync.Mutex
}

// Answers maps a question for git to its answer.
type Answers map[string][]byte

// answer works on a nil Cache too, and then always asks.
func (c *Cache) answer(question string, ask func() ([]byte, error)) ([]byte, error) {
	if c == nil {
		return ask()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	data, known := c.Earlier[question]
	if !known {
		var err error
		data, err = ask()
		if err != nil || len(data) > maxCachedObject {
			return data, err
		}
		c.Missed = true
	}
	if c.Used == nil {
		c.Used = Answers{}
	}
	c.Used[question] = data
	return data, nil
}
