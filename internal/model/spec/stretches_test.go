package spec

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestStretchesMarkOnlyTheEditedWords(t *testing.T) {
	got := Stretches("Wait 100 ms, and then try again twice", "Wait 50 ms, and then try twice")
	want := []Stretch{{"Wait ", "100", "50"}, {" ms, and then try ", "again ", ""}, {Kept: "twice"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStretchesHoldEveryWordOfBothTexts(t *testing.T) {
	text := rapid.SliceOfN(rapid.SampledFrom([]string{"a ", "b ", "- ", "c", "\n", "語"}), 0, 14)
	rapid.Check(t, func(t *rapid.T) {
		old, now := strings.Join(text.Draw(t, "old"), ""), strings.Join(text.Draw(t, "new"), "")
		var before, after string
		for _, s := range Stretches(old, now) {
			before, after = before+s.Kept+s.Removed, after+s.Kept+s.Added
		}
		unspaced := strings.NewReplacer(" ", "", "\n", "").Replace
		if after != now || unspaced(before) != unspaced(old) {
			t.Fatalf("the stretches give %q and %q", before, after)
		}
	})
}
