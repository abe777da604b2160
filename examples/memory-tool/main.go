// Command memory-tool is an API client whose model keeps notes between
// conversations. Each use of the memory tool goes to "claimpin note tool".
//
//	ANTHROPIC_API_KEY=… go run ./examples/memory-tool -model MODEL "Remember that we deploy on Tuesdays"
package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"time"
)

// maxTurns ends a conversation in which the model never stops using the tool.
const maxTurns = 30

type client struct {
	baseURL, key, model string
	// claimpin is the program to call, and dir is where it keeps the memories.
	claimpin, dir string
}

type request struct {
	Model     string    `json:"model"`
	MaxTokens int       `json:"max_tokens"`
	Messages  []message `json:"messages"`
	Tools     []tool    `json:"tools"`
}

type tool struct {
	Type string `json:"type"`
	Name string `json:"name"`
}

// message keeps content as it came, since the API wants it back unchanged.
type message struct {
	Role    string          `json:"role"`
	Content json.RawMessage `json:"content"`
}

type block struct {
	Type  string          `json:"type"`
	Text  string          `json:"text"`
	ID    string          `json:"id"`
	Input json.RawMessage `json:"input"`
}

type toolResult struct {
	Type      string `json:"type"`
	ToolUseID string `json:"tool_use_id"`
	// Content and IsError are just what claimpin prints.
	Content string `json:"content"`
	IsError bool   `json:"is_error"`
}

func main() {
	c := client{baseURL: cmp.Or(os.Getenv("ANTHROPIC_BASE_URL"), "https://api.anthropic.com"), key: os.Getenv("ANTHROPIC_API_KEY")}
	flag.StringVar(&c.model, "model", "", "the model to ask")
	flag.StringVar(&c.dir, "dir", "memories", "where memories are kept")
	flag.StringVar(&c.claimpin, "claimpin", "claimpin", "the claimpin program")
	flag.Parse()
	if c.model == "" || flag.NArg() != 1 {
		log.Fatal("usage: memory-tool -model MODEL [-dir DIR] PROMPT")
	}
	answer, err := c.converse(context.Background(), flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}

// converse is the tool loop: it answers the model's tool calls until it makes none.
func (c client) converse(ctx context.Context, prompt string) (string, error) {
	content, _ := json.Marshal(prompt)
	messages := []message{{"user", content}}
	for range maxTurns {
		reply, err := c.ask(ctx, messages)
		if err != nil {
			return "", err
		}
		var blocks []block
		if err := json.Unmarshal(reply.Content, &blocks); err != nil {
			return "", err
		}
		var answer string
		var results []toolResult
		for _, b := range blocks {
			answer += b.Text
			if b.Type == "tool_use" {
				result, err := c.remember(ctx, b)
				if err != nil {
					return "", err
				}
				results = append(results, result)
			}
		}
		if len(results) == 0 {
			return answer, nil
		}
		content, _ := json.Marshal(results)
		messages = append(messages, reply, message{"user", content})
	}
	return "", fmt.Errorf("no answer after %d turns", maxTurns)
}

// remember hands one call to claimpin. A call that it refuses is a result for
// the model to read, not an error.
func (c client) remember(ctx context.Context, use block) (toolResult, error) {
	result := toolResult{Type: "tool_result", ToolUseID: use.ID}
	cmd := exec.CommandContext(ctx, c.claimpin, "note", "tool", "--dir", c.dir)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(use.Input), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return result, fmt.Errorf("claimpin note tool: %w", err)
	}
	err = json.Unmarshal(out, &result)
	return result, err
}

func (c client) ask(ctx context.Context, messages []message) (reply message, err error) {
	body, _ := json.Marshal(request{Model: c.model, MaxTokens: 4096, Messages: messages, Tools: []tool{{"memory_20250818", "memory"}}})
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, c.baseURL+"/v1/messages", bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set("Anthropic-Version", "2023-06-01")
	post.Header.Set("X-Api-Key", c.key)
	response, err := http.DefaultClient.Do(post)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		cause, _ := io.ReadAll(io.LimitReader(response.Body, 1000))
		return reply, fmt.Errorf("the API answered %s: %s", response.Status, cause)
	}
	err = json.NewDecoder(response.Body).Decode(&reply)
	return reply, err
}
