// Package mockmodel stands in for a language model, so that real agent clients
// can be tested. It speaks the streaming APIs of Anthropic, OpenAI and Gemini,
// answers with the steps of a script, and keeps the text that it was sent.
package mockmodel

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Step is one answer: the tool calls, or the text if there are none.
type Step struct {
	Text  string
	Calls []Call
}

// Call asks the client to use a tool.
type Call struct {
	// Namespace groups tools in OpenAI's Responses API.
	Namespace string
	Tool      string
	// Input is a JSON object, or the text for a tool that takes free text.
	Input string
}

// Model is an http.Handler. The zero value has an empty script.
type Model struct {
	mu sync.Mutex
	// scripts holds the steps still to be played, by the prompt of the subagent
	// that they are for. The main agent's are under "".
	scripts map[string][]Step
	// seen holds how often each text stood in a request of each agent.
	seen     map[string]map[string]int
	heard    []string
	requests int
}

// Add appends a step to the script of the subagent that is given the prompt,
// or to the main agent's if the prompt is empty.
func (m *Model) Add(prompt string, step Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.scripts == nil {
		m.scripts = map[string][]Step{}
	}
	m.scripts[prompt] = append(m.scripts[prompt], step)
}

// Unplayed counts the steps that no request has asked for yet.
func (m *Model) Unplayed() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	count := 0
	for _, steps := range m.scripts {
		count += len(steps)
	}
	return count
}

// Heard returns the text that is new since the last call. A client sends the
// whole conversation with each request, and what it repeats is left out.
func (m *Model) Heard() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	text := strings.Join(m.heard, "")
	m.heard = nil
	return text
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var stream func(w io.Writer, id string, step Step)
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/v1/messages"):
		stream = streamAnthropic
	case strings.HasSuffix(path, "/responses"):
		stream = streamResponses
	case strings.HasSuffix(path, "/chat/completions"):
		stream = streamChat
	case strings.HasSuffix(path, ":streamGenerateContent"):
		stream = streamGemini
	default:
		http.NotFound(w, r)
		return
	}
	var body request
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	id, step := m.answer(&body)
	w.Header().Set("Content-Type", "text/event-stream")
	stream(w, id, step)
}

// request is the union of the APIs' requests. Each has one of the conversations.
type request struct {
	Messages, Input, Contents []any
	Tools                     []any
	// Text.Format asks for an answer in JSON.
	Text struct{ Format any }
}

// answer plays the next step. A request that offers no tools, or wants JSON, is
// for the client itself, as to find a title. It gets a stock line.
func (m *Model) answer(body *request) (id string, step Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests++
	id = fmt.Sprint("mock_", m.requests)
	texts := stringsIn(slices.Concat(body.Messages, body.Input, body.Contents))
	if len(body.Tools) == 0 && !slices.Contains(texts, "additional_tools") || body.Text.Format != nil {
		return id, Step{Text: "Noted."}
	}
	agent := m.agentOf(body)
	m.hear(agent, texts)
	steps := m.scripts[agent]
	if len(steps) == 0 {
		return id, Step{Text: "The script is over."}
	}
	m.scripts[agent] = steps[1:]
	return id, steps[0]
}

// agentOf returns the prompt of the subagent that sent the request, or "".
func (m *Model) agentOf(body *request) string {
	for _, message := range slices.Concat(body.Messages, body.Input, body.Contents) {
		fields, _ := message.(map[string]any)
		if fields["role"] != "user" && fields["type"] != "agent_message" {
			continue
		}
		for _, text := range stringsIn(message) {
			for prompt := range m.scripts {
				if prompt != "" && slices.Contains(strings.Split(text, "\n"), prompt) {
					return prompt
				}
			}
		}
	}
	return ""
}

// hear keeps the texts that the agent's last request did not have as often.
func (m *Model) hear(agent string, texts []string) {
	counts := map[string]int{}
	for _, text := range texts {
		counts[text]++
		// A single word is a role, a type or an ID.
		if counts[text] > m.seen[agent][text] && strings.ContainsAny(text, " \n") {
			m.heard = append(m.heard, text+"\n")
		}
	}
	if m.seen == nil {
		m.seen = map[string]map[string]int{}
	}
	m.seen[agent] = counts
}

// stringsIn lists the strings in a decoded JSON value.
func stringsIn(value any) []string {
	var found []string
	switch value := value.(type) {
	case string:
		found = append(found, value)
	case []any:
		for _, element := range value {
			found = append(found, stringsIn(element)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			found = append(found, stringsIn(value[key])...)
		}
	}
	return found
}
