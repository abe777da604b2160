package task

import (
	"context"
	"fmt"
	"os"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/limit"
	"github.com/claimpin/claimpin/internal/base/textfile"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/internal/view/prompt"
	"github.com/claimpin/claimpin/report"
)

// ResumeOptions shapes the recovery prompt. See checkpoint.ResumeOptions.
type ResumeOptions struct {
	Template string
	MaxBytes int
}

// Resume returns the recovery prompt, and the report that it was made from.
func (t *Task) Resume(ctx context.Context, options ResumeOptions) (string, *report.Report, error) {
	judged, err := t.Judge(ctx)
	if err != nil {
		return "", nil, err
	}
	text, _, err := judged.Prompt(ctx, options)
	return text, judged.Report, err
}

// Prompt returns the recovery prompt, and the notes that it was offered.
func (j *Judgement) Prompt(ctx context.Context, options ResumeOptions) (string, []prompt.Note, error) {
	template, err := LoadTemplate(j.op.Project, options.Template)
	if err != nil {
		return "", nil, err
	}
	offered := j.promptNotes(ctx)
	text, err := template.Render(j.Report, prompt.Extras{Notes: offered, Uncommitted: j.uncommitted(ctx), Commands: j.staleCommands()}, options.MaxBytes)
	return text, offered, err
}

// staleCommands returns the present command of each check that does not pass.
func (j *Judgement) staleCommands() map[string]string {
	commands := map[string]string{}
	for _, item := range j.Report.WithForecast() {
		if item.Type != report.TypeCheck || item.Verdict.Passes() {
			continue
		}
		if defined, ok := j.op.Defined(item.ID); ok {
			commands[item.ID] = record.CommandLine(defined.Definition)
		}
	}
	return commands
}

// LoadTemplate returns the template in the file as typed, else the one that the
// config names, else the built-in one.
func LoadTemplate(p *project.Project, typed string) (*prompt.Template, error) {
	var data []byte
	var err error
	name := typed
	switch {
	case typed != "":
		data, err = readTemplate(p.Abs(typed))
	case p.Config.Resume.Template != "":
		name = p.Config.Resume.Template
		data, err = p.Read(name)
	default:
		return prompt.Builtin()
	}
	if err != nil {
		return nil, hint.Wrap(fmt.Errorf("the template %s cannot be read: %w", name, err), "correct its path, or leave it out for the built-in prompt")
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("the template %s: %w", name, err)
	}
	return prompt.Parse(name, text)
}

func readTemplate(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return limit.ReadAll(file, config.MaxSize)
}
