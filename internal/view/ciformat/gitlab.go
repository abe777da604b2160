package ciformat

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/report"
)

// maxReportBytes bounds the text of a JUnit or Code Quality report. Escaping
// can make text six times as long, and GitLab reads at most 30 MB.
const maxReportBytes = 4 << 20

// perFindingBytes is more than the markup around one finding.
const perFindingBytes = 300

// fitting returns the findings that fit a report, and how many do not.
func fitting(r *report.Report) (shown []finding, left int) {
	all, size := findings(r), 0
	for i, f := range all {
		file, _ := f.place()
		size += perFindingBytes + len(file) + 2*len(f.id) + len(strings.Join(f.body(), "; "))
		if size > maxReportBytes {
			return all[:i], len(all) - i
		}
	}
	return all, 0
}

func omission(left int) string {
	return fmt.Sprintf("%d more left out for size; claimpin gate --json lists all", left)
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string     `xml:"classname,attr"`
	Name    string     `xml:"name,attr"`
	File    string     `xml:"file,attr,omitempty"`
	Failure *junitText `xml:"failure"`
	Skipped *junitText `xml:"skipped"`
	Out     string     `xml:"system-out,omitempty"`
}

type junitText struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit renders one test case for each item. An item that blocks is a failure;
// one that is unproven and does not block is skipped.
func JUnit(r *report.Report) []byte {
	suite := junitSuite{Name: "claimpin gate"}
	shown, left := fitting(r)
	names := counter{}
	for _, f := range shown {
		c := junitCase{Class: string(f.item.Type), Name: names.distinct(f.id)}
		text := &junitText{Message: f.headline(), Text: strings.Join(append([]string{string(f.item.Verdict)}, f.body()...), "\n")}
		switch {
		case f.item.Blocks():
			c.Failure = text
			c.File, _ = f.place()
			suite.Failures++
		case !f.item.Verdict.Passes():
			c.Skipped = text
			suite.Skipped++
		default:
			c.Out = text.Text
		}
		suite.Cases = append(suite.Cases, c)
	}
	if len(r.Items) == 0 {
		suite.Cases = append(suite.Cases, junitCase{Class: "gate", Name: "policy", Failure: &junitText{Message: Conclusion(r), Text: Conclusion(r)}})
		suite.Failures++
	}
	if left > 0 {
		suite.Cases = append(suite.Cases, junitCase{Class: "gate", Name: "the rest", Skipped: &junitText{Message: omission(left), Text: omission(left)}})
		suite.Skipped++
	}
	suite.Tests = len(suite.Cases)
	body, _ := xml.MarshalIndent(struct { // strings and numbers always encode
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	// As in InertJSON: this may be printed into a GitHub log.
	return fmt.Appendf(nil, "%s%s\n", xml.Header, bytes.ReplaceAll(body, []byte("##["), []byte("##&#91;")))
}

// counter numbers repeated names, of which GitLab would keep only the first.
type counter map[string]int

func (c counter) distinct(name string) string {
	c[name]++
	if c[name] > 1 {
		return c.distinct(fmt.Sprintf("%s (%d)", name, c[name]))
	}
	return name
}

type qualityIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

// CodeQuality renders a finding for each item that a reviewer should look at,
// and for each of the report's warnings. An item's fingerprint depends on its
// type and ID alone, so GitLab follows it from one pipeline to the next.
func CodeQuality(r *report.Report) []byte {
	issues, names := []qualityIssue{}, counter{}
	add := func(f *finding, identity, check, severity, description string) {
		issue := qualityIssue{Description: description, CheckName: "claimpin-" + check, Severity: severity}
		issue.Fingerprint = digest.Hex([]byte(names.distinct(identity)))
		issue.Location.Path, issue.Location.Lines.Begin = f.place()
		issues = append(issues, issue)
	}
	shown, left := fitting(r)
	for _, f := range shown {
		severity := "info"
		switch {
		case !f.noteworthy():
			continue
		case f.item.Blocks() && f.item.Verdict.Compare(report.Failed) <= 0:
			severity = "critical"
		case f.item.Blocks():
			severity = "major"
		}
		add(&f, string(f.item.Type)+" "+f.item.ID, string(f.item.Verdict), severity, f.headline()+": "+strings.Join(f.body(), "; "))
	}
	notes := lines(r.Warnings, report.Warning.String)
	if left > 0 {
		notes = append(notes, omission(left))
	}
	for _, note := range notes {
		add(&finding{item: &report.Item{}}, note, "warning", "info", note)
	}
	body, _ := json.MarshalIndent(issues, "", "  ") // strings and numbers always encode
	return append(InertJSON(body), '\n')
}
