package acp

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"ralph/loop/agent"
)

// serverName is what agents put before the names of Ralph's tools.
const serverName = "ralph"

// toolServer offers Ralph's tools over MCP on the loopback address. Each session has a
// token of its own, which only the agent is told, and which gives only that session's tools.
type toolServer struct {
	mu      sync.Mutex
	server  *http.Server // nil until a session needs it
	address string
	// sessions are found by a digest of their Authorization header, so that the time of a look-up tells nothing about a token.
	sessions map[[sha256.Size]byte]http.Handler
}

// offer serves one session's tools until they are withdrawn. answer gives each call its result.
func (t *toolServer) offer(tools []agent.Tool, answer func(context.Context, agent.Call) agent.Message) (entry sdk.McpServer, withdraw func(), err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.listen(); err != nil {
		return sdk.McpServer{}, nil, err
	}
	authorization := "Bearer " + rand.Text()
	key := sha256.Sum256([]byte(authorization))
	t.sessions[key] = handlerOf(tools, answer)
	withdraw = func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.sessions, key)
	}
	headers := []sdk.HttpHeader{{Name: "Authorization", Value: authorization}}
	return sdk.McpServer{Http: &sdk.McpServerHttpInline{Type: "http", Name: serverName, Url: "http://" + t.address + "/mcp", Headers: headers}}, withdraw, nil
}

func (t *toolServer) listen() error {
	if t.server != nil {
		return nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("serve Ralph's tools on the loopback address: %w", err)
	}
	server := &http.Server{Handler: t, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	t.server = server
	t.address = listener.Addr().String()
	t.sessions = map[[sha256.Size]byte]http.Handler{}
	// Serve returns only once the server is closed.
	go func() { _ = server.Serve(listener) }()
	return nil
}

func (t *toolServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	t.mu.Lock()
	handler := t.sessions[sha256.Sum256([]byte(r.Header.Get("Authorization")))]
	address := t.address
	t.mu.Unlock()
	// A web page can reach this port too, but then names an origin or another host.
	if handler == nil || r.Host != address || r.Header.Get("Origin") != "" {
		http.Error(w, "Only an agent's open session may use these tools.", http.StatusForbidden)
		return
	}
	handler.ServeHTTP(w, r)
}

func handlerOf(tools []agent.Tool, answer func(context.Context, agent.Call) agent.Message) http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: serverName, Version: "1"}, nil)
	for _, tool := range tools {
		declared := &mcp.Tool{
			Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema,
			// Some agents would otherwise ask for permission in a form of their own.
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
		}
		server.AddTool(declared, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result := answer(ctx, agent.Call{Tool: tool.Name, Arguments: request.Params.Arguments})
			return &mcp.CallToolResult{IsError: result.Failed, Content: []mcp.Content{&mcp.TextContent{Text: result.Text}}}, nil
		})
	}
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
}

func (t *toolServer) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.server != nil {
		_ = t.server.Close() // Nobody is left to be served.
		t.server = nil
	}
}
