package checkrun

import "context"

// Extras are what only a project's config can say of a run. They reach
// evidence.Capture in its context, so that they are no part of the public API.
type Extras struct {
	// Built lists the artifacts of the checks that this one needs.
	Built []string
	// Split is the zero value unless the check is split.
	Split Split
}

type extrasKey struct{}

// WithExtras returns the context for one call of evidence.Capture.
func WithExtras(ctx context.Context, extras Extras) context.Context {
	return context.WithValue(ctx, extrasKey{}, extras)
}

// ExtrasOf returns what WithExtras has put in the context, or the zero value.
func ExtrasOf(ctx context.Context) Extras {
	extras, _ := ctx.Value(extrasKey{}).(Extras)
	return extras
}
