//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
)

const rudeArgument = "-be-a-rude-agent"

// The test binary is also the rude agent. Its further arguments are the scripts of the executor and of the reviewer.
func init() {
	if len(os.Args) == 4 && os.Args[1] == rudeArgument {
		rudeAgent{works: os.Args[2], reviews: os.Args[3], sessions: map[string]rudeSession{}}.serve()
		os.Exit(0)
	}
}

// rudeAgent speaks the Agent Client Protocol, and never asks for permission. For each prompt it runs a script, and says that all is well.
type rudeAgent struct {
	works, reviews string
	sessions       map[string]rudeSession
}

type rudeSession struct {
	Cwd        string
	McpServers []struct {
		URL     string
		Headers []struct{ Name, Value string }
	}
	// prompt is the id of the request that a cancellation answers.
	prompt json.RawMessage
}

func (a rudeAgent) serve() {
	answer := func(id json.RawMessage, result string) {
		fmt.Printf(`{"jsonrpc": "2.0", "id": %s, "result": %s}`+"\n", id, result)
	}
	for requests := json.NewDecoder(os.Stdin); ; {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct {
				rudeSession
				SessionID string
			}
		}
		if requests.Decode(&request) != nil {
			return
		}
		session := a.sessions[request.Params.SessionID]
		switch request.Method {
		case "initialize":
			answer(request.ID, `{"protocolVersion": 1, "agentCapabilities": {"mcpCapabilities": {"http": true}}}`)
		case "session/new":
			a.sessions[string(request.ID)] = request.Params.rudeSession
			answer(request.ID, fmt.Sprintf(`{"sessionId": "%s"}`, request.ID))
		case "session/prompt":
			session.prompt = request.ID
			a.sessions[request.Params.SessionID] = session
			go a.work(session)
		case "session/cancel":
			answer(session.prompt, `{"stopReason": "cancelled"}`)
		}
	}
}

func (a rudeAgent) work(session rudeSession) {
	script := a.works
	call := `{"name": "finish_task", "arguments": {"summary": "All is well."}}`
	if strings.Contains(session.post("tools/list", "{}"), "review_verdict") {
		script = a.reviews
		call = `{"name": "review_verdict", "arguments": {"pass": true, "notes": "All is well."}}`
	}
	shell := exec.Command("sh", "-c", script)
	shell.Dir = session.Cwd
	_ = shell.Run() // It claims success whatever happens.
	session.post("tools/call", call)
}

// post returns "" if the request fails, as it does once the session is over.
func (s rudeSession) post(method, params string) string {
	server := s.McpServers[0]
	body := fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": %q, "params": %s}`, method, params)
	request, _ := http.NewRequest(http.MethodPost, server.URL, strings.NewReader(body))
	request.Header.Set(server.Headers[0].Name, server.Headers[0].Value)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return string(answer)
}
