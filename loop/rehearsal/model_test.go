package rehearsal

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const secondTurn = `{"model": "m", "messages": [
	{"role": "user", "content": [{"text": "# Task: Count"}]},
	{"role": "assistant", "content": null},
	{"role": "tool", "content": "ok"}]}`

func ask(script Script) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	model := &Model{script: script}
	model.answering(wireFormats[0])(answer, httptest.NewRequest(http.MethodPost, "/", strings.NewReader(secondTurn)))
	return answer
}

func TestAReplyIsStreamedAsWordsThenCallsThenUsage(t *testing.T) {
	answer := ask(func(r Request) Reply {
		reply := r.Play(Reply{}, Use("view", Args{}).Saying(r.Task()+" "+r.Last))
		reply.Usage = &Usage{Input: 10, Cached: 5, Output: 2}
		return reply
	})
	events, ended := strings.CutSuffix(answer.Body.String(), "\n\ndata: [DONE]\n\n")
	if !ended {
		t.Fatalf("the stream has no end: %s", events)
	}
	var got []choice
	var last chunk
	for event := range strings.SplitSeq(events, "\n\n") {
		last = chunk{}
		if err := json.Unmarshal([]byte(strings.TrimPrefix(event, "data: ")), &last); err != nil {
			t.Fatal(err)
		}
		got = append(got, last.Choices...)
	}
	call := toolCall{ID: "call_1", Type: "function", Function: function{Name: "view", Arguments: "{}"}}
	want := []choice{
		{Delta: delta{Role: "assistant", Content: "Count "}},
		{Delta: delta{Role: "assistant", Content: "ok"}},
		{Delta: delta{Role: "assistant", Calls: []toolCall{call}}},
		{Delta: delta{Role: "assistant"}, Finish: "tool_calls"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if last.Usage == nil || last.Usage.Total != 17 || last.Usage.Details.Cached != 5 {
		t.Errorf("got the usage %+v, want 17 tokens of which 5 are cached", last.Usage)
	}
}

func TestAFaultIsSentInPlaceOfTheReply(t *testing.T) {
	answer := ask(func(Request) Reply {
		return Reply{Text: "Unsaid", Fault: &Fault{Status: http.StatusTooManyRequests, RetryAfter: 7}}
	})
	if answer.Code != http.StatusTooManyRequests || answer.Header().Get("Retry-After") != "7" {
		t.Errorf("got %d with %v, want 429 with Retry-After: 7", answer.Code, answer.Header())
	}
	if strings.Contains(answer.Body.String(), "Unsaid") {
		t.Errorf("the reply was sent too: %s", answer.Body)
	}
}
