package wording

import (
	"fmt"
	"slices"
	"testing"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string][]string{
		"Retries, retried and retrying":   {"retry", "retry", "retry"},
		"the maxRetries of retry.conf":    {"max", "retry", "retry", "conf"},
		"Go 1.26 runs; it's running.":     {"go", "1.26", "run", "run"},
		"caches cached caching the cache": {"cach", "cach", "cach", "cach"},
		"Größe 重试次数":                      {"größ", "重试", "试次", "次数"},
	} {
		if got := Terms(text); !slices.Equal(got, want) {
			t.Errorf("Terms(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want Relation
	}{
		{"The retry limit lives in retry.conf", "the retry limit is kept in the retry.conf file!", Duplicate},
		{"The retry limit lives in retry.conf", "The retry limit lives in src/retry.conf", Duplicate},
		{"Billing must keep the legacy client", "The billing service must keep its legacy client", Duplicate},
		{"Don't run migrations on Fridays", "Never run a migration on Friday", Duplicate},
		{"The retry limit is 2", "The retry limit is 3", MayDisagree},
		{"The timeout is 30", "The timeout is 60", MayDisagree},
		{"Requests are retried at most twice", "Requests are retried at most once", MayDisagree},
		{"Billing must keep the legacy client", "Billing must not keep the legacy client", MayDisagree},
		{"The billing service uses Postgres", "The billing service uses MySQL", MayDisagree},
		{"Indent with tabs, not spaces", "Indent with spaces, not tabs", MayDisagree},
		{"Run lint before the tests", "Run lint after the tests", MayDisagree},
		{"Use pnpm", "Do not use pnpm", MayDisagree},
		{"The retry limit is 2", "The upload limit is 5 MB", Unrelated},
		{"Deploys need a tag", "The cache is per worktree", Unrelated},
		{"", "", Unrelated},
	} {
		a, b := NewSentence(c.a), NewSentence(c.b)
		if got, back := Compare(a, b), Compare(b, a); got != c.want || back != c.want {
			t.Errorf("%q and %q: %d and back %d, want %d", c.a, c.b, got, back, c.want)
		}
	}
}

func TestPairsFindsADuplicateAmongLookalikes(t *testing.T) {
	var sentences []Sentence
	for n := range 500 {
		sentences = append(sentences, NewSentence(fmt.Sprintf("Worker %d listens on its own port", n)))
	}
	sentences = append(sentences, NewSentence("worker 7 listens on its own port."))
	pairs := Pairs(sentences)
	if !slices.Contains(pairs, Pair{7, 500, Duplicate}) {
		t.Error("the duplicate was not found")
	}
	if len(pairs) > 3*len(sentences) {
		t.Errorf("%d pairs for %d sentences", len(pairs), len(sentences))
	}
}

func TestSearch(t *testing.T) {
	scores := NewIndex([]Document{
		{"a", "Deploys need a tag", "Nothing else."},
		{"b", "Uploads", "They are retried."},
		{"c", "The retry limit", ""},
	}).Search("how are the retries limited?")
	if scores[0] != 0 || scores[1] <= 0 || scores[2] <= scores[1] {
		t.Errorf("scores: %v", scores)
	}
	scores = NewIndex([]Document{{Title: "Authentication"}, {Title: "auth"}}).Search("auth")
	if scores[0] <= 0 || scores[0] >= scores[1] {
		t.Errorf("a prefix should match, below the whole word: %v", scores)
	}
}

func FuzzCompare(f *testing.F) {
	f.Add("The limit is 2.5", "重试 isn't maxRetries\xff")
	f.Fuzz(func(t *testing.T, a, b string) {
		if x, y := NewSentence(a), NewSentence(b); Compare(x, y) != Compare(y, x) {
			t.Error("Compare depends on the order")
		}
		if score := NewIndex([]Document{{b, b, a}}).Search(a)[0]; !(score >= 0) {
			t.Errorf("score %v", score)
		}
	})
}
