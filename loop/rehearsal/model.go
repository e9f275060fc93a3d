// Package rehearsal is a scripted model on loopback, for the demo, the tests and the
// benchmark. The real Copilot CLI talks to it as to any OpenAI-compatible provider,
// so everything but the model's replies is real. It imports only loop/event.
package rehearsal

import (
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
	go func() { _ = m.server.Serve(listener) }() // it returns only once closed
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
	request, err := parse(raw, r.Header)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply := m.script(request)
	wait := func(d time.Duration) bool {
		select {
		case <-r.Context().Done():
			return false
		case <-time.After(d):
			return true
		}
	}
	if !wait(reply.Delay) {
		return
	}
	if reply.Fault != nil {
		reply.Fault.write(w)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, c := range m.chunks(request, reply) {
		data, _ := json.Marshal(c) // plain structs always encode
		fmt.Fprintf(w, "data: %s\n\n", data)
		if reply.Pace > 0 && (http.NewResponseController(w).Flush() != nil || !wait(reply.Pace)) {
			return
		}
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// chunks cuts a reply as a provider streams it: word by word, then the calls, then the usage.
func (m *Model) chunks(request Request, reply Reply) []chunk {
	var deltas []delta
	for _, word := range words(reply.Reasoning) {
		deltas = append(deltas, delta{Reasoning: word})
	}
	for _, word := range words(reply.Text) {
		deltas = append(deltas, delta{Content: word})
	}
	finish, written := "stop", len(reply.Text)
	for i, call := range reply.Calls {
		id := fmt.Sprintf("call_%d", m.calls.Add(1))
		deltas = append(deltas, delta{Calls: []toolCall{{i, id, "function", function(call)}}})
		finish, written = "tool_calls", written+len(call.Arguments)
	}
	chunks := make([]chunk, 0, len(deltas)+1)
	add := func(c choice, u *usage) {
		c.Delta.Role = "assistant"
		chunks = append(chunks, chunk{"scripted", "chat.completion.chunk", request.Model, []choice{c}, u})
	}
	for _, d := range deltas {
		add(choice{Delta: d}, nil)
	}
	// Four bytes a token is the usual rule of thumb.
	u := usage{Prompt: len(request.Raw) / 4, Completion: written/4 + 1}
	if reply.Usage != nil {
		u.Prompt, u.Completion, u.Details.Cached = reply.Usage.Input+reply.Usage.Cached, reply.Usage.Output, reply.Usage.Cached
	}
	u.Total = u.Prompt + u.Completion
	add(choice{Finish: finish}, &u)
	return chunks
}

func words(text string) []string {
	if text == "" {
		return nil
	}
	return strings.SplitAfter(text, " ")
}
