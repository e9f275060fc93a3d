package rehearsal

import (
	"encoding/json"
	"strings"
)

// content is what a message holds, which each format gives as a string or as a list of parts.
type content struct {
	text   string
	images int
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct {
		Type, Text string
		// Content is that of a tool's result.
		Content content
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		c.text += part.Text + part.Content.text
		c.images += part.Content.images
		if strings.Contains(part.Type, "image") {
			c.images++
		}
	}
	return err
}

// hear takes in the next message of a conversation.
func (r *Request) hear(role string, said content) {
	r.Last = said.text
	r.Images += said.images
	switch {
	case role == "system", role == "developer":
		r.System += said.text
	case role == "assistant":
		r.Turn++
	case r.Turn == 0:
		r.Prompt += said.text
	}
}
