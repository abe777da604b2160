package notes

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/claimpin/claimpin/internal/app/notes/markdown"
	"github.com/claimpin/claimpin/report"
)

// judgeForeign adds what is particular to a folder that another program keeps:
// its notes go by the files that they name, and no command of ours repairs them.
// It returns how many of those files exist.
func (b *Book) judgeForeign(p *present, j *Judged) (existing int) {
	item, seen := &j.Item, j.Sources()
	for _, word := range markdown.Paths(j.Summary + "\n" + j.Body) {
		if b.liesBeside(j.Note, word) {
			continue
		}
		file, presence := p.mentions.look(word)
		if presence == neverThere || slices.Contains(seen, file) {
			continue
		}
		seen = append(seen, file)
		if presence == exists {
			existing++
			continue
		}
		reason := report.Reason{Verdict: report.Missing, Kind: report.KindFile, Subject: file, Detail: "is named here, but does not exist"}
		if to := p.moves.find(file, func(string) bool { return true }); to != "" {
			reason.Detail = "is named here, but moved to " + to
		}
		item.Reasons = append(item.Reasons, reason)
	}
	if existing > 0 && !j.hasPins() {
		item.Warnings = append(item.Warnings, report.Warning{
			Kind: report.WarnNotCompared, Detail: "it has no pin, so only the existence of the files that it names was checked",
		})
	}
	for at := range item.Reasons {
		item.Reasons[at].Advice, item.Reasons[at].Fix = "correct or delete "+b.path(j.FileName), nil
	}
	return existing
}

// liesBeside reports whether a word of the note names another file of its folder.
func (b *Book) liesBeside(n *Note, word string) bool {
	file := filepath.FromSlash(path.Join(path.Dir(n.FileName), word))
	if !filepath.IsLocal(file) || path.Ext(word) == "" {
		return false
	}
	_, err := os.Lstat(filepath.Join(b.dir, file))
	return err == nil
}
