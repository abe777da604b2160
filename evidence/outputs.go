package evidence

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claimpin/claimpin/internal/base/clip"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/run/testresult"
)

// maxReportCopies bounds the memory that the copies of one run's reports take.
// Reports past it are still counted.
const maxReportCopies = 32 << 20

// reportFiles finds the files that the definition's report pattern names now.
// A directory stands for the files directly in it.
func (c *capture) reportFiles() map[string]fsdir.Key {
	pattern, tree := c.Definition.Report, os.DirFS(c.tree.Root)
	if pattern == "" {
		return nil
	}
	paths := []string{pattern}
	if info, err := fs.Stat(tree, pattern); err != nil {
		paths, _ = doublestar.Glob(tree, pattern, doublestar.WithNoFollow())
	} else if info.IsDir() {
		paths, _ = doublestar.Glob(tree, pattern+"/*.{xml,trx,tap,json,jsonl}")
	}
	files := map[string]fsdir.Key{}
	for _, path := range paths {
		if info, err := fsdir.Stat(filepath.Join(c.tree.Root, filepath.FromSlash(path))); err == nil && (info.Kind == fsdir.File || info.Kind == fsdir.Executable) {
			files[path] = info.Key
		}
	}
	return files
}

// countTests takes the counts from the reports that this run wrote or, for a
// check without a report, from the output.
func (c *capture) countTests(old map[string]fsdir.Key, console *testresult.Console) {
	var result testresult.Result
	printed, known := console.Result()
	if c.Definition.Report == "" {
		result = printed
	} else {
		result, known = c.readReports(old)
		// A report may cover only a part of what the command ran.
		if !result.Fails() && printed.Fails() {
			known = true
			result.Problems = slices.Concat([]string{"the runner's output shows a failure that no report has"}, printed.Failing, printed.Problems)
		}
	}
	if !known {
		return
	}
	c.Run.Tests = &Tests{
		Format: result.Format, Counted: result.Counted, Passed: result.Passed, Failed: result.Failed, Skipped: result.Skipped,
		Failing: c.names(first(result.Failing)), Problems: c.names(first(result.Problems)),
	}
	c.findLostTests(result)
}

func (c *capture) readReports(old map[string]fsdir.Key) (total testresult.Result, found bool) {
	files, copied := c.reportFiles(), 0
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if before, existed := old[path]; existed && before == files[path] {
			continue
		}
		report := Report{Path: path}
		result, text, err := c.readReport(path)
		if err != nil {
			report.Error = c.redactor.String(err.Error())
			result.Counted = false
		}
		if copied += len(text); copied <= maxReportCopies {
			report.Blob = c.keep(text)
		}
		c.Run.Reports = append(c.Run.Reports, report)
		if found {
			total.Add(result)
		} else {
			total, found = result, true
		}
	}
	return total, found
}

func (c *capture) readReport(path string) (testresult.Result, []byte, error) {
	file, err := os.DirFS(c.tree.Root).Open(path)
	if err != nil {
		return testresult.Result{}, nil, err
	}
	defer file.Close()
	text := clip.New()
	redacted := c.redactor.Writer(text)
	result, parseErr := testresult.ParseReport(io.TeeReader(file, redacted))
	if info, err := file.Stat(); parseErr != nil && err == nil && info.Size() > maxReportCopies {
		return result, nil, parseErr // reading on would only delay the refusal
	}
	_, copyErr := io.Copy(redacted, file)
	err = errors.Join(parseErr, copyErr, redacted.Close())
	return result, text.Bytes(), err
}

// findLostTests compares with all earlier runs, not just the last, so that
// running twice does not hide a test that was skipped.
func (c *capture) findLostTests(now testresult.Result) {
	tests := c.Run.Tests
	ran := set(c.names(slices.Concat(now.Passing, now.Failing)))
	var seen []string
	if c.Earlier != nil && (c.Earlier.Format == now.Format || len(ran) == 0) {
		seen = strings.FieldsFunc(string(c.EarlierSeen), func(r rune) bool { return r == '\n' })
		tests.MostRan = c.Earlier.MostRan
	}
	skipped := set(c.names(now.Skipping))
	allNamed := now.Counted && len(now.Passing)+len(now.Failing) >= tests.Ran()
	for _, name := range seen {
		_, didRun := slices.BinarySearch(ran, name)
		_, wasSkipped := slices.BinarySearch(skipped, name)
		if !didRun && (allNamed || wasSkipped) && len(tests.Lost) < maxNamed {
			tests.Lost = append(tests.Lost, name)
		}
	}
	tests.MostRan = max(tests.MostRan, tests.Ran())
	tests.Seen = c.keep([]byte(strings.Join(set(append(seen, ran...)), "\n")))
}

// names redacts test names and puts each on one line.
func (c *capture) names(list []string) []string {
	var clean []string
	for _, name := range list {
		clean = append(clean, strings.ReplaceAll(c.redactor.String(name), "\n", " "))
	}
	return clean
}

func (c *capture) pinArtifacts() {
	for _, pattern := range set(c.Definition.Artifacts) {
		paths := []string{pattern}
		tree := os.DirFS(c.tree.Root)
		if _, err := fs.Lstat(tree, pattern); err != nil {
			if matches, _ := doublestar.Glob(tree, pattern, doublestar.WithNoFollow()); len(matches) > 0 {
				paths = matches
			}
		}
		for _, path := range paths {
			sum, err := c.After.DigestPath(path)
			artifact := Artifact{Path: path, Digest: sum}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				artifact = Artifact{Path: path, Error: err.Error()}
			}
			c.Run.Artifacts = append(c.Run.Artifacts, artifact)
		}
	}
}
