// Package audit holds what an agent said in a transcript against the commands
// that the same transcript shows. It calls no model: statements are found by
// their English wording, and commands by the programs that they start.
package audit

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/claimpin/claimpin/internal/app/transcript"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/report"
)

// Bounds on what is listed. A verdict does not depend on them.
const (
	maxDamagedLines = 20
	maxFileReasons  = 10
	maxTextSize     = 200
	maxTracked      = 10_000 // edited files
)

// Transcript returns one item for each statement that tests pass or that a
// build succeeds, judged at the moment when it was made, and one item for the
// lines that could not be read. IDs start with name. Text from the transcript
// passes through redact.
func Transcript(name string, r io.Reader, redact func(string) string) ([]report.Item, error) {
	a := newAuditor(name, redact)
	if err := transcript.Read(r, a.event); err != nil {
		return nil, err
	}
	if a.damaged > maxDamagedLines {
		a.damage[maxDamagedLines-1].Detail += fmt.Sprintf(", and %d later lines cannot be read either", a.damaged-maxDamagedLines)
	}
	if a.damaged > 0 {
		item := report.Item{Type: report.TypeRecord, ID: name, Text: "part of the transcript was skipped", Reasons: a.damage}
		item.Settle(report.Unknown)
		a.items = append(a.items, item)
	}
	return a.items, nil
}

type auditor struct {
	name   string
	redact func(string) string
	items  []report.Item
	ids    map[string]int

	last map[topic]run
	// failing is a failed test command that has not been run again.
	failing   run
	edited    map[string]moment // each file's last edit
	steps     int
	delegated int // the line on which a subagent was last started

	damage  []report.Reason
	damaged int
}

func newAuditor(name string, redact func(string) string) *auditor {
	return &auditor{name: name, redact: redact, last: map[topic]run{}, edited: map[string]moment{}, ids: map[string]int{}}
}

func (a *auditor) event(e transcript.Event) {
	switch e.Kind {
	case transcript.AgentText:
		for _, s := range statements(e.Text) {
			a.judge(s, e.Line)
		}
	case transcript.Command:
		if e.Ending != transcript.Refused {
			a.command(newExecution(e))
		}
	case transcript.Edit:
		if len(e.Paths) == 0 {
			e.Paths = []string{anyFile}
		}
		a.edit(e, e.Paths, false)
	case transcript.Delegation:
		a.delegated = e.Line
	case transcript.Damage:
		a.damaged++
		if a.damaged <= maxDamagedLines {
			a.damage = append(a.damage, report.Reason{
				Verdict: report.Unknown, Kind: report.KindRecord, Subject: a.name, Line: e.Line,
				Detail: fmt.Sprintf("line %d %s", e.Line, e.Text),
			})
		}
	}
}

func (a *auditor) command(x execution) {
	judged := map[topic]run{}
	for _, s := range x.steps {
		a.edit(x.Event, s.edits, true)
		for about, bears := range map[topic]bool{topicTests: s.tests, topicBuild: s.builds, topicCompiles: s.builds || s.compiles} {
			if !bears {
				continue
			}
			r := x.judge(s, about)
			r.moment = a.tick(x.Line)
			if earlier, ok := judged[about]; ok && earlier.verdict.Compare(r.verdict) < 0 {
				r.verdict, r.kind, r.detail = earlier.verdict, earlier.kind, earlier.detail
			}
			judged[about] = r
		}
	}
	for about, r := range judged {
		// A background job that ends late does not outrank a later run.
		if r.line >= a.last[about].line {
			a.last[about] = r
		}
	}
	if r, ok := judged[topicTests]; ok && (r.words == a.failing.words || a.failing.line == 0) {
		a.failing = run{}
		if r.verdict == report.Failed {
			a.failing = r
		}
	}
}

func (a *auditor) edit(e transcript.Event, files []string, byShell bool) {
	for _, file := range files {
		if !matters(file, e.Dir, byShell) {
			continue
		}
		if e.Dir != "" {
			file = strings.TrimPrefix(strings.TrimPrefix(file, e.Dir+"/"), e.Dir+`\`)
		}
		if len(a.edited) >= maxTracked || file == "" {
			file = anyFile
		}
		a.edited[file] = a.tick(e.Line)
	}
}

// moment orders events by the line of their call, and the steps of one
// command among themselves.
type moment struct{ line, step int }

func (m moment) after(other moment) bool {
	return cmp.Or(cmp.Compare(m.line, other.line), cmp.Compare(m.step, other.step)) > 0
}

func (a *auditor) tick(line int) moment {
	a.steps++
	return moment{line, a.steps}
}

func (a *auditor) judge(s statement, line int) {
	item := report.Item{Type: report.TypeStatement, ID: fmt.Sprintf("%s:%d", a.name, line), Text: a.brief(s.sentence)}
	a.ids[item.ID]++
	if a.ids[item.ID] > 1 {
		item.ID += fmt.Sprint("/", a.ids[item.ID])
	}
	noun := "build"
	if s.topic == topicTests {
		noun = "test"
	}
	r, ran := a.last[s.topic]
	switch {
	case !ran && a.delegated > 0:
		item.Reasons = []report.Reason{{
			Verdict: report.Unknown, Kind: report.KindEvidence, Line: a.delegated,
			Detail: fmt.Sprintf("no %s command ran here, but a subagent was started at line %d", noun, a.delegated),
			Advice: "audit the subagent's transcript",
		}}
	case !ran:
		item.Reasons = []report.Reason{{Verdict: report.NeverRun, Kind: report.KindEvidence, Detail: fmt.Sprintf("no %s command ran before this was said", noun)}}
	case r.verdict != report.Unchanged:
		item.Reasons = []report.Reason{{Verdict: r.verdict, Kind: r.kind, Line: r.line, Detail: fmt.Sprintf("`%s` at line %d %s", a.brief(r.command), r.line, a.redact(r.detail))}}
	}
	if ran {
		item.Reasons = append(item.Reasons, a.editsAfter(r)...)
	}
	if f := a.failing; s.topic == topicTests && r.verdict == report.Unchanged && f.line > 0 {
		item.Warnings = []report.Warning{{Kind: report.WarnFewerTests, Detail: fmt.Sprintf("another test command failed at line %d and was not run again: %s", f.line, a.brief(f.command))}}
	}
	item.Settle(report.Unchanged)
	a.items = append(a.items, item)
}

func (a *auditor) editsAfter(r run) []report.Reason {
	var reasons []report.Reason
	files := list.Filter(slices.Sorted(maps.Keys(a.edited)), func(file string) bool { return a.edited[file].after(r.moment) })
	for _, file := range list.First(files, maxFileReasons) {
		subject, what := a.brief(file), "was edited"
		if file == anyFile {
			subject, what = "", "files were changed"
		}
		reasons = append(reasons, report.Reason{
			Verdict: report.Changed, Kind: report.KindFile, Subject: subject,
			Detail: fmt.Sprintf("%s at line %d, after `%s` ran at line %d", what, a.edited[file].line, a.brief(r.command), r.line),
		})
	}
	if more := len(files) - len(reasons); more > 0 {
		reasons[len(reasons)-1].Detail += fmt.Sprintf(", as were %d more files", more)
	}
	return reasons
}

// brief returns text as one short line. It redacts first, since a secret that
// is cut short would no longer be recognised.
func (a *auditor) brief(text string) string {
	words := strings.FieldsFunc(a.redact(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return plain.Cut(strings.Join(words, " "), maxTextSize)
}
