// Package list has the operations on slices that the standard library lacks.
// None of them changes its argument.
package list

import (
	"cmp"
	"slices"
)

// Filter returns the elements that keep accepts.
func Filter[T any](all []T, keep func(T) bool) []T {
	var kept []T
	for _, element := range all {
		if keep(element) {
			kept = append(kept, element)
		}
	}
	return kept
}

// Distinct keeps the first of equal elements.
func Distinct[T comparable](all []T) []T {
	seen := map[T]bool{}
	return Filter(all, func(element T) bool {
		first := !seen[element]
		seen[element] = true
		return first
	})
}

// Convert converts every element, and stops at the first error.
func Convert[From, To any](all []From, convert func(From) (To, error)) ([]To, error) {
	var converted []To
	for _, element := range all {
		result, err := convert(element)
		if err != nil {
			return nil, err
		}
		converted = append(converted, result)
	}
	return converted, nil
}

// First returns at most the first n elements.
func First[T any](all []T, n int) []T { return all[:min(len(all), n)] }

// SortedSet returns the distinct elements in order.
func SortedSet[T cmp.Ordered](all []T) []T { return slices.Compact(slices.Sorted(slices.Values(all))) }
