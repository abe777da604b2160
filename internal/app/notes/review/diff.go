package review

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/memo"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/base/textfile"
	"github.com/claimpin/claimpin/internal/tree/git"
	"github.com/claimpin/claimpin/report"
)

const (
	maxDiffLines     = 120
	maxDiffLineBytes = 400
	// maxVersions is how many commits of a file are searched for the pinned one.
	maxVersions = "30"
)

// difference is how one source has changed. A diff may be empty; the caption says why.
type difference struct{ caption, diff string }

// version names a source as a note pinned it.
type version struct {
	path, commit string
	digest       gitstate.Digest // empty for a source that is only quoted
}

func (v version) is(data []byte) bool { return digest.Hex(data) == string(v.digest) }

// differ finds what sources were like when they were pinned. A note keeps only
// a file's digest, so the old text comes from git.
type differ struct {
	ctx      context.Context
	book     *notes.Book
	redactor *redact.Redactor
	known    memo.Map[version, difference]
}

// of returns a difference for each source that the note's reasons name.
func (d *differ) of(j notes.Judged) []difference {
	var differences []difference
	failing := map[string]report.Kind{}
	for _, reason := range j.Item.Reasons {
		if reason.Verdict != report.Unknown {
			failing[reason.Subject] = reason.Kind
		}
	}
	for _, requirement := range j.Requirements {
		if ref := string(requirement.Ref); failing[ref] == report.KindRequirement {
			now, _ := d.book.RequirementText(d.ctx, requirement.Ref) // one that is gone has no text
			differences = append(differences, difference{"Since it was pinned:", d.unified(ref, requirement.Text+"\n", now+"\n")})
		}
	}
	for _, source := range j.Sources() {
		if failing[source] != report.KindFile {
			continue
		}
		v := version{path: source}
		if _, err := hex.DecodeString(j.Commit); err == nil {
			v.commit = j.Commit
		}
		for _, file := range j.Files {
			if file.Path == source {
				v.digest = file.Digest
			}
		}
		found, err := d.known.Get(v, d.file)
		if err != nil {
			found.caption = fmt.Sprintf("There is no diff of %s: %v.", source, err)
		}
		differences = append(differences, found)
	}
	return differences
}

func (d *differ) file(v version) (difference, error) {
	now, err := d.book.Source(v.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return difference{}, err
	}
	atCommit, inCommit := d.book.SourceAt(d.ctx, v.commit, v.path)
	old, caption := atCommit, "Since it was pinned:"
	if !inCommit || !v.is(atCommit) {
		found, exact := d.search(v)
		switch {
		case exact:
			old = found
		case inCommit:
			caption = fmt.Sprintf("Since commit %.7s, at which the note was written, perhaps with uncommitted edits:", v.commit)
		default:
			caption = fmt.Sprintf("Git does not have the pinned version of %s. This is how it starts now:", v.path)
		}
	}
	before, err := textfile.Decode(old)
	if err != nil {
		return difference{}, err
	}
	if unified := d.unified(v.path, before, now); unified != "" {
		return difference{caption, unified}, nil
	}
	return difference{}, errors.New("git has no version whose text differs from the present")
}

// search looks for the pinned bytes in the file's history.
func (d *differ) search(v version) ([]byte, bool) {
	if v.digest == "" {
		return nil, false
	}
	commits, _ := git.Output(d.ctx, d.book.Tree().Root, "rev-list", "-n", maxVersions, "HEAD", "--", ":(literal)"+v.path)
	for commit := range strings.FieldsSeq(string(commits)) {
		if data, ok := d.book.SourceAt(d.ctx, commit, v.path); ok && v.is(data) {
			return data, true
		}
	}
	return nil, false
}

// unified returns a bounded diff of the redacted texts.
func (d *differ) unified(name, old, now string) string {
	full := string(diff.Diff("then/"+name, []byte(d.redactor.String(old)), "now/"+name, []byte(d.redactor.String(now))))
	_, full, _ = strings.Cut(full, "\n") // the "diff" line repeats the next two
	var out strings.Builder
	shown := 0
	for line := range strings.Lines(full) {
		shown++
		if shown > maxDiffLines {
			fmt.Fprintf(&out, "… %d more lines\n", strings.Count(full, "\n")-maxDiffLines)
			break
		}
		if len(line) > maxDiffLineBytes {
			line = plain.Cut(line, maxDiffLineBytes) + "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}
