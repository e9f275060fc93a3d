package rehearsal

import (
	"cmp"
	"encoding/json"
	"strings"
)

// responsesPath is that of OpenAI's responses, of which these are the parts that Copilot uses.
const responsesPath = "/responses"

type (
	responsesRequest struct {
		Model, Instructions string
		Input               []struct {
			Type, Role      string
			Content, Output content
		}
		Tools []struct {
			Name string
			// Tools are those of a namespace.
			Tools []struct{ Name string }
		}
	}
	responsesEvent struct {
		Type         string      `json:"type"`
		Sequence     int         `json:"sequence_number"`
		Response     *response   `json:"response,omitempty"`
		OutputIndex  int         `json:"output_index"`
		ContentIndex int         `json:"content_index"`
		ItemID       string      `json:"item_id,omitempty"`
		Item         *outputItem `json:"item,omitempty"`
		Delta        string      `json:"delta,omitempty"`
		Billed       *billed     `json:"copilot_usage,omitempty"`
	}
	response struct {
		ID     string          `json:"id"`
		Object string          `json:"object"`
		Model  string          `json:"model"`
		Status string          `json:"status"`
		Output []outputItem    `json:"output"`
		Usage  *responsesUsage `json:"usage,omitempty"`
	}
	outputItem struct {
		Type      string       `json:"type"`
		ID        string       `json:"id"`
		Role      string       `json:"role,omitempty"`
		Content   []outputText `json:"content,omitempty"`
		Summary   []outputText `json:"summary,omitempty"`
		CallID    string       `json:"call_id,omitempty"`
		Name      string       `json:"name,omitempty"`
		Namespace string       `json:"namespace,omitempty"`
		Arguments string       `json:"arguments,omitempty"`
		Input     string       `json:"input,omitempty"`
	}
	outputText struct {
		Type string `json:"type"`
		Text string `json:"text"`
	}
	responsesUsage struct {
		Input   int          `json:"input_tokens"`
		Output  int          `json:"output_tokens"`
		Total   int          `json:"total_tokens"`
		Details cachedTokens `json:"input_tokens_details"`
	}
)

func parseResponses(raw []byte) (Request, error) {
	var wire responsesRequest
	err := json.Unmarshal(raw, &wire)
	r := Request{Model: wire.Model, System: wire.Instructions}
	for _, tool := range wire.Tools {
		r.Tools = append(r.Tools, tool.Name)
		for _, member := range tool.Tools {
			r.Tools = append(r.Tools, tool.Name+"."+member.Name)
		}
	}
	// One reply of the model's is several items in a row.
	inReply := false
	for _, item := range wire.Input {
		isModels := item.Role == "assistant" || item.Type == "reasoning" || strings.HasSuffix(item.Type, "_call")
		switch {
		case !isModels:
			r.hear(item.Role, cmp.Or(item.Content, item.Output))
		case !inReply:
			r.hear("assistant", item.Content)
		}
		inReply = isModels
	}
	return r, err
}

// responsesStream numbers the events and the items of a response as they are added.
type responsesStream struct {
	events []serverEvent
	output []outputItem
}

func (s *responsesStream) add(e responsesEvent) {
	e.Sequence = len(s.events)
	e.OutputIndex = len(s.output)
	s.events = append(s.events, newServerEvent(e.Type, e))
}

// addItem streams an item's text, if it has any, in events of that type.
func (s *responsesStream) addItem(item outputItem, deltaType, text string) {
	s.add(responsesEvent{Type: "response.output_item.added", Item: &outputItem{Type: item.Type, ID: item.ID, Role: item.Role, CallID: item.CallID, Name: item.Name}})
	for _, word := range words(text) {
		s.add(responsesEvent{Type: deltaType, ItemID: item.ID, Delta: word})
	}
	s.add(responsesEvent{Type: "response.output_item.done", Item: &item})
	s.output = append(s.output, item)
}

func streamResponses(a answer) []serverEvent {
	whole := response{ID: "scripted", Object: "response", Model: a.model, Status: "in_progress", Output: []outputItem{}}
	s := responsesStream{output: []outputItem{}}
	s.add(responsesEvent{Type: "response.created", Response: &whole})
	if a.Reasoning != "" {
		item := outputItem{Type: "reasoning", ID: "reasoning", Summary: []outputText{{Type: "summary_text", Text: a.Reasoning}}}
		s.addItem(item, "response.reasoning_summary_text.delta", a.Reasoning)
	}
	if a.Text != "" {
		item := outputItem{Type: "message", ID: "message", Role: "assistant", Content: []outputText{{Type: "output_text", Text: a.Text}}}
		s.addItem(item, "response.output_text.delta", a.Text)
	}
	for i, call := range a.Calls {
		namespace, name := splitNamespace(call.Name)
		item := outputItem{Type: "function_call", ID: a.callIDs[i], CallID: a.callIDs[i], Namespace: namespace, Name: name, Arguments: call.Arguments}
		if call.Name == patchTool {
			// Its input is plain text, and no JSON.
			item = outputItem{Type: "custom_tool_call", ID: item.ID, CallID: item.CallID, Name: call.Name, Input: call.Arguments}
		}
		s.addItem(item, "", "")
	}
	input := a.usage.Input + a.usage.Cached
	whole.Status = "completed"
	whole.Output = s.output
	whole.Usage = &responsesUsage{Input: input, Output: a.usage.Output, Total: input + a.usage.Output, Details: cachedTokens{Cached: a.usage.Cached}}
	s.add(responsesEvent{Type: "response.completed", Response: &whole, Billed: a.billed()})
	return s.events
}
