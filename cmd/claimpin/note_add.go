package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/textfile"
	"github.com/claimpin/claimpin/internal/state/workspace"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

// noteFlags is a note as it is typed.
type noteFlags struct {
	notes.Draft
	kind, expires               string
	files, requirements, quotes []string
}

func newNoteAddCommand(a *app) *cobra.Command {
	var typed noteFlags
	cmd := &cobra.Command{
		Use:   "add NAME --summary TEXT",
		Short: "Write down a lesson, pinned to its sources",
		Long: `Write one lesson to ` + notes.Dir + `/NAME.md, with its sources pinned as they are
now. [[NAME]] in the text pins another note. Secrets are redacted.

A name that is taken is refused, and so is a summary that another note already
has. Change that note with --update, or keep it as history with --supersedes.`,
		Example: `  claimpin note add retry-limit --summary "The retry limit lives in retry.conf" --file src/retry.conf
  claimpin note add two-retries --summary "Requests are retried twice" --quote 'src/retry.conf=limit=2' --expires 90d
  claimpin note add one-retry --summary "Requests are retried once" --requirement SPEC.md#retries --supersedes two-retries`,
		Args:              arguments(1, 1, "the note's name"),
		ValidArgsFunction: a.completeNotes,
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := a.workspace()
			if err != nil {
				return err
			}
			typed.Name = args[0]
			draft, err := typed.draft(w, a.stdin)
			if err != nil {
				return err
			}
			book, err := notes.Open(w.Tree)
			if err != nil {
				return err
			}
			added, err := book.Add(cmd.Context(), draft)
			if err != nil {
				return err
			}
			return emit(a, struct {
				Note     notes.View       `json:"note"`
				Warnings []report.Warning `json:"warnings"`
			}{added.Whole(), added.Warnings}, func(p *render.Printer) {
				if printNote(p, added.Judged); added.State == notes.Unchecked {
					p.Detail("nothing will show when it goes stale; pin a source with --update and --file, --requirement or --quote")
				}
				for _, warning := range added.Warnings {
					p.Labelled("warning", string(warning.Kind)+": "+warning.Detail)
				}
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&typed.Summary, "summary", "", "the lesson, as one line of `TEXT`")
	flags.StringVar(&typed.Body, "body", "", "the detail, as Markdown `TEXT`; - reads standard input")
	flags.StringVar(&typed.kind, "kind", "", "`KIND`: observation, interpretation, guess or correction (default: observation, or correction with --supersedes)")
	flags.StringArrayVar(&typed.files, "file", nil, "pin the file or directory at `PATH`")
	flags.StringArrayVar(&typed.requirements, "requirement", nil, "pin the text of the requirement `REF`")
	flags.StringArrayVar(&typed.quotes, "quote", nil, "pin words that a file must keep, as `PATH=TEXT`")
	flags.StringVar(&typed.expires, "expires", "", "`WHEN` the note must be read again: a lifetime such as 90d, or a date")
	flags.StringVar(&typed.Author, "author", "", "`NAME` of who says so (default: git's user, and the coding agent if there is one)")
	flags.StringArrayVar(&typed.Supersedes, "supersedes", nil, "replace the note `NAME`, which is kept and marked")
	flags.StringArrayVar(&typed.Contradicts, "contradicts", nil, "mark this note and `NAME` as contested, until one is superseded")
	flags.BoolVar(&typed.Update, "update", false, "change the existing note; what is not given stays, and so do its pins")
	flags.BoolVar(&typed.Distinct, "distinct", false, "add the note although another reads alike")
	_ = cmd.RegisterFlagCompletionFunc("kind", completeNoteKinds())
	_ = cmd.RegisterFlagCompletionFunc("supersedes", a.completeNotes)
	_ = cmd.RegisterFlagCompletionFunc("contradicts", a.completeNotes)
	return a.withJSON(cmd)
}

func (f noteFlags) draft(w *workspace.Workspace, stdin io.Reader) (d notes.Draft, err error) {
	d = f.Draft
	d.Agent = workspace.DetectAgent()
	if f.kind != "" {
		if d.Kind, err = notes.ParseKind(f.kind); err != nil {
			return d, err
		}
	}
	if f.expires != "" {
		if d.Expires, err = notes.ParseExpiry(f.expires, time.Now()); err != nil {
			return d, err
		}
	}
	if d.Body == "-" {
		if d.Body, err = readNoteBody(stdin); err != nil {
			return d, fmt.Errorf("read the body: %w", err)
		}
	}
	if d.Files, err = workspace.Each(f.files, w.Path); err != nil {
		return d, err
	}
	if d.Requirements, err = workspace.Each(f.requirements, w.Ref); err != nil {
		return d, err
	}
	d.Quotes, err = workspace.Each(f.quotes, func(typed string) (notes.Quote, error) {
		source, text, _ := strings.Cut(typed, "=")
		if source == "" || strings.TrimSpace(text) == "" {
			return notes.Quote{}, hint.Wrap(fmt.Errorf("--quote %q lacks the file or the words", typed), "write it as PATH=TEXT")
		}
		source, err := w.Path(source)
		return notes.Quote{Source: source, Text: text}, err
	})
	return d, err
}

func readNoteBody(stdin io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(stdin, notes.MaxNoteBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > notes.MaxNoteBytes:
		return "", hint.Wrap(fmt.Errorf("it is past the limit of %d KiB", notes.MaxNoteBytes>>10), "keep to one lesson, and pin long sources with --file")
	default:
		return textfile.Decode(data)
	}
}
