package ciadapter

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/view/ciformat"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

// Format is a way to write a report. In each, what a record says stays text.
type Format string

// The formats.
const (
	Text        Format = "text"
	JSON        Format = "json"
	Markdown    Format = "markdown"    // fits a pull request comment
	JUnit       Format = "junit"       // a test case for each item
	CodeQuality Format = "codequality" // GitLab's report of findings
)

// ParseFormat returns the format with that name.
func ParseFormat(name string) (Format, error) {
	if !slices.Contains([]Format{Text, JSON, Markdown, JUnit, CodeQuality}, Format(name)) {
		return "", hint.Wrap(fmt.Errorf("there is no format %q", name), "choose text, json, markdown, junit or codequality")
	}
	return Format(name), nil
}

// Write writes the report to out. What it writes is safe to print in a GitHub
// Actions log, whose runner takes commands from the text.
func Write(out io.Writer, r *report.Report, format Format) error {
	var buffer bytes.Buffer
	var data []byte
	switch format {
	case Text:
		if !onGitHub() {
			return writeText(out, r)
		}
		_ = writeText(&buffer, r) // a buffer does not fail
		data = ciformat.InertText(buffer.Bytes())
	case JSON:
		if err := render.JSON(&buffer, r); err != nil {
			return err
		}
		data = ciformat.InertJSON(buffer.Bytes())
	case Markdown:
		data = ciformat.Markdown(r, ciformat.MaxCommentBytes)
	case JUnit:
		data = ciformat.JUnit(r)
	case CodeQuality:
		data = ciformat.CodeQuality(r)
	default:
		_, err := ParseFormat(string(format))
		return err
	}
	_, err := out.Write(data)
	return err
}

func writeText(out io.Writer, r *report.Report) error {
	p := render.New(out)
	p.Body(r)
	if len(r.Items) > 0 {
		p.Line(ciformat.Conclusion(r))
	}
	return p.Err()
}

func onGitHub() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// Publish tells GitHub Actions the result: it prints annotations to log, which
// must be the job's standard output or error, and appends to the step's summary
// and outputs. Anywhere else it does nothing.
func Publish(log io.Writer, r *report.Report) error {
	if !onGitHub() {
		return nil
	}
	_, err := log.Write(ciformat.Annotations(r))
	return errors.Join(err,
		// The limit is the whole step's, and a check may have used some of it.
		appendTo("GITHUB_STEP_SUMMARY", func(used int) []byte { return ciformat.Markdown(r, ciformat.MaxSummaryBytes-used) }),
		appendTo("GITHUB_OUTPUT", func(int) []byte { return ciformat.Outputs(r) }))
}

// PublishError is Publish for a gate that could not judge.
func PublishError(log io.Writer, failure error) error {
	if !onGitHub() {
		return nil
	}
	_, err := log.Write(ciformat.Failure(failure))
	return errors.Join(err, appendTo("GITHUB_OUTPUT", func(int) []byte { return []byte("ok=false\n") }))
}

// appendTo adds to the file that a variable names, if it names one, starting on
// a line of its own.
func appendTo(variable string, content func(used int) []byte) error {
	path := os.Getenv(variable)
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return fmt.Errorf("writing to %s: %w", variable, err)
	}
	var data []byte
	var used int
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		data, used = []byte("\n"), int(info.Size())+1
	}
	if added := content(used); len(added) > 0 {
		_, err = file.Write(append(data, added...))
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("writing to %s: %w", variable, err)
	}
	return nil
}
