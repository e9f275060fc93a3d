package agenttest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"ralph/gitops"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/proc"
	"ralph/loop/rehearsal"
)

// StatusDied in a rehearsal.Fault makes the agent die, which no HTTP status says.
const StatusDied = -1

const backgroundTool = "background"

// Background stands for a silent command that runs in the background for so long. It is no process, so that it keeps to a test's clock.
func Background(lasts time.Duration) rehearsal.Reply {
	return rehearsal.Use(backgroundTool, rehearsal.Args{"lasts": lasts.String()})
}

type session struct {
	agent *Agent
	spec  agent.Spec
	notes chan string

	request    rehearsal.Request // the next one
	calls      []rehearsal.Call  // what is left of the last reply
	isPaid     bool              // the prompt that is being answered has been billed
	inCall     bool              // the next message is the result of a call
	background <-chan time.Time  // tells of the end of a command in the background, or is nil
	started    int               // how many of its own tools it has run
}

func newSession(a *Agent, spec agent.Spec) *session {
	request := rehearsal.Request{Model: cmp.Or(spec.Model, models[0]), System: spec.Instructions}
	for _, tool := range spec.Tools {
		request.Tools = append(request.Tools, tool.Name)
	}
	return &session{agent: a, spec: spec, request: request, notes: make(chan string, 100)}
}

func (s *session) Send(ctx context.Context, message agent.Message) (agent.Reply, error) {
	s.request.Last = message.WithExcerpts(nil)
	s.request.Prompt = cmp.Or(s.request.Prompt, s.request.Last)
	s.request.Images += len(message.Images)
	s.isPaid = s.inCall
	s.inCall = false
	for ctx.Err() == nil {
		if len(s.calls) == 0 {
			reply, err := s.askModel(ctx)
			if err != nil {
				return agent.Reply{}, err
			}
			if len(reply.Calls) == 0 && !s.isWoken(ctx, reply.Text) {
				return s.stopped(ctx, reply.Text)
			}
			s.calls = reply.Calls
			continue
		}
		call := s.calls[0]
		s.calls = s.calls[1:]
		if _, ours := s.spec.FindTool(call.Name); ours {
			s.inCall = true
			return agent.Reply{Call: &agent.Call{Tool: call.Name, Arguments: json.RawMessage(call.Arguments)}}, nil
		}
		s.request.Last = s.runTool(ctx, call)
	}
	return agent.Reply{}, context.Cause(ctx)
}

// isWoken waits for the command in the background, if there is one, and reports whether it has ended.
func (s *session) isWoken(ctx context.Context, said string) bool {
	if s.background == nil {
		return false
	}
	s.spec.Waits(said)
	select {
	case <-s.background:
		s.background = nil
		s.request.Last = "The command has ended."
		s.spec.Alive()
		return true
	case <-ctx.Done():
		return false
	}
}

// stopped is the end of a turn without a call.
func (s *session) stopped(ctx context.Context, said string) (agent.Reply, error) {
	if cause := context.Cause(ctx); cause != nil && !agent.IsFault(cause, agent.Stalled) {
		return agent.Reply{}, cause
	}
	return agent.Reply{Said: said, CommandRuns: s.background != nil}, nil
}

func (s *session) askModel(ctx context.Context) (rehearsal.Reply, error) {
	for len(s.notes) > 0 {
		s.request.Last += "\n" + <-s.notes
	}
	reply := s.agent.Script(s.request)
	if reply.Delay > 0 {
		select {
		case <-time.After(reply.Delay):
		case <-ctx.Done():
			return rehearsal.Reply{}, context.Cause(ctx)
		}
	}
	if reply.Fault != nil {
		return rehearsal.Reply{}, faultOf(reply.Fault)
	}
	s.request.Turn++
	if reply.Text != "" {
		s.spec.Emit(event.Text{Role: s.spec.Role, Delta: reply.Text})
	}
	usage := cmp.Or(reply.Usage, &rehearsal.Usage{Input: 10, Output: 1})
	tokens := event.Tokens{Input: int64(usage.Input), Cached: int64(usage.Cached), Output: int64(usage.Output), Cost: usage.Credits}
	if account := s.agent.Account; account != nil && account.ByRequest && !s.isPaid {
		tokens.Requests = 1
	}
	s.isPaid = true
	s.spec.Emit(event.Used{Role: s.spec.Role, Model: s.request.Model, Tokens: tokens})
	return reply, context.Cause(ctx)
}

var faultKinds = map[int]agent.FaultKind{
	StatusDied:                       agent.Died,
	http.StatusBadRequest:            agent.Rejected,
	http.StatusForbidden:             agent.Forbidden,
	http.StatusUnprocessableEntity:   agent.Refused,
	http.StatusUnauthorized:          agent.SignedOut,
	http.StatusPaymentRequired:       agent.NoCredits,
	http.StatusRequestEntityTooLarge: agent.ContextFull,
	http.StatusTooManyRequests:       agent.RateLimited,
}

// faultOf takes any status that is not in the table for a server's error.
func faultOf(f *rehearsal.Fault) *agent.Fault {
	return &agent.Fault{Kind: faultKinds[f.Status], Message: f.Message, Wait: time.Duration(f.RetryAfter) * time.Second}
}

// runTool runs one of the agent's own tools, and returns what the model reads of it.
func (s *session) runTool(ctx context.Context, call rehearsal.Call) string {
	var arguments rehearsal.Args
	if err := json.Unmarshal([]byte(call.Arguments), &arguments); err != nil {
		return err.Error()
	}
	if call.Name == backgroundTool {
		lasts, _ := time.ParseDuration(arguments["lasts"]) // Background has written it.
		s.background = time.After(lasts)
		return "The command has started."
	}
	s.started++
	id := "call-" + strconv.Itoa(s.started)
	action := agent.Action{Command: arguments["command"], Path: arguments["path"]}
	s.spec.Emit(event.ToolStarted{Role: s.spec.Role, Call: id, Tool: call.Name, Summary: action.Command + action.Path})
	output, err := s.act(ctx, action, arguments["file_text"])
	if err != nil {
		output += err.Error()
	}
	s.spec.Acted(call.Name + call.Arguments)
	s.spec.Emit(event.ToolFinished{Call: id, OK: err == nil, Output: output})
	return output
}

func (s *session) act(ctx context.Context, action agent.Action, fileText string) (string, error) {
	if s.spec.Role != event.Executor {
		return "", errors.New("this session is read-only")
	}
	if refusal := s.spec.Permit(ctx, action); refusal != "" {
		return "", errors.New(refusal)
	}
	if action.Command == "" {
		if !filepath.IsAbs(action.Path) {
			action.Path = filepath.Join(s.spec.Dir, action.Path)
		}
		return "", os.WriteFile(action.Path, []byte(fileText), 0o644)
	}
	var output strings.Builder
	shell := proc.Shell(ctx, action.Command)
	shell.Dir = s.spec.Dir
	shell.Env = s.agent.Env
	shell.Env = append(shell.Environ(), gitops.AgentEnv)
	shell.Stdout = &output
	shell.Stderr = &output
	err := proc.Run(shell)
	return output.String(), err
}

func (s *session) Steer(_ context.Context, note string) error {
	select {
	case s.notes <- note:
		return nil
	default:
		return errors.New("too many notes are waiting")
	}
}

func (s *session) SwitchModel(_ context.Context, model string) error {
	s.request.Model = model
	return nil
}

func (*session) Close() {}
