package acp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"ralph/loop/agent"
	"ralph/loop/phrase"
	"ralph/loop/proc"
)

// startTimeout is far above the seconds that a start or a new session takes, to allow for a first unpacking.
const startTimeout = 2 * time.Minute

// process is one life of the agent's program.
type process struct {
	conn    *sdk.Connection
	version string
	can     sdk.AgentCapabilities

	stop   context.CancelFunc
	ended  chan struct{}
	errors lastOutput

	mu      sync.Mutex
	inboxes map[sdk.SessionId]*inbox
}

// program prepares the agent's command with further arguments.
func (k Kind) program(ctx context.Context, env, args []string) *exec.Cmd {
	cmd := proc.Program(ctx, k.command[0], slices.Concat(k.command[1:], args)...)
	cmd.Env = k.withSettings(slices.Clone(env), os.Getenv(k.settingsVariable))
	// Each session names its own folder. The process must not take the user's checkout for its project.
	cmd.Dir = copiesDir()
	return cmd
}

func startProcess(ctx context.Context, kind Kind, env []string) (*process, error) {
	if _, err := exec.LookPath(kind.command[0]); err != nil {
		return nil, fmt.Errorf("the agent %s needs the program %s, which was not found: %s", kind.Name, kind.command[0], kind.install)
	}
	life, stop := context.WithCancel(context.Background())
	p := &process{stop: stop, ended: make(chan struct{}), inboxes: map[sdk.SessionId]*inbox{}}
	cmd := kind.program(life, env, kind.args)
	input, err := cmd.StdinPipe()
	if err != nil {
		stop()
		return nil, err
	}
	fromAgent, output := io.Pipe()
	cmd.Stdout = output
	cmd.Stderr = &p.errors
	p.conn = sdk.NewConnection(p.handle, input, fromAgent)
	p.conn.SetLogger(slog.New(slog.DiscardHandler))
	go func() {
		defer close(p.ended)
		if err := proc.Run(cmd); err != nil {
			fmt.Fprintln(&p.errors, err)
		}
		_ = output.Close() // That ends the connection, and cannot fail.
	}()
	go func() {
		// Output that nobody reads any more would keep the wait for the process from ending.
		<-p.conn.Done()
		_ = fromAgent.Close()
	}()
	if err := p.initialize(ctx); err != nil {
		p.kill()
		const advice = "see that `%s` starts, and speaks the Agent Client Protocol"
		return nil, fmt.Errorf("the agent %s does not start (%s): "+advice, kind.Name, phrase.Line(wordsOf(err)+" "+p.errors.String(), longestError), strings.Join(cmd.Args, " "))
	}
	return p, nil
}

func (p *process) initialize(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	request := sdk.InitializeRequest{ProtocolVersion: sdk.ProtocolVersionNumber}
	said, err := sdk.SendRequest[sdk.InitializeResponse](p.conn, ctx, sdk.AgentMethodInitialize, request)
	switch {
	case err != nil:
		return err
	case said.ProtocolVersion != request.ProtocolVersion:
		return fmt.Errorf("it speaks version %d of the protocol, and Ralph version %d", said.ProtocolVersion, request.ProtocolVersion)
	case !said.AgentCapabilities.McpCapabilities.Http:
		return errors.New("it takes no MCP servers over HTTP, which is how it would get Ralph's tools")
	}
	p.can = said.AgentCapabilities
	p.version = "unknown"
	if said.AgentInfo != nil {
		p.version = said.AgentInfo.Version
	}
	return nil
}

// handle is called by the library with all that the agent sends. It must not wait on an update, or the library's queue would overflow.
func (p *process) handle(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	if method != sdk.ClientMethodSessionUpdate && method != sdk.ClientMethodSessionRequestPermission {
		return nil, sdk.NewMethodNotFound(method)
	}
	var sent struct {
		SessionID sdk.SessionId
		Update    update
		ToolCall  toolReport
		Options   []sdk.PermissionOption
	}
	// A member of a shape that Ralph does not know is left empty, and the others still count.
	_ = json.Unmarshal(params, &sent)
	p.mu.Lock()
	box := p.inboxes[sent.SessionID]
	p.mu.Unlock()
	if method == sdk.ClientMethodSessionRequestPermission {
		return sdk.RequestPermissionResponse{Outcome: askPermission(ctx, box, sent.ToolCall, sent.Options)}, nil
	}
	if box != nil {
		box.Post(sent.Update)
	}
	return nil, nil
}

// route has what the agent sends about a session go to an inbox.
func (p *process) route(id sdk.SessionId, box *inbox) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inboxes[id] = box
}

func (p *process) forget(id sdk.SessionId) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.inboxes, id)
}

func (p *process) hasEnded() bool {
	select {
	case <-p.conn.Done():
		// A process whose connection has broken is of no more use.
		p.kill()
		return true
	default:
		return false
	}
}

// kill ends the process with its whole group. Not every agent ends when its input does.
func (p *process) kill() {
	p.stop()
	<-p.ended
	<-p.conn.Done()
}

// lastOutput keeps the end of what is written to it.
type lastOutput struct {
	mu   sync.Mutex
	text string
}

func (o *lastOutput) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = agent.LastLines(o.text+string(data), longestError)
	return len(data), nil
}

func (o *lastOutput) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text
}
