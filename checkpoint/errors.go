package checkpoint

import (
	"errors"

	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/hint"
)

// The kinds of error that a program may branch on, with errors.Is.
var (
	// ErrInvalid is for options or a text that cannot be used as given.
	ErrInvalid = fault.ErrInvalid
	// ErrConfig is for a claimpin.toml that cannot be read or is not valid.
	ErrConfig = fault.ErrConfig
	// ErrNotFound is for a check, claim, checkpoint, requirement, file or log
	// that is not there.
	ErrNotFound = fault.ErrNotFound
	// ErrIDInUse is for an ID that another kind of item, or the config, has.
	ErrIDInUse = fault.ErrIDInUse
	// ErrUntrusted is for a command that another machine recorded. Options.Trust allows it.
	ErrUntrusted = fault.ErrUntrusted
	// ErrConflict is for an item on which another process is at work. Try again.
	ErrConflict = fault.ErrConflict
	// ErrRepeated is for an effect that is already done. Effect.Again runs it all the same.
	ErrRepeated = fault.ErrRepeated
	// ErrUnclear is for an effect that may already be done. Inspect or Settle it first.
	ErrUnclear = fault.ErrUnclear
	// ErrDamaged is for an export that is not intact, or that would hide a damaged record.
	ErrDamaged = fault.ErrDamaged
)

// Hint returns the way out that the claimpin command would print below the
// error, or "". Unlike the error's own text, it may name commands and flags.
func Hint(err error) string {
	if bare, ok := errors.AsType[bareError](err); ok {
		_, way := hint.Split(bare.cause)
		return way
	}
	return ""
}

// bareError is an error without its hint.
type bareError struct{ cause error }

func (e bareError) Unwrap() error { return e.cause }

func (e bareError) Error() string {
	problem, _ := hint.Split(e.cause)
	return problem
}

func withoutHint(err error) error {
	if err == nil {
		return nil
	}
	if _, way := hint.Split(err); way == "" {
		return err
	}
	return bareError{err}
}

// public passes on the result of an operation.
func public[T any](result T, err error) (T, error) { return result, withoutHint(err) }
