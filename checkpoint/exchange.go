package checkpoint

import (
	"context"
	"io"

	"github.com/claimpin/claimpin/internal/app/exchange"
	"github.com/claimpin/claimpin/report"
)

// ExportOptions says where an export goes, and what it holds.
type ExportOptions struct {
	// To is given the whole task, for Import. If it is nil, one file is added to
	// .claimpin/, to be committed, with the records that are not there yet.
	To io.Writer
	// Logs also sends logs and test reports.
	Logs bool
}

// Export writes the task's records, with the runs of other tasks that it rests on.
func (t *Task) Export(ctx context.Context, options ExportOptions) (*report.Sent, error) {
	if options.To != nil {
		return public(exchange.ExportStream(ctx, t.task.Now(ctx), options.To, options.Logs))
	}
	return public(exchange.Export(ctx, t.task.Now(ctx), options.Logs))
}

// Import checks an export, and keeps its records under the task in which they
// were written. If it is not intact, nothing is kept. No command in it is run.
func (t *Task) Import(from io.Reader) (*report.Received, error) {
	return public(exchange.Import(t.task.Project, []string{exchange.Stdin}, from))
}
