package notes

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/spec"
)

// project is a work tree outside git. Each call opens its notes afresh.
type project struct {
	testing.TB
	tree *gitstate.Worktree
}

func newProject(t testing.TB) project {
	return project{t, &gitstate.Worktree{Root: t.TempDir()}}
}

func (project) Path(typed string) (string, error)  { return typed, nil }
func (project) Ref(typed string) (spec.Ref, error) { return spec.Ref(typed), nil }

func (p project) write(name, content string) {
	p.Helper()
	file := filepath.Join(p.tree.Root, filepath.FromSlash(name))
	p.ok(os.MkdirAll(filepath.Dir(file), 0o755))
	p.ok(os.WriteFile(file, []byte(content), 0o644))
}

func (p project) note(name, content string) { p.Helper(); p.write(Dir+"/"+name+".md", content) }

func (p project) read(name string) string {
	p.Helper()
	data, err := os.ReadFile(filepath.Join(p.tree.Root, Dir, name))
	p.ok(err)
	return string(data)
}

func (p project) ok(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) open() *Book {
	p.Helper()
	b, err := Open(p.tree)
	p.ok(err)
	return b
}

func (p project) add(d Draft) {
	p.Helper()
	d.Author = "tester"
	_, err := p.open().Add(p.Context(), d, p)
	p.ok(err)
}

func (p project) confirm(name string) error {
	_, err := p.open().Confirm(p.Context(), name)
	return err
}

func (p project) want(name string, state State) {
	p.Helper()
	b := p.open()
	n, err := b.get(name)
	p.ok(err)
	if j := b.judge(p.Context(), n); j.State != state {
		p.Fatalf("%s is %s, want %s: %+v", name, j.State, state, j.Item.Reasons)
	}
}

func (p project) search(q Query) []Judged {
	p.Helper()
	found, err := p.open().Search(p.Context(), q)
	p.ok(err)
	return found.Notes
}

func namesOf(found []Judged) []string {
	var list []string
	for _, j := range found {
		list = append(list, j.Name)
	}
	return list
}

func TestOnlyConfirmAcceptsAChangedSource(t *testing.T) {
	p := newProject(t)
	p.write("a.conf", "1")
	p.write("SPEC.md", "# Retries\n\nAt most twice.\n")
	d := Draft{Name: "n", Summary: "A lesson", Files: []string{"a.conf"}, Requirements: []string{"SPEC.md#retries"}}
	p.add(d)
	p.want("n", Unchanged)
	for file, content := range map[string]string{"a.conf": "2", "SPEC.md": "# Retries\n\nAt most once.\n"} {
		p.write(file, content)
		d.Update = true
		p.add(d)
		p.want("n", Changed)
		p.ok(p.confirm("n"))
		p.want("n", Unchanged)
	}
	p.write("SPEC.md", "# Trying again\n\nAt most once.\n")
	p.want("n", Missing)
	p.ok(p.confirm("n"))
	p.want("n", Unchanged)

	p.ok(os.Remove(filepath.Join(p.tree.Root, "a.conf")))
	before := p.read("n.md")
	if err := p.confirm("n"); err == nil || p.read("n.md") != before {
		t.Errorf("confirm of a deleted file: %v", err)
	}
}

func TestAQuoteMayMoveButNotChange(t *testing.T) {
	p := newProject(t)
	p.write("a.conf", "retry limit=2\n")
	p.add(Draft{Name: "n", Summary: "A lesson", Quotes: []Quote{{"a.conf", "retry limit=2"}}})
	for content, state := range map[string]State{
		"# new\r\n\r\n\tretry\r\n  limit=2.\r\n": Unchanged,
		"retry limit=25\nretry limit=2\n":        Unchanged,
		"retry limit=25\n":                       Changed,
		"retry limit=2.5\n":                      Changed,
		"noretry limit=2\n":                      Changed,
		"Retry limit=2\n":                        Changed,
	} {
		p.write("a.conf", content)
		p.want("n", state)
	}
}

func TestExpiryIsRenewedForAsLongAgain(t *testing.T) {
	p := newProject(t)
	p.note("n", "---\nsummary: A lesson\ncreated: 2020-01-01\nexpires: 2020-01-11\n---\n")
	p.want("n", Expired)
	p.ok(p.confirm("n"))
	p.want("n", Unchecked)
	if n := p.open().find("n"); n.Expires.Sub(n.Updated) != 10*24*time.Hour {
		t.Errorf("confirmed %s, expires %s", n.Updated, n.Expires)
	}
}

