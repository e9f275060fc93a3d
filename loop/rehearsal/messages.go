package rehearsal

import "encoding/json"

// messagesPath is that of Anthropic's messages, of which these are the parts that Copilot uses.
const messagesPath = "/v1/messages"

type (
	messagesRequest struct {
		Model    string
		System   content
		Messages []struct {
			Role    string
			Content content
		}
		Tools []struct{ Name string }
	}
	messagesEvent struct {
		Type    string         `json:"type"`
		Message *message       `json:"message,omitempty"`
		Index   *int           `json:"index,omitempty"`
		Block   *block         `json:"content_block,omitempty"`
		Delta   *blockDelta    `json:"delta,omitempty"`
		Usage   *messagesUsage `json:"usage,omitempty"`
		Billed  *billed        `json:"copilot_usage,omitempty"`
	}
	message struct {
		ID      string        `json:"id"`
		Type    string        `json:"type"`
		Role    string        `json:"role"`
		Model   string        `json:"model"`
		Content []block       `json:"content"`
		Usage   messagesUsage `json:"usage"`
	}
	block struct {
		Type     string    `json:"type"`
		Text     *string   `json:"text,omitempty"`
		Thinking *string   `json:"thinking,omitempty"`
		ID       string    `json:"id,omitempty"`
		Name     string    `json:"name,omitempty"`
		Input    *struct{} `json:"input,omitempty"`
	}
	blockDelta struct {
		Type       string `json:"type,omitempty"`
		Text       string `json:"text,omitempty"`
		Thinking   string `json:"thinking,omitempty"`
		Signature  string `json:"signature,omitempty"`
		JSON       string `json:"partial_json,omitempty"`
		StopReason string `json:"stop_reason,omitempty"`
	}
	messagesUsage struct {
		Input  int `json:"input_tokens"`
		Cached int `json:"cache_read_input_tokens"`
		Output int `json:"output_tokens"`
	}
)

func parseMessages(raw []byte) (Request, error) {
	var wire messagesRequest
	err := json.Unmarshal(raw, &wire)
	r := Request{Model: wire.Model, System: wire.System.text}
	for _, tool := range wire.Tools {
		r.Tools = append(r.Tools, tool.Name)
	}
	for _, message := range wire.Messages {
		r.hear(message.Role, message.Content)
	}
	return r, err
}

// messagesStream numbers the blocks of a message as they are added.
type messagesStream struct {
	events []serverEvent
	blocks int
}

func (s *messagesStream) add(e messagesEvent) { s.events = append(s.events, newServerEvent(e.Type, e)) }

// addBlock adds nothing for a block without content.
func (s *messagesStream) addBlock(start block, deltas []blockDelta) {
	if len(deltas) == 0 {
		return
	}
	index := new(s.blocks)
	s.blocks++
	s.add(messagesEvent{Type: "content_block_start", Index: index, Block: &start})
	for _, d := range deltas {
		s.add(messagesEvent{Type: "content_block_delta", Index: index, Delta: &d})
	}
	s.add(messagesEvent{Type: "content_block_stop", Index: index})
}

func streamMessages(a answer) []serverEvent {
	usage := messagesUsage{Input: a.usage.Input, Cached: a.usage.Cached, Output: a.usage.Output}
	var s messagesStream
	s.add(messagesEvent{Type: "message_start", Message: &message{ID: a.id, Type: "message", Role: "assistant", Model: a.model, Content: []block{}, Usage: usage}})
	var thinking, text []blockDelta
	for _, word := range words(a.Reasoning) {
		thinking = append(thinking, blockDelta{Type: "thinking_delta", Thinking: word})
	}
	if len(thinking) > 0 {
		thinking = append(thinking, blockDelta{Type: "signature_delta", Signature: "scripted"})
	}
	for _, word := range words(a.Text) {
		text = append(text, blockDelta{Type: "text_delta", Text: word})
	}
	s.addBlock(block{Type: "thinking", Thinking: new("")}, thinking)
	s.addBlock(block{Type: "text", Text: new("")}, text)
	stop := blockDelta{StopReason: "end_turn"}
	for i, call := range a.Calls {
		s.addBlock(block{Type: "tool_use", ID: a.callIDs[i], Name: call.Name, Input: &struct{}{}}, []blockDelta{{Type: "input_json_delta", JSON: call.Arguments}})
		stop.StopReason = "tool_use"
	}
	s.add(messagesEvent{Type: "message_delta", Delta: &stop, Usage: &usage, Billed: a.billed()})
	s.add(messagesEvent{Type: "message_stop"})
	return s.events
}
