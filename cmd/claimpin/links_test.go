package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Every relative link in the manual leads to a file, and its anchor to a heading.
func TestManualLinks(t *testing.T) {
	var pages []string
	for _, pattern := range []string{"../../README.md", "../../docs/*.md", "../../examples/*/README.md"} {
		matches, err := filepath.Glob(pattern)
		if err != nil || len(matches) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		pages = append(pages, matches...)
	}
	codeSpan := regexp.MustCompile("`[^`\n]*`")
	link := regexp.MustCompile(`\]\(([^)\s]+)\)`)
	for _, page := range pages {
		text := codeSpan.ReplaceAllString(readProse(t, page), "")
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := match[1]
			if strings.Contains(target, "://") {
				continue
			}
			path, anchor, _ := strings.Cut(target, "#")
			file := page
			if path != "" {
				file = filepath.Join(filepath.Dir(page), path)
			}
			if _, err := os.Stat(file); err != nil {
				t.Errorf("%s links to %s: %v", page, target, err)
			} else if anchor != "" && !headingAnchors(readProse(t, file))[anchor] {
				t.Errorf("%s links to %s, which is no heading", page, target)
			}
		}
	}
}

// readProse returns a Markdown file without its fenced code blocks.
func readProse(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var prose strings.Builder
	inCode := false
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			inCode = !inCode
		} else if !inCode {
			prose.WriteString(line)
		}
	}
	return prose.String()
}

// headingAnchors returns the anchors that GitHub gives to the headings of a page.
func headingAnchors(prose string) map[string]bool {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	anchors := map[string]bool{}
	for line := range strings.Lines(prose) {
		if !strings.HasPrefix(line, "#") {
			continue
		}
		title := strings.ToLower(strings.TrimSpace(strings.TrimLeft(line, "#")))
		anchors[strings.ReplaceAll(punctuation.ReplaceAllString(title, ""), " ", "-")] = true
	}
	return anchors
}
