package audit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/app/transcript"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/report"
)

const whereTranscriptsAre = "name .jsonl files; Claude Code keeps them under ~/.claude/projects, Codex under ~/.codex/sessions, " +
	"and Gemini CLI under ~/.gemini/tmp/PROJECT/chats"

// Files audits each transcript by itself. Relative paths start at dir.
func Files(dir string, paths []string) (*report.Report, error) {
	redactor := redact.New(os.Environ())
	var r report.Report
	for _, path := range list.Distinct(paths) {
		name := shortName(path, paths)
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		items, err := file(name, path, redactor)
		if err != nil {
			return nil, hint.Wrap(err, whereTranscriptsAre)
		}
		r.Items = append(r.Items, items...)
	}
	r.Finish()
	return &r, nil
}

func file(name, path string, redactor *redact.Redactor) ([]report.Item, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	items, err := Transcript(name, f, redactor.String)
	if errors.Is(err, transcript.ErrUnknownFormat) {
		return nil, fmt.Errorf("%s is %w", path, err)
	}
	return items, err
}

// ShowsNoEdit reports whether the transcript at path can be read, and shows
// nothing that edits a file. What a script writes is not seen.
func ShowsNoEdit(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	a := newAuditor("", strings.Clone)
	return transcript.Read(f, a.event) == nil && len(a.edited) == 0
}

// shortName is the file's name, or its path where another file has that name.
func shortName(path string, all []string) string {
	name := filepath.Base(path)
	if slices.ContainsFunc(all, func(other string) bool { return other != path && filepath.Base(other) == name }) {
		return filepath.ToSlash(path)
	}
	return name
}
