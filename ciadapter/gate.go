// Package ciadapter is the merge gate. It judges a change by the policy at its
// base commit, so that the change cannot weaken what judges it, and reports to
// GitHub Actions and GitLab CI.
package ciadapter

import (
	"context"
	"io"

	"github.com/claimpin/claimpin/internal/app/gate"
	"github.com/claimpin/claimpin/report"
)

// Options says which change to judge, and how. The zero value judges the
// current directory against the base that the CI environment names, and runs
// no check.
type Options struct {
	// Dir is a directory of the checkout; empty means the current one.
	Dir string
	// Task overrides the current task, whose new claims are judged along with
	// those in the change's exports.
	Task string
	// Base is the commit whose claimpin.toml is the policy.
	Base string
	// Run runs the policy's checks that are not verified. They execute the
	// change's code with the caller's rights.
	Run bool
	// Log takes the output of those checks; nil discards it.
	Log io.Writer
	// Artifacts are files or directories about to be shipped, relative to Dir.
	// Each must be the output of a verified run of a check in the policy.
	Artifacts []string
	// AcceptPolicy takes the change's own policy, and lets it edit protected
	// files and remove requirements. The report lists all that this let through.
	AcceptPolicy bool
	// Offline asks no forge; remote pins are then unknown.
	Offline bool
	// Reviewed is a reviewer's word for this one commit. It passes the items that
	// wait for that, such as a crosscheck that found a loosened test. They stay listed.
	Reviewed bool
}

// Gate judges the checkout as it is. The change passes if the report's OK is
// set; a report without items means that the policy asks nothing of any change.
// An error means that the gate could not judge.
//
// Gate fetches nothing. It writes only to claimpin's store.
func Gate(ctx context.Context, options Options) (*report.Report, error) {
	result, err := gate.Judge(ctx, gate.Options(options))
	if err != nil {
		return nil, err
	}
	return result.Report, nil
}
