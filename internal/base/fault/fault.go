// Package fault gives errors a kind that a program can test with errors.Is.
// Package checkpoint publishes the kinds, and documents them.
package fault

import (
	"errors"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// The kinds of error.
var (
	ErrInvalid   = errors.New("the request is not valid")
	ErrConfig    = errors.New("the config cannot be used")
	ErrNotFound  = errors.New("there is no such item")
	ErrIDInUse   = errors.New("the ID is in use")
	ErrUntrusted = errors.New("another machine recorded the command")
	ErrConflict  = errors.New("another process is at work on the same item")
	ErrRepeated  = errors.New("the effect is already done")
	ErrUnclear   = errors.New("the effect may already be done")
	ErrDamaged   = errors.New("records are damaged")
)

// Mark returns an error that has err's message, and is also of the given kind.
func Mark(kind, err error) error { return marked{kind: kind, err: err} }

type marked struct{ kind, err error }

func (m marked) Error() string   { return m.err.Error() }
func (m marked) Unwrap() []error { return []error{m.kind, m.err} }

// New returns an error of the given kind that states a problem and the way out.
func New(kind error, problem, way string) error {
	return Mark(kind, hint.Wrap(errors.New(problem), way))
}