func TestLinks(t *testing.T) {
	p := newProject(t)
	p.add(Draft{Name: "base", Summary: "Deploys need a tag"})
	p.add(Draft{Name: "user", Summary: "Cut releases on main", Body: "See [[Base#why|this]], `[[signers]]` and [[ -f x ]]."})
	p.want("user", Unchanged)
	p.add(Draft{Name: "next", Summary: "Deploys need a signed tag", Body: "Corrects [[base]].", Supersedes: []string{"base"}})
	p.want("next", Unchanged)
	p.want("user", Changed)
	p.ok(p.confirm("user"))
	if got := p.read("user.md"); !strings.Contains(got, "See [[next#why|this]], `[[signers]]` and [[ -f x ]].") {
		t.Errorf("the link was not followed:\n%s", got)
	}
	p.ok(p.open().Drop(t.Context(), "next", ""))
	p.want("user", Missing)
	p.want("base", Superseded)
}

func TestABrokenChainHidesNoNote(t *testing.T) {
	p := newProject(t)
	p.note("a", "---\nsupersedes: b\n---\nA")
	p.note("b", "---\nsupersedes: [[a]]\n---\nB")
	p.note("c", "---\nsuperseded_by: deleted\n---\nC")
	for _, name := range []string{"a", "b", "c"} {
		p.want(name, Missing)
	}
}

func TestEditsKeepWhatPeopleWrote(t *testing.T) {
	p := newProject(t)
	p.write("src/a.go", "a")
	p.note("n", "\uFEFF--- \r\n# a comment\r\nSummary: A lesson\r\nticket: 12\r\nFiles: src\\a.go\r\n---\r\nThe body.\r\n")
	p.want("n", Unknown)
	p.ok(p.confirm("N"))
	p.want("n", Unchanged)
	for _, kept := range []string{"# a comment\n", "Summary: A lesson\n", "ticket: 12\n", "path: src/a.go\n", "\nThe body.\n"} {
		if got := p.read("n.md"); !strings.Contains(got, kept) {
			t.Errorf("%q is not in:\n%s", kept, got)
		}
	}
}

func TestAnEditTouchesOnlyItsOwnKeys(t *testing.T) {
	p := newProject(t)
	p.write("a.conf", "limit=2")
	const header = "---\ntype: user\ndate: 2020-01-02\nquotes:\n  # why this line\n  - {source: ./a.conf, text: limit=2}\n"
	p.note("n", header+"---\n# A heading\n")
	p.ok(p.open().Drop(t.Context(), "n", ""))
	if got := p.read("n.md"); !strings.HasPrefix(got, header+"dropped: ") || strings.Contains(got, "summary") {
		t.Errorf("the note is now:\n%s", got)
	}

	p.note("plain", "The first line")
	p.add(Draft{Name: "plain", Update: true, Summary: "The first line", Body: "Another body"})
	if got := p.open().find("plain").Summary; got != "The first line" {
		t.Errorf("summary %q", got)
	}
}

func TestStraySpacesChangeNoPin(t *testing.T) {
	p := newProject(t)
	p.write("SPEC.md", "# Retries\n\nAt most twice.\n")
	p.add(Draft{Name: "n", Summary: "SUMMARY", Requirements: []string{"SPEC.md#retries"}})
	p.note("n", strings.NewReplacer("\n", " \t\n", "SUMMARY", "See ticket #12").Replace(p.read("n.md")))
	p.want("n", Unchanged)
	if got := p.open().find("n").Summary; got != "See ticket #12" {
		t.Errorf("summary %q", got)
	}
}

func TestBrokenNotesAreNamedAndDoNotPass(t *testing.T) {
	for content, cause := range map[string]string{
		"---\nsummary: cut off":                              `closing "---"`,
		"---\nsummary: [a\n---\n":                            "line",
		"---\nsummary: a\nsummary: b\n---\n":                 "line 3: summary: is given twice",
		"":                                                   "empty",
		"---\n- a\n---\n":                                    "key: value",
		"---\nfile: a.go\n---\n":                             `did you mean "files"`,
		"---\nexpires: 01/02/2030\n---\n":                    "not a date",
		"---\nfiles: [../secret]\n---\n":                     "outside the work tree",
		"---\nrequirements: [/etc/x#a]\n---\n":               "outside the work tree",
		"---\nquotes: [a.go]\n---\n":                         `"text"`,
		"<<<<<<< ours\n---\nsummary: a\n---\n":               "merge conflict",
		strings.Repeat("a", MaxNoteBytes+1):                  "at most 256 KiB",
		"---\na: " + strings.Repeat("[", 50_000) + "\n---\n": "depth",
	} {
		p := newProject(t)
		p.write("a.go", "a")
		p.add(Draft{Name: "good", Summary: "A lesson", Files: []string{"a.go"}})
		p.note("bad", content)
		r := p.open().Check(t.Context())
		if r.ExitCode() != 1 || len(r.Items) != 2 || r.Items[0].ID != "bad" || !r.Items[1].Verdict.Passes() ||
			!strings.Contains(r.Items[0].Reasons[0].Detail, cause) {
			t.Errorf("%.40q: want %q in %+v", content, cause, r.Items)
		}
	}
}

