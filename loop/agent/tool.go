package agent

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
)

// Tool is a tool of Ralph's own that the model may call.
type Tool struct {
	Name        string
	Description string
	// Schema is the JSON Schema of its arguments.
	Schema json.RawMessage

	// answer is nil for a final tool.
	answer func(context.Context, *Call) Message
}

// FinalTool declares a tool with which the model hands in its work. Conversation.Send returns a call of it
// to the caller. The arguments are T's fields, described by their jsonschema tags.
func FinalTool[T any](name, description string) Tool {
	return Tool{Name: name, Description: description, Schema: schemaOf[T]()}
}

// HelperTool declares a tool that serves the model while it works. The Conversation answers a call of it, and goes on.
func HelperTool[T any](name, description string, answer func(context.Context, T) Message) Tool {
	tool := FinalTool[T](name, description)
	tool.answer = func(ctx context.Context, call *Call) Message {
		arguments, err := Arguments[T](call)
		if err != nil {
			return Mistake(err.Error())
		}
		return answer(ctx, arguments)
	}
	return tool
}

// Final reports whether the tool's success ends the session.
func (t Tool) Final() bool { return t.answer == nil }

// schemaOf panics on a type that JSON cannot hold, which is a mistake in Ralph's own source.
func schemaOf[T any]() json.RawMessage {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err)
	}
	encoded, err := json.Marshal(schema)
	if err != nil {
		panic(err)
	}
	return encoded
}

// FindTool returns the Spec's tool of that name, and false if the name is not one of Ralph's.
func (s Spec) FindTool(name string) (Tool, bool) {
	for _, tool := range s.Tools {
		if tool.Name == name {
			return tool, true
		}
	}
	return Tool{}, false
}

// Call is the model's call of one of Ralph's tools.
type Call struct {
	Tool      string
	Arguments json.RawMessage
}

// Arguments decodes a call's arguments. The error is in words for the model.
func Arguments[T any](call *Call) (T, error) {
	var arguments T
	if err := json.Unmarshal(call.Arguments, &arguments); err != nil {
		return arguments, fmt.Errorf("the arguments do not fit the tool's schema: %w", err)
	}
	return arguments, nil
}
