package task

import (
	"context"

	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/report"
)

// Todo records something that remains unresolved. An empty ID stands for a slug
// of the text.
func (t *Task) Todo(ctx context.Context, text, id string) (report.Entry, error) {
	text, err := requiredText("todo", text)
	if err != nil {
		return report.Entry{}, err
	}
	op, err := t.begin(ctx)
	if err != nil {
		return report.Entry{}, err
	}
	if id == "" {
		id = op.defaultID(record.KindTodo, text)
	}
	if err := op.checkID(id, record.KindTodo); err != nil {
		return report.Entry{}, err
	}
	if old := op.Task.Latest(record.KindTodo, id); len(old) > 0 && old[0].Todo.Text != text {
		return report.Entry{}, op.idInUse(id, record.KindTodo)
	}
	err = op.Write(ctx, func(r *record.Record) { r.Todo = &record.Todo{ID: id, Text: text} })
	return report.Entry{ID: id, Text: text}, err
}
