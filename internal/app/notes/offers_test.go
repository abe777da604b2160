package notes

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// table reads the rows of a file in testdata/offers.
func table(t *testing.T, name string) (rows [][]string) {
	data, err := os.ReadFile("testdata/offers/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if !strings.HasPrefix(line, "#") {
			cells := strings.Split(line, "|")
			rows = append(rows, []string{strings.TrimSpace(cells[0]), strings.TrimSpace(cells[1]), strings.TrimSpace(cells[2])})
		}
	}
	return rows
}

// Tune with -run Offers/tuning. The held-out half shows its totals alone, so
// that nobody tunes on its prompts.
func TestOffers(t *testing.T) {
	p := newProject(t)
	for _, row := range table(t, "notes.txt") {
		p.note(row[0], fmt.Sprintf("---\nsummary: %q\n---\n%s\n", row[1], row[2]))
	}
	book, prompts := p.open(), table(t, "prompts.txt")
	// The first release found the right note this often.
	for half, c := range []struct {
		name       string
		leastFound int
	}{{"tuning", 27}, {"held-out", 25}} {
		t.Run(c.name, func(t *testing.T) {
			var offers, relevant, found, needless int
			for at := half; at < len(prompts); at += 2 {
				prompt, right, others := prompts[at][0], prompts[at][1], strings.Fields(prompts[at][2])
				got := namesOf(book.Relevant(t.Context(), Work{Text: prompt}, 3))
				offers += len(got)
				for _, name := range got {
					switch {
					case name == right:
						found++
						relevant++
					case slices.Contains(others, name):
						relevant++
					case right == "":
						needless++
					}
				}
				if half == 0 && strings.Join(got, " ") != right {
					t.Logf("%q: got %v, want %q", prompt, got, right)
				}
			}
			t.Logf("%d of %d offers are relevant; the right note was found %d times; %d offers answer a prompt that needs none", relevant, offers, found, needless)
			if 5*relevant < 4*offers || found < c.leastFound {
				t.Errorf("want four relevant offers in five, and the right note %d times", c.leastFound)
			}
		})
	}
}
