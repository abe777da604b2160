// Package transcript reads the JSON Lines that Claude Code, Codex and Gemini CLI
// keep of a conversation, as one stream of what was said, run and edited.
//
// No format is promised by its maker. Lines and fields that are not known
// are passed over; a line that is not JSON is reported.
package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/claimpin/claimpin/internal/base/textfile"
)

// MaxLineSize bounds one line, which may hold images and whole files.
const MaxLineSize = 64 << 20

// ErrUnknownFormat means that no line was one of a known transcript.
var ErrUnknownFormat = errors.New("not a Claude Code, Codex or Gemini CLI transcript")

// Kind says what an event is.
type Kind string

// The kinds of event.
const (
	UserText  Kind = "user"
	AgentText Kind = "agent" // what the agent said, without its reasoning
	Command   Kind = "command"
	Edit      Kind = "edit"
	// Delegation is work handed to a subagent, whose transcript is another file.
	Delegation Kind = "delegation"
	// Damage is a line that could not be read. Text says why.
	Damage Kind = "damage"
)

// Ending is how a command ended.
type Ending string

// The ways in which a command ends.
const (
	// Unfinished means that no end is recorded so far. If one follows, the
	// command is given again, with the same Line.
	Unfinished Ending = "unfinished"
	Succeeded  Ending = "succeeded"
	Failed     Ending = "failed"
	// Refused means that the user or a rule kept the command from running.
	Refused Ending = "refused"
)

// Event is one thing that happened. Nothing in it is redacted.
type Event struct {
	Kind Kind
	// Line counts from 1. For a command or an edit it is the line of the call.
	Line int
	// Text is what was said, or a command as a shell script.
	Text string
	// Paths are the files of an edit, as the agent wrote them.
	Paths []string
	// Dir is the directory in which the conversation began, if recorded.
	Dir string

	Ending Ending
	// ExitStatus is 0 unless the transcript gives another.
	ExitStatus int
	Output     string
}

// Read calls each for the events of a transcript in order, holding one line in
// memory at a time. Commands come when they end; edits that failed are left out.
func Read(r io.Reader, each func(Event)) error {
	in := bufio.NewReaderSize(textfile.UTF8(r), 64<<10)
	c := conversation{each: each}
	var text []byte
	for {
		var err error
		text, err = readLine(in, text[:0])
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		c.line++
		c.read(text)
		if err != nil {
			break
		}
	}
	c.reportOpenCalls()
	if !c.recognised && c.sawContent {
		return ErrUnknownFormat
	}
	return nil
}

// readLine keeps at most one buffer more than MaxLineSize of a line.
func readLine(in *bufio.Reader, text []byte) ([]byte, error) {
	for {
		chunk, err := in.ReadSlice('\n')
		if len(text) <= MaxLineSize {
			text = append(text, chunk...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return text, err
		}
	}
}

// entry is a line of any of the formats.
type entry struct {
	Type string
	claudeEntry
	geminiEntry
	Payload *codexPayload
}

func (c *conversation) read(text []byte) {
	if len(text) > MaxLineSize {
		c.sawContent = true
		c.emit(Event{Kind: Damage, Line: c.line, Text: fmt.Sprintf("is longer than %d MiB", MaxLineSize>>20)})
		return
	}
	// Files that were joined keep their byte order marks.
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
	if len(text) == 0 {
		return
	}
	c.sawContent = true
	var e entry
	// A field of an unexpected type stays empty, and the others are still read.
	var syntax *json.SyntaxError
	if err := json.Unmarshal(text, &e); errors.As(err, &syntax) || text[0] != '{' {
		why := "is not a JSON object"
		if text[0] == '{' {
			why = "is cut off or damaged: " + err.Error()
		}
		c.emit(Event{Kind: Damage, Line: c.line, Text: why})
		return
	}
	switch {
	case e.Payload != nil:
		c.readCodex(e.Type, e.Payload)
	case e.Type == "gemini" || e.Type == "user" && e.ID != "" && e.Content != nil:
		c.readGemini(e.Type, &e.geminiEntry)
	case e.Type == "attachment" && e.Attachment.Type == "queued_command":
		c.claudeUserText(e.Attachment.Prompt.text())
	case e.Type == "user" || e.Type == "assistant":
		c.readClaude(e.Type, &e.claudeEntry)
	case e.Type == "summary" || e.Type == "file-history-snapshot" || e.ProjectHash != "":
		c.recognised = true
	}
}

// content is text that is written as a string or as a list of blocks.
type content []block

type block struct {
	Type, Text string
	claudeBlock
}

func (c *content) UnmarshalJSON(data []byte) error {
	// What does not fit is left empty, like any unknown field.
	switch data[0] {
	case '"':
		*c = content{{Type: "text"}}
		_ = json.Unmarshal(data, &(*c)[0].Text)
	case '[':
		_ = json.Unmarshal(data, (*[]block)(c))
	}
	return nil
}

func (c content) text() string {
	var parts []string
	for _, b := range c {
		if b.Text != "" {
			parts = append(parts, b.Text)
		}
	}
	return strings.Join(parts, "\n")
}
