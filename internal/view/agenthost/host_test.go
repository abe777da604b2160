package agenthost

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"unicode/utf8"
)

func read(t *testing.T, name Name, payload string) Event {
	t.Helper()
	host, _ := Lookup(string(name))
	event, err := host.ReadEvent(strings.NewReader(payload))
	if err != nil {
		t.Fatal(err)
	}
	return event
}

func TestEachHostIsAnsweredInItsOwnFormat(t *testing.T) {
	for _, test := range []struct {
		host                  Name
		event, stdout, stderr string
	}{
		{Claude, `"SessionStart"`, `{"systemMessage":"n","hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"<c>"}}`, ""},
		{Claude, `"PreCompact"`, `{"systemMessage":"n"}`, ""},
		{Claude, `"SessionEnd"`, `{"systemMessage":"n"}`, "n\n"},
		{Codex, `"Stop"`, `{"decision":"block","reason":"b","systemMessage":"n"}`, ""},
		{Codex, `"SubagentStop"`, `{"decision":"block","reason":"b","systemMessage":"n"}`, ""},
		{Claude, `"SessionStart","timestamp":"2026-01-01T00:00:00Z"`,
			`{"systemMessage":"n","hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"<c>"},"additionalContext":"<c>"}`, ""},
		{Gemini, `"AfterAgent"`, `{"decision":"deny","reason":"b","systemMessage":"n"}`, ""},
		{Cursor, `"beforeSubmitPrompt"`, `{"continue":true,"user_message":"n"}`, ""},
		{Cursor, `"postToolUse"`, `{"additional_context":"<c>"}`, "n\n"},
		{Cursor, `"stop"`, `{"followup_message":"b"}`, "n\n"},
		{Claude, `"stop","cursor_version":"2"`, `{"followup_message":"b"}`, "n\n"},
	} {
		event := read(t, test.host, `{"hook_event_name":`+test.event+`}`)
		var stdout, stderr bytes.Buffer
		err := event.Answer(&stdout, &stderr, Reply{Context: "<c>", Block: "b", Notice: "n"})
		if err != nil || stdout.String() != test.stdout+"\n" || stderr.String() != test.stderr {
			t.Errorf("%s %s: got %q, %q, %v", test.host, test.event, &stdout, &stderr, err)
		}
		stdout.Reset()
		if err := event.Answer(&stdout, &stdout, Reply{}); err != nil || stdout.Len() > 0 {
			t.Errorf("%s %s: with nothing to say it said %q, %v", test.host, test.event, &stdout, err)
		}
	}
}

func TestContextStaysWithinTheCap(t *testing.T) {
	event := read(t, Codex, `{"hook_event_name":"SessionStart"}`)
	var stdout bytes.Buffer
	var got wire
	if err := event.Answer(&stdout, io.Discard, Reply{Context: strings.Repeat("語", 9000)}); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(stdout.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	if text := got.Specific.Context; len(text) > event.Host.ContextBytes || strings.ContainsRune(text, utf8.RuneError) || !strings.Contains(text, "cut here") {
		t.Errorf("%d bytes, ending %q", len(text), text[len(text)-60:])
	}
}

func TestEventsAreReadAsHostsAndShellsSendThem(t *testing.T) {
	const plain = `{"hook_event_name":"Stop","session_id":"s","transcript_path":null,"status":{"new":"shape"},"later":[1]}`
	utf16 := "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00"
	for _, payload := range []string{plain, "\ufeff" + plain + "\r\n", utf16} {
		if event := read(t, Claude, payload); event.Moment != Stop || event.Conversation != "s" {
			t.Errorf("%q: got %+v", payload, event)
		}
	}
}

func TestCopilotsSubagentsBelongToTheMainConversation(t *testing.T) {
	t.Setenv("COPILOT_CLI", "1")
	for name, want := range map[string]Moment{`"UserPromptSubmit"`: SubagentStart, `"SubagentStop"`: SubagentStop, `"Stop"`: Ignored, `null`: Ignored} {
		event := read(t, Claude, `{"hook_event_name":`+name+`,"session_id":"a","agent_id":"a","parent_agent_id":"main"}`)
		if event.Host.Name != Copilot || event.Moment != want || event.Conversation != "main" || event.Subagent != "a" {
			t.Errorf("%s: got %+v", name, event)
		}
	}
}

func TestABadEventIsNamed(t *testing.T) {
	for payload, want := range map[string]string{
		"": "empty", "{not json": "not JSON", "[]": "not an object", "{}": "no hook_event_name", `{"cwd":1}`: "cwd",
		strings.Repeat("[", 1e5): "not JSON",
	} {
		if _, err := All()[0].ReadEvent(strings.NewReader(payload)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", payload, err, want)
		}
	}
}

// FuzzEvent holds that whatever is read, the answer is one JSON object that blocks only a stop.
func FuzzEvent(f *testing.F) {
	f.Add(`{"hook_event_name":"Stop","cwd":"/a","stop_hook_active":true}`)
	f.Add(`{"hook_event_name":"sessionStart","cursor_version":"2","workspace_roots":["/c:/a"]}`)
	f.Fuzz(func(t *testing.T, payload string) {
		for _, host := range All() {
			event, _ := host.ReadEvent(strings.NewReader(payload))
			var stdout bytes.Buffer
			var got wire
			err := event.Answer(&stdout, io.Discard, Reply{Context: payload, Block: "b", Notice: "n"})
			if err == nil && stdout.Len() > 0 {
				err = json.Unmarshal(stdout.Bytes(), &got)
			}
			if err != nil || (got.Reason+got.FollowupMessage != "") != (event.Moment == Stop || event.Moment == SubagentStop) {
				t.Fatalf("%s: %q, %v", host.Name, &stdout, err)
			}
		}
	})
}
