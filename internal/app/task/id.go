package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
)

const (
	// maxSlug bounds an ID that is made from a text, in characters.
	maxSlug = 48
	// maxIDsNamed bounds the list of IDs in an error.
	maxIDsNamed = 30
)

// ItemKinds are the kinds of record that have an ID which a person types.
var ItemKinds = []record.Kind{record.KindClaim, record.KindTodo, record.KindEffect, record.KindRequire, record.KindRun, record.KindCrosscheck}

// IDs returns the IDs of the task's items of those kinds. It judges nothing.
func (t *Task) IDs(ctx context.Context, kinds ...record.Kind) ([]string, error) {
	op, err := t.begin(ctx)
	if err != nil {
		return nil, err
	}
	return op.ids(kinds), nil
}

func (op *operation) ids(kinds []record.Kind) []string {
	var ids []string
	for _, kind := range kinds {
		switch kind {
		case record.KindRun:
			ids = append(ids, op.Project.CheckNames(op.Task)...)
		case record.KindCheckpoint:
			for _, saved := range op.Task.RecordsOf(kind, "") {
				ids = append(ids, saved.ID.Short())
			}
		default:
			ids = append(ids, op.Task.Items(kind)...)
		}
	}
	slices.Sort(ids)
	return ids
}

// kindOf returns the kind of record that has the ID in the task, or "" if the ID
// is free. A check has its ID as soon as it is configured or cited.
func (op *operation) kindOf(id string) record.Kind {
	for _, kind := range ItemKinds {
		if len(op.Task.Undropped(kind, id)) > 0 {
			return kind
		}
	}
	if _, configured := op.Project.Config.Checks[id]; configured {
		return record.KindRun
	}
	for _, claim := range op.Task.Items(record.KindClaim) {
		for _, r := range op.Task.Latest(record.KindClaim, claim) {
			if slices.ContainsFunc(r.Claim.Checks, func(p record.CheckPin) bool { return p.Name == id }) {
				return record.KindRun
			}
		}
	}
	return ""
}

// checkID refuses an ID that is malformed, or that an item of another kind has.
func (op *operation) checkID(id string, kind record.Kind) error {
	if err := config.ValidName(id); err != nil {
		return fault.Mark(fault.ErrInvalid, err)
	}
	if other := op.kindOf(id); other != "" && other != kind {
		return op.idInUse(id, other)
	}
	return nil
}

func (op *operation) idInUse(id string, by record.Kind) error {
	if by == record.KindRun {
		by = "check"
	}
	free := op.freeID(id, func(string) bool { return false })
	return fault.New(fault.ErrIDInUse, fmt.Sprintf("the ID %s is in use in task %s, by a record of type %s", id, op.Task.Name, by),
		"choose another, such as "+free+"; `claimpin show "+id+"` shows what has it")
}

// freeID numbers an ID until it is free, or is one that the caller may reuse.
func (op *operation) freeID(id string, mayReuse func(id string) bool) string {
	candidate := id
	for n := 2; op.kindOf(candidate) != "" && !mayReuse(candidate); n++ {
		candidate = id + "-" + strconv.Itoa(n)
	}
	return candidate
}

// defaultID is a slug of the text. An existing item's ID is reused only if that
// item has the same words, so that a cut slug never replaces another sentence.
func (op *operation) defaultID(kind record.Kind, text string) string {
	whole := slug(text)
	return op.freeID(cmp.Or(cutSlug(whole), string(kind)), func(id string) bool {
		latest := op.Task.Latest(kind, id)
		switch {
		case len(latest) == 0:
			return false
		case kind == record.KindTodo:
			return latest[0].Todo.Text == text
		default:
			old := judge.MergeClaim(op.Task, latest).Text
			return old == text || whole != "" && slug(old) == whole
		}
	})
}

// slug joins the words of a text with dashes. It is empty if that gives no valid ID.
func slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.In(r, unicode.Mn, unicode.Mc)
	})
	joined := strings.Join(words, "-")
	if config.ValidName(string(list.First([]rune(joined), maxSlug+1))) != nil {
		return ""
	}
	return joined
}

// cutSlug shortens a long slug, at the end of a word if it has several.
func cutSlug(slug string) string {
	runes := []rune(slug)
	if len(runes) <= maxSlug {
		return slug
	}
	short := string(runes[:maxSlug+1])
	if at := strings.LastIndex(short, "-"); at > 0 {
		return short[:at]
	}
	return short
}

// namedItems are the IDs that a person gave, sorted into items and notes.
type namedItems struct {
	ids, notes []string
	// book is nil if every ID is an item's.
	book *notes.Book
}

// splitNotes sets apart the IDs that name a note and nothing in the task.
func (op *operation) splitNotes(ids []string) (named namedItems, err error) {
	for _, id := range list.Distinct(ids) {
		isItem := op.kindOf(id) != ""
		if !isItem && named.book == nil {
			if named.book, err = notes.Open(op.Project.Tree); err != nil {
				return named, err
			}
		}
		if !isItem && named.book.Has(id) {
			named.notes = append(named.notes, id)
		} else {
			named.ids = append(named.ids, id)
		}
	}
	return named, nil
}

// notFound is the error for an ID that is not one of the candidates.
func (op *operation) notFound(what, id string, candidates []string) error {
	way := "`claimpin task list` shows the tasks that have records"
	if len(candidates) > 0 {
		way = "there are: " + strings.Join(list.First(candidates, maxIDsNamed), ", ")
	}
	return fault.New(fault.ErrNotFound, fmt.Sprintf("task %s has no %s %q", op.Task.Name, what, id), way)
}
