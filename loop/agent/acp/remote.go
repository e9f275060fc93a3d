package acp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

// closeTimeout keeps an agent that hangs from holding up Ralph.
const closeTimeout = 5 * time.Second

// The categories of a session's options that Ralph sets.
const (
	modelOption  = "model"
	effortOption = "thought_level"
)

// remote is a session as the agent has it.
type remote struct {
	process *process
	id      sdk.SessionId
	options []option
}

// option is a choice that a session offers.
type option struct {
	ID, Category string
	CurrentValue json.RawMessage
	Options      []choice
}

// choice is a value of an option, or a group of them.
type choice struct {
	Value   string
	Options []choice
}

// openRemote has the agent make a session in a folder.
func openRemote(ctx context.Context, p *process, kind Kind, dir string, servers []sdk.McpServer) (*remote, error) {
	request := struct {
		Meta    json.RawMessage `json:"_meta,omitempty"`
		Dir     string          `json:"cwd"`
		Servers []sdk.McpServer `json:"mcpServers"`
	}{kind.sessionMeta, dir, servers}
	made, err := sdk.SendRequest[struct {
		SessionID     sdk.SessionId
		ConfigOptions []option
	}](p.conn, ctx, sdk.AgentMethodSessionNew, request)
	if err != nil {
		return nil, err
	}
	r := &remote{process: p, id: made.SessionID, options: made.ConfigOptions}
	if kind.mode != "" {
		err = p.conn.SendRequestNoResult(ctx, sdk.AgentMethodSessionSetMode, sdk.SetSessionModeRequest{SessionId: r.id, ModeId: sdk.SessionModeId(kind.mode)})
	}
	return r, err
}

// option is the zero option if the session has none of the category.
func (r *remote) option(category string) option {
	for _, offered := range r.options {
		if offered.Category == category {
			return offered
		}
	}
	return option{}
}

func (o option) current() string {
	var value string
	_ = json.Unmarshal(o.CurrentValue, &value) // An option that is missing has no value.
	return value
}

func valuesOf(choices []choice) (values []string) {
	for _, c := range choices {
		values = slices.Concat(values, []string{c.Value}, valuesOf(c.Options))
	}
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

// choose sets an option, unless the value is "". The agent judges the value, since it may take names that it does not list.
func (r *remote) choose(ctx context.Context, category, value string) error {
	offered := r.option(category)
	if value == "" || value == offered.current() {
		return nil
	}
	if offered.ID == "" {
		return errors.New("it offers no such choice, so set that in its own settings")
	}
	request := sdk.SetSessionConfigOptionRequest{ValueId: &sdk.SetSessionConfigOptionValueId{
		SessionId: r.id, ConfigId: sdk.SessionConfigId(offered.ID), Value: sdk.SessionConfigValueId(value),
	}}
	now, err := sdk.SendRequest[struct{ ConfigOptions []option }](r.process.conn, ctx, sdk.AgentMethodSessionSetConfigOption, request)
	if err != nil {
		return fmt.Errorf("choose one of %s", strings.Join(valuesOf(offered.Options), ", "))
	}
	r.options = now.ConfigOptions
	return nil
}

// prompt returns when the model's turn is over.
func (r *remote) prompt(blocks []sdk.ContentBlock) turnEnd {
	request := sdk.PromptRequest{SessionId: r.id, Prompt: blocks}
	response, err := sdk.SendRequest[sdk.PromptResponse](r.process.conn, context.Background(), sdk.AgentMethodSessionPrompt, request)
	return turnEnd{response: response, err: err}
}

// cancel ends the turn. If the agent is gone, the prompt fails anyway.
func (r *remote) cancel() {
	_ = r.process.conn.SendNotification(context.Background(), sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: r.id})
}

// close frees what the agent has of the session, as far as it offers that. The rest goes with its process.
func (r *remote) close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	r.process.forget(r.id)
	if r.process.can.SessionCapabilities.Close != nil {
		_ = r.process.conn.SendRequestNoResult(ctx, sdk.AgentMethodSessionClose, sdk.CloseSessionRequest{SessionId: r.id})
	}
}
