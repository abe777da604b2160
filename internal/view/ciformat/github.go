package ciformat

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/report"
)

// GitHub's limits.
const (
	// maxAnnotations is how many annotations of each level a step can show.
	maxAnnotations = 10
	// maxMessageBytes is where GitHub cuts an annotation's message.
	maxMessageBytes = 4096
	// MaxSummaryBytes is the size past which a step summary is dropped whole.
	MaxSummaryBytes = 1 << 20
	// maxOutputIDs bounds the blocking-ids output.
	maxOutputIDs = 500
)

type annotation struct {
	title, message, file string
	line                 int
}

// Annotations returns workflow commands: an error for each item that blocks,
// and a warning for all else that a reviewer should see.
func Annotations(r *report.Report) []byte {
	var failures, warnings []annotation
	if len(r.Items) == 0 {
		failures = append(failures, annotation{title: "claimpin", message: Conclusion(r)})
	}
	for _, w := range r.Warnings {
		warnings = append(warnings, annotation{title: "claimpin", message: oneLine(w.String(), maxLineBytes)})
	}
	for _, f := range findings(r) {
		a := annotation{title: f.headline(), message: strings.Join(f.body(), "\n")}
		a.file, a.line = f.place()
		if f.item.Blocks() {
			failures = append(failures, a)
		} else if f.noteworthy() {
			warnings = append(warnings, a)
		}
	}
	return append(commands("error", failures), commands("warning", warnings)...)
}

// Failure returns the annotation for a gate that could not work.
func Failure(err error) []byte {
	message := lines(strings.Split(err.Error(), "\n"), func(s string) string { return s })
	return commands("error", []annotation{{title: "claimpin could not judge", message: strings.Join(message, "\n")}})
}

func commands(level string, all []annotation) []byte {
	if shown := maxAnnotations - 1; len(all) > maxAnnotations {
		all = append(slices.Clip(all[:shown]), annotation{title: "claimpin", message: fmt.Sprintf("%d more are in the step summary", len(all)-shown)})
	}
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var out []byte
	for _, a := range all {
		out = fmt.Appendf(out, "::%s ", level)
		if a.file != "" {
			out = fmt.Appendf(out, "file=%s,line=%d,", property.Replace(a.file), a.line)
		}
		out = fmt.Appendf(out, "title=%s::%s\n", property.Replace(a.title), message.Replace(plain.Cut(a.message, maxMessageBytes)))
	}
	return out
}

// Outputs returns the lines to append to the file that GITHUB_OUTPUT names.
func Outputs(r *report.Report) []byte {
	ids := blockingIDs(r)
	listed := make([]string, min(len(ids), maxOutputIDs))
	for i := range listed {
		listed[i] = oneLine(ids[i], maxNameBytes)
	}
	list, _ := json.Marshal(listed) // strings always encode, and on one line
	return fmt.Appendf(nil, "ok=%t\nverdict=%s\nblocking=%d\nblocking-ids=%s\n", r.OK, worst(r), len(ids), list)
}

// InertText returns lines that the runner prints without obeying any of them.
func InertText(text []byte) []byte {
	token := rand.Text()
	return fmt.Appendf(nil, "::stop-commands::%s\n%s\n::%s::\n", token, bytes.TrimSuffix(text, []byte("\n")), token)
}

// InertJSON returns the same JSON value, spelled so that the runner finds no
// command in it. The runner obeys "##[" anywhere in a line.
func InertJSON(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte("##["), []byte(`##\u005b`))
}
