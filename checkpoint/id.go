package checkpoint

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/ledger"
	"github.com/claimpin/claimpin/internal/model/record"
)

// maxSlug bounds an ID that is made from a text, in characters.
const maxSlug = 48

// holder returns the kind of record that has the ID in the task, or "".
func (t *Task) holder(task *ledger.Task, id string) record.Kind {
	for _, kind := range []record.Kind{record.KindClaim, record.KindTodo, record.KindEffect, record.KindRequire, record.KindRun} {
		if len(task.Undropped(kind, id)) > 0 {
			return kind
		}
	}
	if _, configured := t.w.Config.Checks[id]; configured {
		return record.KindRun
	}
	for _, claim := range task.Items(record.KindClaim) {
		for _, r := range task.Latest(record.KindClaim, claim) {
			if slices.ContainsFunc(r.Claim.Checks, func(p record.CheckPin) bool { return p.Name == id }) {
				return record.KindRun
			}
		}
	}
	return ""
}

// available refuses an ID that is malformed, or that an item of another kind has.
func (t *Task) available(task *ledger.Task, id string, kind record.Kind) error {
	if err := config.ValidName(id); err != nil {
		return err
	}
	if holder := t.holder(task, id); holder != "" && holder != kind {
		return t.inUse(task, id, holder)
	}
	return nil
}

func (t *Task) inUse(task *ledger.Task, id string, holder record.Kind) error {
	if holder == record.KindRun {
		holder = "check"
	}
	return hint.Wrap(fmt.Errorf("the ID %s is in use in task %s, by a record of type %s", id, task.Name, holder),
		"choose another, such as "+t.unused(task, id, func(string) bool { return false })+"; `claimpin show "+id+"` shows what has it")
}

// unused numbers an ID until it is free, or is one that the caller may take over.
func (t *Task) unused(task *ledger.Task, id string, mine func(id string) bool) string {
	candidate := id
	for n := 2; t.holder(task, candidate) != "" && !mine(candidate); n++ {
		candidate = id + "-" + strconv.Itoa(n)
	}
	return candidate
}

// defaultID is a slug of the text. It is that of an existing item only if that
// has the same words, so that a cut slug never replaces another sentence.
func (t *Task) defaultID(task *ledger.Task, kind record.Kind, text string) string {
	whole := slug(text)
	short := []rune(whole)
	if len(short) > maxSlug {
		short = short[:maxSlug+1]
		if at := strings.LastIndex(string(short), "-"); at > 0 {
			short = []rune(string(short)[:at])
		}
	}
	return t.unused(task, cmp.Or(string(short), string(kind)), func(id string) bool {
		current := task.Latest(kind, id)
		switch {
		case len(current) == 0:
			return false
		case kind == record.KindTodo:
			return current[0].Todo.Text == text
		default:
			old := judge.MergeClaim(task, current).Text
			return old == text || whole != "" && slug(old) == whole
		}
	})
}

func slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.In(r, unicode.Mn, unicode.Mc)
	})
	if slug := strings.Join(words, "-"); config.ValidName(string([]rune(slug)[:min(len([]rune(slug)), maxSlug+1)])) == nil {
		return slug
	}
	return ""
}

// ids returns the IDs of the task's checks, claims, todos, effects and
// requires, sorted, without judging them.
func (t *Task) ids(task *ledger.Task) []string {
	ids := slices.Concat(t.w.Checks(task), task.Items(record.KindClaim), task.Items(record.KindTodo), task.Items(record.KindEffect), task.Items(record.KindRequire))
	slices.Sort(ids)
	return ids
}

// splitNotes sets apart the IDs that name a note and nothing in the task.
func (t *Task) splitNotes(task *ledger.Task, ids []string) (own []string, book *notes.Book, names []string, err error) {
	for _, id := range distinct(ids) {
		mine := t.holder(task, id) != ""
		if !mine && book == nil {
			if book, err = notes.Open(t.w.Tree); err != nil {
				return nil, nil, nil, err
			}
		}
		if !mine && book.Has(id) {
			names = append(names, id)
		} else {
			own = append(own, id)
		}
	}
	return own, book, names, nil
}

// notFound names the candidates for an ID that is not one of them.
func notFound(what, id, task string, candidates []string) error {
	way := "`claimpin task list` shows the tasks that have records"
	if len(candidates) > 0 {
		way = "there are: " + strings.Join(candidates[:min(len(candidates), 30)], ", ")
	}
	return hint.Wrap(fmt.Errorf("task %s has no %s %q", task, what, id), way)
}
