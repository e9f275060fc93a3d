//go:build unix

package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ralph/loop/event"
)

func run(t *testing.T, r *Runner, c Check, root, tree string) Result {
	t.Helper()
	result, err := r.Run(t.Context(), c, Subject{Root: root, Tree: tree, Code: tree}, func(event.Body) {})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAPassIsReusedOnItsTreeAndAFailureNever(t *testing.T) {
	r := &Runner{}
	root := folder(t, nil)
	c := command("test -e ran || { : > ran; exit 1; }")
	for i, want := range []struct {
		tree    string
		outcome event.Outcome
		reused  bool
	}{{"a", event.CheckFailed, false}, {"a", event.CheckFlaky, false}, {"a", event.CheckFlaky, true}, {"b", event.CheckPassed, false}} {
		if got := run(t, r, c, root, want.tree); got.Outcome != want.outcome || got.Reused != want.reused {
			t.Errorf("run %d: got %+v, want %+v", i+1, got, want)
		}
	}
}

func TestACheckThatHangsFailsAtItsLimit(t *testing.T) {
	got := run(t, &Runner{Env: os.Environ(), Timeout: time.Millisecond}, command("sleep 600 & sleep 600"), folder(t, nil), "")
	if got.Outcome != event.CheckFailed || !strings.Contains(got.Output, "stopped after 1ms") {
		t.Errorf("got %+v", got)
	}
}

func TestAPythonCheckUsesAnEnvironmentMadeAfterItWasFound(t *testing.T) {
	root := folder(t, files{"pytest.ini": "", "test_a.py": "", "later/bin/python3": "#!/bin/sh\necho in the environment; exit 1\n"})
	c := Detect(root, ".", nil)[0]
	if err := os.Chmod(filepath.Join(root, "later/bin/python3"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(filepath.Join(root, "later"), filepath.Join(root, ".venv")); err != nil {
		t.Fatal(err)
	}
	if got := run(t, &Runner{}, c, root, ""); !strings.Contains(got.Output, "in the environment") || Detect(root, ".", nil)[0].Name != c.Name {
		t.Errorf("got %+v", got)
	}
}
