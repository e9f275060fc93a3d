// Package rehearsal is a scripted model on loopback, for the demo, the tests and the
// benchmark. The real Copilot CLI talks to it as to any OpenAI-compatible provider,
// so everything but the model's replies is real. It imports only loop/event.
package rehearsal

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

// Script answers one request. It may be called from several goroutines.
type Script func(Request) Reply

// Model is a running scripted model.
type Model struct {
	url    string
	server *http.Server
	script Script
	calls  atomic.Int64
}

// Start serves the script on a free port of the loopback address.
func Start(script Script) (*Model, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the scripted model: %w", err)
	}
	m := &Model{url: "http://" + listener.Addr().String() + "/v1", script: script}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", m.complete)
	m.server = &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	// Serve returns only once the model is closed.
	go func() { _ = m.server.Serve(listener) }()
	return m, nil
}

// Env is the environment that points Copilot at this model and nowhere else.
func (m *Model) Env() []string {
	return []string{
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false",
		"COPILOT_PROVIDER_BASE_URL=" + m.url, "COPILOT_MODEL=gpt-4.1",
	}
}

// Close stops the model.
func (m *Model) Close() error { return m.server.Close() }

func (m *Model) complete(w http.ResponseWriter, r *http.Request) {
	raw, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	request, err := parseRequest(raw, r.Header)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply := m.script(request)
	if !sleep(r.Context(), reply.Delay) {
		return
	}
	if reply.Fault != nil {
		reply.Fault.write(w)
		return
	}
	stream(r.Context(), w, m.chunks(request, reply), reply.Pace)
}

// stream sends the chunks as server-sent events, with a pause after each.
func stream(ctx context.Context, w http.ResponseWriter, chunks []chunk, pause time.Duration) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, c := range chunks {
		// Plain structs always encode.
		data, _ := json.Marshal(c)
		fmt.Fprintf(w, "data: %s\n\n", data)
		if pause <= 0 {
			continue
		}
		if err := http.NewResponseController(w).Flush(); err != nil {
			return
		}
		if !sleep(ctx, pause) {
			return
		}
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// sleep reports whether the client is still there afterwards.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// chunks cuts a reply as a provider streams it: word by word, then the calls, then the usage.
func (m *Model) chunks(request Request, reply Reply) []chunk {
	var chunks []chunk
	for _, word := range words(reply.Reasoning) {
		chunks = append(chunks, newChunk(request, delta{Reasoning: word}))
	}
	for _, word := range words(reply.Text) {
		chunks = append(chunks, newChunk(request, delta{Content: word}))
	}
	for i, call := range reply.Calls {
		id := fmt.Sprintf("call_%d", m.calls.Add(1))
		wireCall := toolCall{Index: i, ID: id, Type: "function", Function: function(call)}
		chunks = append(chunks, newChunk(request, delta{Calls: []toolCall{wireCall}}))
	}
	last := newChunk(request, delta{})
	last.Choices[0].Finish = "stop"
	if len(reply.Calls) > 0 {
		last.Choices[0].Finish = "tool_calls"
	}
	last.Usage = usageOf(request, reply)
	return append(chunks, last)
}

func newChunk(request Request, d delta) chunk {
	d.Role = "assistant"
	return chunk{ID: "scripted", Object: "chat.completion.chunk", Model: request.Model, Choices: []choice{{Delta: d}}}
}

// usageOf is the usage that the script gives, or else an estimate.
func usageOf(request Request, reply Reply) *usage {
	const bytesPerToken = 4
	var u usage
	if given := reply.Usage; given != nil {
		u.Prompt = given.Input + given.Cached
		u.Completion = given.Output
		u.Details.Cached = given.Cached
	} else {
		written := len(reply.Text)
		for _, call := range reply.Calls {
			written += len(call.Arguments)
		}
		u.Prompt = len(request.Raw) / bytesPerToken
		u.Completion = written/bytesPerToken + 1
	}
	u.Total = u.Prompt + u.Completion
	return &u
}

func words(text string) []string {
	if text == "" {
		return nil
	}
	return strings.SplitAfter(text, " ")
}
