package spec_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/internal/model/spec"
)

// draft is a document's meaning, which write puts into Markdown in any of many
// styles. Its seed decides the structure, and words fill that in order.
type draft struct {
	seed  uint64
	words []string
	owner []int // the section that each word was last written in
}

const sections = 3

func newDraft(seed uint64) *draft {
	vocabulary := strings.Fields("retry must not twice 30 1.5 seconds größe запрос 요청 a_b x<y (ok) 99% it's")
	random := rand.New(rand.NewPCG(seed, 0))
	d := &draft{seed: seed}
	for range 400 {
		d.words = append(d.words, vocabulary[random.IntN(len(vocabulary))])
	}
	return d
}

type writer struct {
	*draft
	shape, style *rand.Rand
	section      int
	links        []string
}

func (w *writer) pick(options ...string) string { return options[w.style.IntN(len(options))] }

func (w *writer) word() string {
	w.owner = append(w.owner, w.section)
	return w.words[len(w.owner)-1]
}

// sentence wraps its lines at random, and indents those after the first.
func (w *writer) sentence(indent string) string {
	text := "The"
	for range 1 + w.shape.IntN(5) {
		text += w.pick(" ", " ", "  ", "\n"+indent, "  \n"+indent)
		switch word := w.word(); w.shape.IntN(8) {
		case 0:
			text += "`" + word + "`"
		case 1:
			text += "~~" + word + "~~"
		case 2:
			label := fmt.Sprint("l", len(w.links))
			target := w.pick("(/"+word+")", "["+label+"]")
			if target[0] == '[' {
				w.links = append(w.links, target+": /"+word+"\n")
			}
			text += "[see]" + target
		default:
			mark := w.pick("", "", "*", "_", "**")
			text += mark + word + mark
		}
	}
	return text
}

func (w *writer) list(indent string, depth int) string {
	var text string
	ordered, bullet, delimiter := w.shape.IntN(2) == 0, w.pick("- ", "* ", "+   "), w.pick(". ", ") ")
	for i := range 1 + w.shape.IntN(3) {
		marker := bullet
		if ordered {
			marker = w.pick("1", fmt.Sprint(i+1)) + delimiter
		}
		inner := indent + strings.Repeat(" ", len(marker))
		text += indent + marker + w.pick("", "[ ] ", "[x] ") + w.sentence(inner) + w.pick("\n", "\n\n")
		if w.shape.IntN(4) == 0 && depth == 0 {
			text += w.list(inner, 1)
		}
	}
	return text
}

func (w *writer) block() string {
	switch w.shape.IntN(5) {
	case 0:
		return "Steps:\n\n" + w.list("", 0)
	case 1:
		return "> " + w.sentence(w.pick("> ", ">", "")) + "\n"
	case 2:
		fence := w.pick("```", "~~~~")
		return fence + "\n# " + w.word() + "\n" + fence + "\n"
	case 3:
		pad := w.pick("", " ", "   ")
		return "| A | B |\n|" + w.pick("-", ":--:") + "|---|\n|" + pad + w.word() + pad + "|" + w.word() + "|\n"
	}
	return w.sentence("") + "\n"
}

func (d *draft) write(style uint64) string {
	d.owner = nil
	w := &writer{draft: d, shape: rand.New(rand.NewPCG(d.seed, 1)), style: rand.New(rand.NewPCG(d.seed, 2+style))}
	text := w.pick("", "\ufeff")
	for w.section = range sections {
		text += fmt.Sprintf(w.pick("## Part %d\n", "##  Part %d ##\n", "Part %d\n---\n"), w.section)
		for range 1 + w.shape.IntN(3) {
			text += w.pick("\n", "\n\n") + w.block()
		}
		text += w.pick("\n", "\n***\n\n")
	}
	return strings.ReplaceAll(text+strings.Join(w.links, ""), "\n", w.pick("\n", "\r\n"))
}

func pins(t *testing.T, doc string) []string {
	t.Helper()
	r := reader("s.md", doc)
	var texts []string
	for i := range sections {
		texts = append(texts, resolve(t, r, spec.Ref(fmt.Sprint("s.md#part-", i))).Text)
	}
	return texts
}

func TestReformattingNeverChangesAPin(t *testing.T) {
	for seed := range uint64(1000) {
		d := newDraft(seed)
		a, b := d.write(0), d.write(1)
		if before, after := pins(t, a), pins(t, b); !slices.Equal(before, after) {
			t.Fatalf("seed %d: %q became %q\n%s\n======\n%s", seed, before, after, a, b)
		}
	}
}

func TestChangingAWordChangesItsSectionAlone(t *testing.T) {
	for seed := range uint64(1000) {
		d := newDraft(seed)
		before := pins(t, d.write(0))
		i := rand.New(rand.NewPCG(seed, 9)).IntN(len(d.owner))
		d.words[i] = "novel"
		for section, after := range pins(t, d.write(1)) {
			change := spec.Change(before[section], after)
			if edited := section == d.owner[i]; edited != (change != "") || edited != strings.Contains(change, "novel") {
				t.Fatalf("seed %d: word %d is in section %d; section %d says %q", seed, i, d.owner[i], section, change)
			}
		}
	}
}

func BenchmarkList(b *testing.B) {
	var doc strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&doc, "### Requirement %d\n\nAs a user I want **it**.\n\n#### Criteria\n\n1. WHEN `a` THEN b.\n2. WHEN c THEN d.\n\n", i)
	}
	b.SetBytes(int64(doc.Len()))
	for b.Loop() {
		if list, err := reader("s.md", doc.String()).List("s.md"); len(list) != 1000 {
			b.Fatal(len(list), err)
		}
	}
}
