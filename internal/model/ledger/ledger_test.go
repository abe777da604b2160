package ledger_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

// parse reads records such as "b:drop:x<a": the record b drops x, and has the
// parent a. "c:claim:y>x" is a claim y that supersedes x.
func parse(text string) []*record.Record {
	var records []*record.Record
	for word := range strings.FieldsSeq(text) {
		word, parents, _ := strings.Cut(word, "<")
		word, supersedes, _ := strings.Cut(word, ">")
		parts := append(strings.Split(word, ":"), "")
		r := &record.Record{ID: record.ID(parts[0])}
		for _, parent := range parents {
			r.Parents = append(r.Parents, record.ID(parent))
		}
		switch record.Kind(parts[1]) {
		case record.KindClaim:
			r.Claim = &record.Claim{ID: parts[2], Supersedes: supersedes}
		case record.KindDrop:
			r.Drop = &record.Drop{ID: parts[2]}
		default:
			r.Close = &record.Close{}
		}
		records = append(records, r)
	}
	return records
}

func ids(records []*record.Record) string {
	var text strings.Builder
	for _, r := range records {
		text.WriteString(string(r.ID))
	}
	return text.String()
}

func TestFilters(t *testing.T) {
	for name, c := range map[string]struct{ records, all, undropped, latest string }{
		"a restatement":               {"a:claim:x b:claim:x<a", "ab", "ab", "b"},
		"concurrent statements":       {"a:claim:x b:claim:x<a c:claim:x<a", "abc", "abc", "bc"},
		"a drop":                      {"a:claim:x b:drop:x<a", "a", "", ""},
		"a drop of another item":      {"a:claim:x b:drop:y<a", "a", "a", "a"},
		"a claim after a drop":        {"a:claim:x b:drop:x<a c:claim:x<b", "ac", "c", "c"},
		"a claim that a drop missed":  {"a:claim:x b:drop:x<a c:claim:x<a", "ac", "c", "c"},
		"a superseded claim":          {"a:claim:x b:claim:y>x<a", "a", "", ""},
		"a close":                     {"a:claim:x b:close<a", "", "", ""},
		"a claim that a close missed": {"a:claim:x b:close<a c:claim:x<a", "c", "c", "c"},
	} {
		task := ledger.New("t", parse(c.records), nil)
		got := []string{ids(task.RecordsOf(record.KindClaim, "x")), ids(task.Undropped(record.KindClaim, "x")), ids(task.Latest(record.KindClaim, "x"))}
		if want := []string{c.all, c.undropped, c.latest}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestALostRecordMayHideWhatDidNotSeeIt(t *testing.T) {
	records := parse("a:claim:x c:claim:y<b d:drop:b<ac")
	if damage := ledger.New("t", records[:2], nil).UndroppedDamage(); len(damage) != 1 || damage[0].ID != "b" {
		t.Fatalf("the absent parent b gives the damage %v", damage)
	}
	task := ledger.New("t", records, nil)
	if damage := task.UndroppedDamage(); len(damage) != 0 {
		t.Errorf("after its drop the damage is %v", damage)
	}
	if before, after := task.DamageUnseenBy(records[0]), task.DamageUnseenBy(records[1]); len(before) != 1 || len(after) != 0 {
		t.Errorf("it may hide a: %v, and c, which came after it: %v", before, after)
	}
	if damage := ledger.NewPartial("t", records[:2]).Damage; len(damage) != 0 {
		t.Errorf("a partial task expects its parents: %v", damage)
	}
}

func TestAsOfLeavesOutWhatTheWriterDidNotSee(t *testing.T) {
	records := parse("a:claim:x b:claim:y<a c:claim:z<a d:drop:x<bc")
	if got := ids(ledger.New("t", records, nil).AsOf(records[1]).All); got != "ab" {
		t.Errorf("got %s", got)
	}
}

func TestEveryReadingOrderGivesTheSameTask(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text string
		for n := range rapid.IntRange(1, 10).Draw(t, "records") {
			body := rapid.SampledFrom([]string{"claim:x", "claim:y", "claim:y>x", "drop:x", "close"}).Draw(t, "body")
			text += fmt.Sprintf(" %c:%s<", 'z'-n, body)
			for earlier := range n {
				if rapid.Bool().Draw(t, "parent") {
					text += string(rune('z' - earlier))
				}
			}
		}
		describe := func(records []*record.Record) string {
			task := ledger.New("t", records, nil)
			for n, r := range task.All {
				if slices.ContainsFunc(task.All[n:], func(later *record.Record) bool { return task.DescendsFrom(r, later.ID) }) {
					t.Fatalf("%s comes before an ancestor in %s", r.ID, ids(task.All))
				}
			}
			return fmt.Sprint(ids(task.All), task.Heads(), task.Items(record.KindClaim), ids(task.Latest(record.KindClaim, "x")))
		}
		if one, other := describe(parse(text)), describe(rapid.Permutation(parse(text)).Draw(t, "order")); one != other {
			t.Fatalf("%s, but in another order %s", one, other)
		}
	})
}
