package recorder

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/model/record"
)

// maxOlderFiles bounds the files that a run lists for their old time.
const maxOlderFiles = 20

// olderFiles returns the inputs whose bytes changed since this machine last ran
// the check, while their time stayed older than that run. A build that goes by
// times has not seen the change. Another run does not help, so a file stays
// listed until its time changes.
func (r *Recorder) olderFiles(check string, now *gitstate.Manifest, key evidence.KeyID) []evidence.OlderFile {
	var last *evidence.Run
	for _, earlier := range r.Task.RecordsOf(record.KindRun, check) {
		if earlier.SignedBy(key) {
			last = earlier.Run
		}
	}
	if last == nil {
		return nil
	}
	var older []evidence.OlderFile
	for _, file := range last.OlderFiles {
		if r.modified(file.Path).Equal(file.Modified) {
			older = append(older, file)
		}
	}
	for _, change := range now.Diff(last.Inputs.Before, r.Project.Store.Blob) {
		if change.Op != gitstate.Edited || len(older) == maxOlderFiles {
			continue
		}
		file := evidence.OlderFile{Path: change.Path, Modified: r.modified(change.Path)}
		isListed := slices.ContainsFunc(older, func(listed evidence.OlderFile) bool { return listed.Path == file.Path })
		if !isListed && isOlder(file.Modified, last.StartedAt) {
			older = append(older, file)
		}
	}
	return older
}

// modified returns the time of a regular file in the work tree, or zero.
func (r *Recorder) modified(path string) time.Time {
	info, err := os.Lstat(filepath.Join(r.Project.Tree.Root, filepath.FromSlash(path)))
	if err != nil || !info.Mode().IsRegular() || info.ModTime().Year() < 1 || info.ModTime().Year() > 9999 {
		return time.Time{}
	}
	return info.ModTime().UTC()
}

func isOlder(modified, run time.Time) bool {
	if modified.Nanosecond() == 0 { // some file systems round down to one or two seconds
		run = run.Add(-2 * time.Second)
	}
	return !modified.IsZero() && modified.Before(run)
}
