package acp

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"ralph/loop/agent"
	"ralph/loop/looptest"
)

func TestATokenGivesOnlyItsOwnSessionsToolsWhileThatIsOpen(t *testing.T) {
	server := &toolServer{}
	defer server.close()
	offer := func(tool string) (authorization string, withdraw func()) {
		answer := func(context.Context, agent.Call) agent.Message { return agent.Message{Text: "answered"} }
		entry, withdraw, err := server.offer([]agent.Tool{agent.FinalTool[struct{}](tool, "A tool.")}, answer)
		looptest.Equal(t, err, nil)
		return entry.Http.Headers[0].Value, withdraw
	}
	isAnswered := func(authorization string, change func(*http.Request)) bool {
		const call = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "review_verdict", "arguments": {}}}`
		request, _ := http.NewRequest(http.MethodPost, "http://"+server.address+"/mcp", strings.NewReader(call))
		request.Header = http.Header{"Authorization": {authorization}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		change(request)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return strings.Contains(string(body), "answered")
	}
	asItIs := func(*http.Request) {}
	executor, _ := offer("finish_task")
	reviewer, withdraw := offer("review_verdict")

	looptest.Equal(t, isAnswered(reviewer, asItIs), true)
	looptest.Equal(t, isAnswered(executor, asItIs), false)
	looptest.Equal(t, isAnswered("Bearer wrong", asItIs), false)
	looptest.Equal(t, isAnswered("", asItIs), false)
	looptest.Equal(t, isAnswered(reviewer, func(r *http.Request) { r.Header.Set("Origin", "null") }), false)
	looptest.Equal(t, isAnswered(reviewer, func(r *http.Request) { r.Host = "localhost" }), false)
	withdraw()
	looptest.Equal(t, isAnswered(reviewer, asItIs), false)
}
