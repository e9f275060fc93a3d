package rehearsal

import "encoding/json"

// chatPath is that of OpenAI's chat completions, of which these are the parts that Copilot uses.
const chatPath = "/chat/completions"

type (
	chatRequest struct {
		Model    string
		Messages []struct {
			Role    string
			Content content
		}
		Tools []struct{ Function function }
	}
	chunk struct {
		ID      string     `json:"id"`
		Object  string     `json:"object"`
		Model   string     `json:"model"`
		Choices []choice   `json:"choices"`
		Usage   *chatUsage `json:"usage,omitempty"`
		Billed  *billed    `json:"copilot_usage,omitempty"`
	}
	choice struct {
		Index  int    `json:"index"`
		Delta  delta  `json:"delta"`
		Finish string `json:"finish_reason,omitempty"`
	}
	delta struct {
		Role      string     `json:"role"`
		Content   string     `json:"content,omitempty"`
		Reasoning string     `json:"reasoning_content,omitempty"`
		Calls     []toolCall `json:"tool_calls,omitempty"`
	}
	toolCall struct {
		Index    int      `json:"index"`
		ID       string   `json:"id"`
		Type     string   `json:"type"`
		Function function `json:"function"`
	}
	function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	}
	chatUsage struct {
		Prompt     int          `json:"prompt_tokens"`
		Completion int          `json:"completion_tokens"`
		Total      int          `json:"total_tokens"`
		Details    cachedTokens `json:"prompt_tokens_details"`
	}
	cachedTokens struct {
		Cached int `json:"cached_tokens"`
	}
)

func parseChat(raw []byte) (Request, error) {
	var wire chatRequest
	err := json.Unmarshal(raw, &wire)
	r := Request{Model: wire.Model}
	for _, tool := range wire.Tools {
		r.Tools = append(r.Tools, tool.Function.Name)
	}
	for _, message := range wire.Messages {
		r.hear(message.Role, message.Content)
	}
	return r, err
}

// streamChat cuts a reply as a provider streams it: word by word, then the calls, then the usage.
func streamChat(a answer) []serverEvent {
	newChunk := func(d delta) chunk {
		d.Role = "assistant"
		return chunk{ID: "scripted", Object: "chat.completion.chunk", Model: a.model, Choices: []choice{{Delta: d}}}
	}
	var events []serverEvent
	add := func(c chunk) { events = append(events, newServerEvent("", c)) }
	for _, word := range words(a.Reasoning) {
		add(newChunk(delta{Reasoning: word}))
	}
	for _, word := range words(a.Text) {
		add(newChunk(delta{Content: word}))
	}
	last := newChunk(delta{})
	last.Choices[0].Finish = "stop"
	for i, call := range a.Calls {
		add(newChunk(delta{Calls: []toolCall{{Index: i, ID: a.callIDs[i], Type: "function", Function: function(call)}}}))
		last.Choices[0].Finish = "tool_calls"
	}
	prompt := a.usage.Input + a.usage.Cached
	last.Usage = &chatUsage{Prompt: prompt, Completion: a.usage.Output, Total: prompt + a.usage.Output, Details: cachedTokens{Cached: a.usage.Cached}}
	last.Billed = a.billed()
	add(last)
	return append(events, serverEvent{data: "[DONE]"})
}
