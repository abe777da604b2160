package main

import (
	"testing"

	"github.com/claimpin/claimpin/examples/internal/story"
)

// Each step of the story states what it expects, and Play reports the first
// that goes otherwise.
func TestStory(t *testing.T) {
	if err := story.Play(t.Output(), tell); err != nil {
		t.Fatal(err)
	}
}
