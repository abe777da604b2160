package main

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/examples/internal/story"
)

// Each step of the story states what it expects, and Play reports the first
// that goes otherwise. The README and the manual quote its output.
func TestStory(t *testing.T) {
	var output strings.Builder
	if err := story.Play(io.MultiWriter(t.Output(), &output), tell); err != nil {
		t.Fatal(err)
	}
	for _, page := range []string{"../../README.md", "../../docs/crosscheck.md"} {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		_, quoted, _ := strings.Cut(string(text), "```console")
		quoted, _, _ = strings.Cut(quoted, "```")
		for line := range strings.Lines(quoted) {
			line, _, _ = strings.Cut(strings.TrimSpace(line), " against ") // a commit follows
			if !strings.Contains(output.String(), line) {
				t.Errorf("%s quotes %q, which the story does not print", page, line)
			}
		}
	}
}
