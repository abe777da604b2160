package record

import (
	"errors"

	"github.com/claimpin/claimpin/report"
)

// Damage stands for a record, or a file of records, that cannot be used.
type Damage struct {
	// ID is the record's, or the digest in the name of a bundle.
	ID ID
	// Path is empty for a record that is named but absent.
	Path    string
	Bundle  bool
	Verdict report.Verdict
	Kind    report.Kind
	// Detail continues the word "record".
	Detail string
}

// Unreadable describes a file that could not be read.
func Unreadable(id ID, path string, err error) Damage {
	return Damage{ID: id, Path: path, Verdict: report.Unknown, Kind: report.KindRecord, Detail: "could not be read: " + err.Error()}
}

// Rejected describes a file that was read and is not an intact record.
func Rejected(id ID, path string, err error) Damage {
	if errors.Is(err, ErrNewer) {
		return Unreadable(id, path, err)
	}
	return Damage{ID: id, Path: path, Verdict: report.Untrusted, Kind: report.KindSignature, Detail: "was altered or cut: " + err.Error()}
}

// Absent describes a record that another one names.
func Absent(id ID) Damage {
	return Damage{ID: id, Verdict: report.Missing, Kind: report.KindRecord, Detail: "is named by a later record, but is gone"}
}
