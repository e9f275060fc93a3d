// Package rehearsal is a scripted model on loopback, for the demo, the tests and the benchmark. The real Copilot CLI talks
// to it as to a provider of one's own or, with an Account, as to GitHub. Other agents take it for their vendor.
// So everything but the replies is real. It imports only loop/event.
package rehearsal

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// Script answers one request. It may be called from several goroutines.
type Script func(Request) Reply

// Model is a running scripted model.
type Model struct {
	url     string
	server  *http.Server
	script  Script
	account *Account // nil for a provider of one's own
	calls   atomic.Int64
	replies atomic.Int64
}

// wireFormat is one of the three ways in which Copilot talks to a model.
type wireFormat struct {
	path   string
	parse  func(raw []byte) (Request, error)
	stream func(answer) []serverEvent
}

var wireFormats = []wireFormat{
	{path: chatPath, parse: parseChat, stream: streamChat},
	{path: messagesPath, parse: parseMessages, stream: streamMessages},
	{path: responsesPath, parse: parseResponses, stream: streamResponses},
}

// answer is a reply with all that a wire format has to say beside it.
type answer struct {
	Reply
	// id is unique, since Claude Code joins the replies that share one.
	id      string
	model   string
	callIDs []string
	usage   Usage
}

// serverEvent is one server-sent event. Its name is "" in a format that has none.
type serverEvent struct{ name, data string }

func newServerEvent[T any](name string, data T) serverEvent {
	return serverEvent{name: name, data: encode(data)}
}

func encode[T any](value T) string {
	encoded, _ := json.Marshal(value) // Plain structs always encode.
	return string(encoded)
}

// Start serves the script on a free port of the loopback address, as a provider of the user's own.
func Start(script Script) (*Model, error) { return start(script, nil) }

// StartSignedIn is Start for a user who is signed in to Copilot.
func StartSignedIn(script Script, account Account) (*Model, error) { return start(script, &account) }

func start(script Script, account *Account) (*Model, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the scripted model: %w", err)
	}
	m := &Model{url: "http://" + listener.Addr().String(), script: script, account: account}
	mux := http.NewServeMux()
	for _, format := range wireFormats {
		// A provider's address ends in /v1, and GitHub's does not.
		name := strings.TrimPrefix(format.path, "/v1")
		mux.HandleFunc("POST "+name, m.answering(format))
		mux.HandleFunc("POST /v1"+name, m.answering(format))
	}
	if account != nil {
		account.serve(mux, m.url)
	}
	m.server = &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	// Serve returns only once the model is closed.
	go func() { _ = m.server.Serve(listener) }()
	return m, nil
}

// Env is the environment that points Copilot at this model and nowhere else.
func (m *Model) Env() []string {
	if m.account == nil {
		return []string{"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_PROVIDER_BASE_URL=" + m.url + "/v1", "COPILOT_MODEL=gpt-4.1"}
	}
	return append(m.ProxyEnv(),
		"COPILOT_OFFLINE=false", "COPILOT_AUTO_UPDATE=false", "COPILOT_PROVIDER_BASE_URL=", "COPILOT_MODEL=",
		"COPILOT_API_URL="+m.url, "COPILOT_DEBUG_GITHUB_API_URL="+m.url, "COPILOT_GITHUB_TOKEN="+Token,
	)
}

// URL is the model's address.
func (m *Model) URL() string { return m.url }

// ProxyEnv makes this server a program's proxy. As one it refuses everything, so that no request leaves the machine.
func (m *Model) ProxyEnv() []string {
	return []string{"HTTPS_PROXY=" + m.url, "HTTP_PROXY=" + m.url, "NO_PROXY=127.0.0.1", "https_proxy=" + m.url, "http_proxy=" + m.url, "no_proxy=127.0.0.1"}
}

// Close stops the model.
func (m *Model) Close() error { return m.server.Close() }

func (m *Model) answering(format wireFormat) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		raw, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		request, err := format.parse(raw)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		request.Raw = raw
		request.Header = r.Header
		request.Path = format.path
		offered := dialect(request.Tools)
		request.Tools = offered.plain()
		reply := offered.translate(m.script(request))
		if !sleep(r.Context(), reply.Delay) {
			return
		}
		if reply.Fault != nil {
			reply.Fault.write(w)
			return
		}
		send(r.Context(), w, format.stream(m.complete(request, reply)), reply.Pace)
	}
}

func (m *Model) complete(request Request, reply Reply) answer {
	a := answer{Reply: reply, id: fmt.Sprintf("scripted_%d", m.replies.Add(1)), model: request.Model, usage: usageOf(request, reply)}
	for range reply.Calls {
		a.callIDs = append(a.callIDs, fmt.Sprintf("call_%d", m.calls.Add(1)))
	}
	if m.account != nil && !m.account.ByRequest && a.usage.Credits == 0 {
		a.usage.Credits = creditsFor(request.Model, a.usage)
	}
	return a
}

// usageOf is the usage that the script gives, or else an estimate.
func usageOf(request Request, reply Reply) Usage {
	const bytesPerToken = 4
	if reply.Usage != nil {
		return *reply.Usage
	}
	written := len(reply.Text)
	for _, call := range reply.Calls {
		written += len(call.Arguments)
	}
	return Usage{Input: len(request.Raw) / bytesPerToken, Output: written/bytesPerToken + 1}
}

// billed is what GitHub adds to the end of a reply in any format.
type billed struct {
	NanoCredits int64 `json:"total_nano_aiu"`
}

func (a answer) billed() *billed {
	if a.usage.Credits == 0 {
		return nil
	}
	return &billed{NanoCredits: int64(a.usage.Credits * 1e9)}
}

// send writes the events, with a pause after each.
func send(ctx context.Context, w http.ResponseWriter, events []serverEvent, pause time.Duration) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, e := range events {
		if e.name != "" {
			fmt.Fprintf(w, "event: %s\n", e.name)
		}
		fmt.Fprintf(w, "data: %s\n\n", e.data)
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

func words(text string) []string {
	if text == "" {
		return nil
	}
	return strings.SplitAfter(text, " ")
}

func (f *Fault) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	if f.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(f.RetryAfter))
	}
	w.WriteHeader(f.Status)
	_ = json.NewEncoder(w).Encode(map[string]map[string]string{"error": {"message": f.Message, "code": f.Code}})
}
