package checkrun

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claimpin/claimpin/internal/base/clip"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/redact"
	"github.com/claimpin/claimpin/internal/run/testresult"
)

// maxReportCopies bounds the memory that the copies of one run's reports take.
// Reports past it are still counted.
const maxReportCopies = 16 << 20

// Report is a test report as the run left it.
type Report struct {
	Path string
	// Copy is the redacted text. It is empty if the reports are too large to keep.
	Copy []byte
	// Error says why the report could not be read to its end.
	Error string
}

// reportWatch tells the reports that a run writes from those that were there.
type reportWatch struct {
	root, pattern string
	redactor      *redact.Redactor
	before        map[string]fsdir.Key
}

func watchReports(root, pattern string, redactor *redact.Redactor) *reportWatch {
	w := &reportWatch{root: root, pattern: pattern, redactor: redactor}
	if pattern != "" {
		w.before = w.files()
	}
	return w
}

// files finds the files that the pattern names now. A directory stands for the
// files directly in it.
func (w *reportWatch) files() map[string]fsdir.Key {
	tree, paths := os.DirFS(w.root), []string{w.pattern}
	if info, err := fs.Stat(tree, w.pattern); err != nil {
		paths, _ = doublestar.Glob(tree, w.pattern, doublestar.WithNoFollow())
	} else if info.IsDir() {
		paths, _ = doublestar.Glob(tree, w.pattern+"/*.{xml,trx,tap,json,jsonl}")
	}
	files := map[string]fsdir.Key{}
	for _, path := range paths {
		info, err := fsdir.Stat(filepath.Join(w.root, filepath.FromSlash(path)))
		if err == nil && (info.Kind == fsdir.File || info.Kind == fsdir.Executable) {
			files[path] = info.Key
		}
	}
	return files
}

// readAll reads the reports that were written since the watch began, and sums
// them. With replayed set, those that were there are this run's result too.
func (w *reportWatch) readAll(replayed bool, each func(path string, tests testresult.Result)) (reports []Report, total testresult.Result) {
	files, copied, counted := w.files(), 0, true
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if before, existed := w.before[path]; existed && before == files[path] && !replayed {
			continue
		}
		report := Report{Path: path}
		result, text, err := w.read(path)
		if err != nil {
			report.Error, counted = w.redactor.String(err.Error()), false
		}
		copied += len(text)
		if copied <= maxReportCopies {
			report.Copy = text
		}
		each(path, result)
		reports = append(reports, report)
		total.Add(result)
	}
	total.Counted = total.Counted && counted
	return reports, total
}

func (w *reportWatch) read(path string) (testresult.Result, []byte, error) {
	file, err := os.DirFS(w.root).Open(path)
	if err != nil {
		return testresult.Result{}, nil, err
	}
	defer file.Close()
	text := clip.New()
	redacted := w.redactor.Writer(text)
	result, parseErr := testresult.ParseReport(io.TeeReader(file, redacted))
	if info, err := file.Stat(); parseErr != nil && err == nil && info.Size() > maxReportCopies {
		return result, nil, parseErr // reading on would only delay the refusal
	}
	_, copyErr := io.Copy(redacted, file)
	err = errors.Join(parseErr, copyErr, redacted.Close())
	return result, text.Bytes(), err
}
