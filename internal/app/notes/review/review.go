// Package review prepares the offline pass over notes: a marked copy of them,
// and a prompt that sets each doubtful one beside the evidence about it. It
// calls no model and changes none of its input.
package review

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/app/notes"
	"github.com/claimpin/claimpin/internal/base/atomicfile"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/redact"
)

// maxTranscripts is the most that one review reads.
const maxTranscripts = 100

// Result sums a review up.
type Result struct {
	// Prompt is the path of the review prompt.
	Prompt      string `json:"prompt"`
	Notes       int    `json:"notes"`
	Transcripts int    `json:"transcripts"`
	// Doubtful names the notes that the prompt asks about.
	Doubtful []string `json:"doubtful"`
	// Duplicates are groups of notes that say the same.
	Duplicates [][]string `json:"duplicates"`
	// Skipped says which notes and transcript lines could not be read, and why.
	Skipped []string `json:"skipped"`
}

// doubt is one note that the prompt asks about.
type doubt struct {
	notes.Judged
	duplicates []string
	similar    []*notes.Note
	passages   []passage
}

// suspect reports whether there is cause to ask even if no transcript has a word on the note.
func (d *doubt) suspect() bool { return d.Doubtful() || len(d.duplicates)+len(d.similar) > 0 }

// Write reviews the book, with the transcripts, into the new folder out. The
// folder appears whole or not at all, and is private to the user.
func Write(ctx context.Context, book *notes.Book, transcripts []string, out string) (Result, error) {
	if len(transcripts) > maxTranscripts {
		return Result{}, hint.Wrap(fmt.Errorf("%d transcripts are past the limit of %d", len(transcripts), maxTranscripts), "name the newest ones")
	}
	out = filepath.Clean(out)
	if err := checkDestination(out, book.Folder()); err != nil {
		return Result{}, err
	}
	all, pairs := book.JudgeAll(ctx), book.Pairs()
	result := Result{Notes: len(all), Transcripts: len(transcripts), Doubtful: []string{}, Duplicates: groups(pairs), Skipped: []string{}}
	for _, item := range book.BrokenItems() {
		result.Skipped = append(result.Skipped, item.Reasons[0].String())
	}

	duplicates, similar := relatedNotes(result.Duplicates, pairs)
	files, err := book.MarkedCopy(all, duplicates)
	if err != nil {
		return Result{}, err
	}
	var doubts []*doubt
	for _, j := range all {
		d := &doubt{Judged: j, duplicates: duplicates[j.Name], similar: similar[j.Name]}
		if !j.Retired() && (d.suspect() || j.State == notes.Unchecked || j.Kind == notes.Guess) {
			doubts = append(doubts, d)
		}
	}

	redactor := redact.New(os.Environ())
	finder := newFinder(doubts, redactor)
	for _, name := range transcripts {
		skipped, err := finder.read(name)
		if err != nil {
			return Result{}, err
		}
		result.Skipped = append(result.Skipped, skipped...)
	}
	doubts = slices.DeleteFunc(doubts, func(d *doubt) bool { return !d.suspect() && len(d.passages) == 0 })
	hasReasons := func(d *doubt) bool { return len(d.Item.Reasons) > 0 }
	withReasons := list.Filter(doubts, hasReasons)
	doubts = slices.Concat(withReasons, slices.DeleteFunc(doubts, hasReasons))
	for _, d := range doubts {
		result.Doubtful = append(result.Doubtful, d.Name)
	}

	promptFile := freeName("REVIEW.md", files)
	result.Prompt = filepath.Join(out, promptFile)
	files = append(files, notes.Page{File: promptFile, Content: prompt(&differ{ctx: ctx, book: book, redactor: redactor}, doubts, result)})
	return result, publish(out, files)
}

// freeName returns file, or a name like it that none of taken has in any letter case.
func freeName(file string, taken []notes.Page) string {
	for slices.ContainsFunc(taken, func(p notes.Page) bool { return strings.EqualFold(p.File, file) }) {
		file = "_" + file
	}
	return file
}

// groups joins pairs of duplicates that share a note.
func groups(pairs []notes.Pair) [][]string {
	all, at := [][]string{}, map[string]int{}
	for _, pair := range pairs {
		if !pair.Duplicate {
			continue
		}
		a, aKnown := at[pair.A.Name]
		if !aKnown {
			a = len(all)
			at[pair.A.Name], all = a, append(all, []string{pair.A.Name})
		}
		joining := []string{pair.B.Name}
		if b, known := at[pair.B.Name]; known && b == a {
			continue
		} else if known {
			joining, all[b] = all[b], nil
		}
		for _, name := range joining {
			at[name], all[a] = a, append(all[a], name)
		}
	}
	for _, group := range all {
		slices.Sort(group)
	}
	return slices.DeleteFunc(all, func(group []string) bool { return len(group) == 0 })
}

// maxRelated bounds the other notes that are named beside one.
const maxRelated = 10

func relatedNotes(groups [][]string, pairs []notes.Pair) (duplicates map[string][]string, similar map[string][]*notes.Note) {
	duplicates, similar = map[string][]string{}, map[string][]*notes.Note{}
	for _, group := range groups {
		for _, name := range group {
			duplicates[name] = list.Filter(list.First(group, maxRelated), func(other string) bool { return other != name })
		}
	}
	for _, pair := range pairs {
		for _, side := range [][2]*notes.Note{{pair.A, pair.B}, {pair.B, pair.A}} {
			if name := side[0].Name; !pair.Duplicate && len(similar[name]) < maxRelated {
				similar[name] = append(similar[name], side[1])
			}
		}
	}
	return duplicates, similar
}

func checkDestination(out, input string) error {
	const way = "name a new folder with --out"
	if info, err := os.Lstat(out); err == nil {
		if entries, err := os.ReadDir(out); !info.IsDir() || err != nil || len(entries) > 0 {
			return hint.Wrap(fmt.Errorf("%s exists, and is not an empty folder", out), way)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return hint.Wrap(err, way)
	}
	folder, err := os.Stat(input)
	if err != nil {
		return nil //nolint:nilerr // without notes there is nothing to write into
	}
	dir, err := filepath.Abs(out)
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, folder) {
			return hint.Wrap(fmt.Errorf("%s is inside the notes that are under review", out), way)
		}
	}
	return err
}

func publish(out string, files []notes.Page) error {
	if err := os.MkdirAll(filepath.Dir(out), 0o755); err != nil {
		return err
	}
	temp, err := os.MkdirTemp(filepath.Dir(out), atomicfile.TempPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	for _, file := range files {
		path := filepath.Join(temp, filepath.FromSlash(file.File))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, file.Content, 0o644); err != nil {
			return err
		}
	}
	_ = os.Remove(out) // only if it is an empty folder
	return os.Rename(temp, out)
}
