package mockmodel

import (
	"encoding/json"
	"fmt"
	"io"
)

// object is a JSON object.
type object = map[string]any

// send writes one server-sent event, named after its type if it has one.
func send(w io.Writer, event object) {
	data, err := json.Marshal(event)
	if err != nil {
		panic(fmt.Sprintf("the script has a tool input that is not JSON: %v", err))
	}
	if name, ok := event["type"]; ok {
		fmt.Fprintf(w, "event: %s\n", name)
	}
	fmt.Fprintf(w, "data: %s\n\n", data)
}

func callID(id string, n int) string { return fmt.Sprintf("call_%s_%d", id, n) }

// streamAnthropic answers in Anthropic's Messages API.
func streamAnthropic(w io.Writer, id string, step Step) {
	usage := object{"input_tokens": 10, "output_tokens": 5}
	send(w, object{"type": "message_start", "message": object{
		"id": id, "type": "message", "role": "assistant", "model": "mock", "content": []object{}, "usage": usage,
	}})
	block := func(index int, start, delta object) {
		send(w, object{"type": "content_block_start", "index": index, "content_block": start})
		send(w, object{"type": "content_block_delta", "index": index, "delta": delta})
		send(w, object{"type": "content_block_stop", "index": index})
	}
	reason := "tool_use"
	if len(step.Calls) == 0 {
		reason = "end_turn"
		block(0, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": step.Text})
	}
	for n, call := range step.Calls {
		block(n, object{"type": "tool_use", "id": callID(id, n), "name": call.Tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": call.Input})
	}
	send(w, object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage})
	send(w, object{"type": "message_stop"})
}

// streamResponses answers in OpenAI's Responses API.
func streamResponses(w io.Writer, id string, step Step) {
	send(w, object{"type": "response.created", "response": object{"id": id}})
	if len(step.Calls) == 0 {
		send(w, object{"type": "response.output_item.done", "item": object{
			"type": "message", "id": id, "role": "assistant", "content": []object{{"type": "output_text", "text": step.Text}},
		}})
	}
	for n, call := range step.Calls {
		item := object{"type": "function_call", "arguments": call.Input}
		if !json.Valid([]byte(call.Input)) {
			item = object{"type": "custom_tool_call", "input": call.Input}
		}
		item["call_id"], item["namespace"], item["name"] = callID(id, n), call.Namespace, call.Tool
		send(w, object{"type": "response.output_item.done", "item": item})
	}
	send(w, object{"type": "response.completed", "response": object{
		"id": id, "usage": object{"input_tokens": 10, "output_tokens": 5, "total_tokens": 15},
	}})
}

// streamChat answers in OpenAI's Chat Completions API.
func streamChat(w io.Writer, id string, step Step) {
	delta, reason := object{"role": "assistant", "content": step.Text}, "stop"
	if len(step.Calls) > 0 {
		var calls []object
		for n, call := range step.Calls {
			calls = append(calls, object{
				"index": n, "id": callID(id, n), "type": "function", "function": object{"name": call.Tool, "arguments": call.Input},
			})
		}
		delta, reason = object{"role": "assistant", "tool_calls": calls}, "tool_calls"
	}
	for _, choice := range []object{{"index": 0, "delta": delta}, {"index": 0, "delta": object{}, "finish_reason": reason}} {
		send(w, object{"id": id, "object": "chat.completion.chunk", "model": "mock", "choices": []object{choice}})
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// streamGemini answers in the Gemini API.
func streamGemini(w io.Writer, _ string, step Step) {
	var parts []object
	if len(step.Calls) == 0 {
		parts = append(parts, object{"text": step.Text})
	}
	for _, call := range step.Calls {
		parts = append(parts, object{"functionCall": object{"name": call.Tool, "args": json.RawMessage(call.Input)}})
	}
	send(w, object{"candidates": []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}}})
}
