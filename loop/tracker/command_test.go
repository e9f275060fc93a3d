//go:build unix

package tracker

import (
	"context"
	"fmt"
	"testing"
)

func TestACommandThatMisbehavesIsStoppedAndNamed(t *testing.T) {
	for line, want := range map[string]string{
		"echo '[]'; echo sign in first >&2; exit 3": "exit status 3\nsign in first",
		"cat /dev/zero": "more than 32 MB",
	} {
		_, err := Command{ListLine: line}.List(t.Context())
		expect(t, fmt.Sprint(err), "tracker.list", want)
	}
}

func TestACommandThatRunsOutOfTimeIsAnOutageAndNoRefusal(t *testing.T) {
	ctx, cancel := context.WithTimeoutCause(t.Context(), 0, errTooSlow)
	defer cancel()
	told := Told{Save: func() error { return nil }}
	err := Command{TellLine: "sleep 1000"}.Tell(ctx, News{ID: "1", Outcome: Done}, &told)
	expect(t, fmt.Sprint(err), "did not end within")
	if IsRefusal(err) || told.Closed != Perhaps {
		t.Errorf("got %v, and the fact %q", err, told.Closed)
	}
}
