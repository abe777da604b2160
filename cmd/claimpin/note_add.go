package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/internal/base/textfile"
	"github.com/claimpin/claimpin/report"
)

func newNoteAddCommand(a *app) *cobra.Command {
	var draft notes.Draft
	var quotes []string
	cmd := &cobra.Command{
		Use:   "add NAME --summary TEXT",
		Short: "Write down a lesson, pinned to its sources",
		Long: `Write one lesson to ` + notes.Dir + `/NAME.md, with its sources pinned as they are
now. [[NAME]] in the text pins another note. Secrets are redacted.

Prefer --quote: it marks the note only when those words go. --file marks it at
any edit, so the answer then suggests lines to quote instead.

A name that is taken is refused, and so is a summary that another note already
has. Change that note with --update, or keep it as history with --supersedes.`,
		Example: `  claimpin note add two-retries --summary "Requests are retried twice" --quote 'src/retry.conf=limit=2'
  claimpin note add flat-config --summary "The loader reads no nested keys" --file src/loader.go --expires 90d
  claimpin note add one-retry --summary "Requests are retried once" --requirement SPEC.md#retries --supersedes two-retries`,
		Args:              arguments(1, 1, "the note's name"),
		ValidArgsFunction: a.completeNotes,
		RunE: func(cmd *cobra.Command, args []string) error {
			proj, err := a.project()
			if err != nil {
				return err
			}
			draft.Name, draft.Agent = args[0], proj.Writer()
			draft.Quotes, err = parseQuotes(quotes)
			if err != nil {
				return err
			}
			if draft.Body == "-" {
				draft.Body, err = readNoteBody(a.stdin)
				if err != nil {
					return hint.Wrap(fmt.Errorf("read the body: %w", err), "keep to one lesson, in text")
				}
			}
			book, err := notes.Open(proj.Tree)
			if err != nil {
				return err
			}
			added, err := book.Add(cmd.Context(), draft, proj)
			if err != nil {
				return err
			}
			return emit(a, struct {
				Note       notes.View        `json:"note"`
				Warnings   []report.Warning  `json:"warnings"`
				Suggestion *notes.Suggestion `json:"suggestion,omitempty"`
			}{added.Whole(), added.Warnings, added.Suggestion}, added.Print)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&draft.Summary, "summary", "", "the lesson, as one line of `TEXT`")
	flags.StringVar(&draft.Body, "body", "", "the detail, as Markdown `TEXT`; - reads standard input")
	flags.StringVar((*string)(&draft.Kind), "kind", "", "`KIND`: observation, interpretation, guess or correction (default: observation, or correction with --supersedes)")
	flags.StringArrayVar(&draft.Files, "file", nil, "pin the whole file or directory at `PATH`")
	flags.StringArrayVar(&draft.Requirements, "requirement", nil, "pin the text of the requirement `REF`")
	flags.StringArrayVar(&quotes, "quote", nil, "pin words that a file must keep, as `PATH=TEXT`")
	flags.StringVar(&draft.Expires, "expires", "", "`WHEN` the note must be read again: a lifetime such as 90d, or a date")
	flags.StringVar(&draft.Author, "author", "", "`NAME` of who says so (default: git's user, and the coding agent if there is one)")
	flags.StringArrayVar(&draft.Supersedes, "supersedes", nil, "replace the note `NAME`, which is kept and marked")
	flags.StringArrayVar(&draft.Contradicts, "contradicts", nil, "mark this note and `NAME` as contested, until one is superseded")
	flags.BoolVar(&draft.Update, "update", false, "change the existing note; what is not given stays, and so do its pins")
	flags.StringArrayVar(&draft.Unpin, "unpin", nil, "with --update: let go of the file pinned at `PATH`, unless it has changed")
	flags.BoolVar(&draft.Distinct, "distinct", false, "add the note although another reads alike")
	_ = cmd.RegisterFlagCompletionFunc("kind", completeNoteKinds())
	_ = cmd.RegisterFlagCompletionFunc("supersedes", a.completeNotes)
	_ = cmd.RegisterFlagCompletionFunc("contradicts", a.completeNotes)
	return a.withJSON(cmd)
}

func parseQuotes(typed []string) (quotes []notes.Quote, err error) {
	for _, value := range typed {
		source, text, _ := strings.Cut(value, "=")
		if source == "" || strings.TrimSpace(text) == "" {
			return nil, hint.Wrap(fmt.Errorf("--quote %q lacks the file or the words", value), "write it as PATH=TEXT")
		}
		quotes = append(quotes, notes.Quote{Source: source, Text: text})
	}
	return quotes, nil
}

func readNoteBody(stdin io.Reader) (string, error) {
	data, err := limit.ReadAll(stdin, notes.MaxNoteBytes)
	if err != nil {
		return "", err
	}
	return textfile.Decode(data)
}