func TestTheFolderCannotBeLinkedOutOfTheTree(t *testing.T) {
	p, outside := newProject(t), t.TempDir()
	p.write(".claimpin/keep", "")
	if err := os.Symlink(outside, filepath.Join(p.tree.Root, Dir)); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	b, err := Open(p.tree)
	if err == nil {
		t.Error("the folder was read")
	}
	_, err = b.Add(t.Context(), Draft{Name: "n", Summary: "A lesson", Author: "tester"}, p)
	if written, _ := os.ReadDir(outside); err == nil || len(written) > 0 {
		t.Errorf("add: %v, and wrote %v", err, written)
	}
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	p := newProject(t)
	p.add(Draft{Name: "hub", Summary: "Everything is fine"})
	var group sync.WaitGroup
	for n := range 20 {
		b := p.open()
		group.Go(func() {
			d := Draft{Name: fmt.Sprint("n", n), Summary: fmt.Sprint("Broken part ", n), Author: "tester", Contradicts: []string{"hub"}}
			if _, err := b.Add(t.Context(), d, p); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got := p.open().find("hub").Contradicts; len(got) != 20 {
		t.Errorf("hub is marked by %d of 20: %v", len(got), got)
	}
}

func TestRelevant(t *testing.T) {
	p := newProject(t)
	if got := p.open().Relevant(t.Context(), Work{Text: "retry"}, 3); got != nil {
		t.Errorf("without notes: %v", got)
	}
	p.write("src/pay/a.go", "a")
	p.add(Draft{Name: "legacy", Summary: "Billing must keep the legacy client", Files: []string{"src/pay"}})
	p.add(Draft{Name: "old", Summary: "The retry limit is 2"})
	p.add(Draft{Name: "new", Summary: "The retry limit is 3", Supersedes: []string{"old"}})
	for _, c := range []struct {
		work Work
		want []string
	}{
		{Work{Paths: []string{"src/pay/b.go"}}, []string{"legacy"}},
		{Work{Paths: []string{"src/payment.go"}}, nil},
		{Work{Text: "Please raise the limit on retries and tidy the logging afterwards"}, []string{"new"}},
		{Work{Text: "fix billing"}, []string{"legacy"}},
		{Work{Text: "Write a README section that explains the colour limit of old terminals"}, nil},
		{Work{Text: "do it"}, nil},
	} {
		if got := namesOf(p.open().Relevant(t.Context(), c.work, 3)); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v, want %v", c.work, got, c.want)
		}
	}
}

// library writes count notes of about 900 bytes, each pinned to one of 100 files.
func library(t testing.TB, count int) project {
	p := newProject(t)
	subjects := strings.Fields("billing uploads search login export cache queue mail audit sync")
	for n := range count {
		source := fmt.Sprintf("src/f%d.go", n%100)
		p.write(source, "package src\n")
		digest, err := p.tree.DigestPath(source)
		p.ok(err)
		p.note(fmt.Sprint("lesson-", n), fmt.Sprintf(
			"---\nsummary: Worker %d of %s waits for the %s service\nkind: observation\nauthor: tester\ncreated: 2030-01-01T00:00:00Z\n"+
				"files:\n  - path: %s\n    digest: %s\n---\n\n%s\n",
			n, subjects[n%10], subjects[n/10%10], source, digest, strings.Repeat("It was seen when the job ran twice and the second run timed out. ", 10)))
	}
	return p
}

func TestSearchFindsOneAmongAHundred(t *testing.T) {
	p := library(t, 99)
	p.add(Draft{Name: "legacy", Summary: "The billing service must keep its legacy client"})
	for query, want := range map[string]string{"why do we keep legacy clients in billing?": "legacy", "lesson-7": "lesson-7", "worker 42": "lesson-42"} {
		if got := namesOf(p.search(Query{Text: query, Limit: 5})); len(got) == 0 || len(got) > 5 || got[0] != want {
			t.Errorf("%q: got %v, want %s first", query, got, want)
		}
	}
	p.write("src/f3.go", "edited")
	if got := namesOf(p.search(Query{Stale: true})); !slices.Equal(got, []string{"lesson-3"}) {
		t.Errorf("stale: %v", got)
	}
}

func BenchmarkSearch(b *testing.B) {
	benchmark(b, func(book *Book) { _, _ = book.Search(b.Context(), Query{Text: "billing worker timed out", Limit: 10}) })
}

func BenchmarkCheck(b *testing.B) { benchmark(b, func(book *Book) { book.Check(b.Context()) }) }

func benchmark(b *testing.B, use func(*Book)) {
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			p := library(b, count)
			b.ReportAllocs()
			for b.Loop() {
				use(p.open())
			}
		})
	}
}
