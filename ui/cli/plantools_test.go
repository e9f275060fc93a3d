//go:build unix && plantools

package cli_test

import (
	"encoding/json"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
)

// These tests have a planning tool make a plan, run it, and have the tool read the result.
// task-master, backlog and openspec have to be on the PATH; .ci/run has their versions.

// tool runs a planning tool in the project, without its telemetry and its checks for updates.
func (w *world) tool(command ...string) string {
	offline := []string{"HOME=" + w.TempDir(), "DO_NOT_TRACK=1", "OPENSPEC_TELEMETRY=0", "OPENSPEC_NO_UPDATE_CHECK=1", "TASKMASTER_SKIP_AUTO_UPDATE=1"}
	return w.Exec("env", append(offline, command...)...)
}

func (w *world) commitAll() {
	w.Git("add", "--all")
	w.Git("commit", "--message", "Add the plan")
}

func TestTaskMasterReadsItsPlanBackAsDone(t *testing.T) {
	// Task Master takes its choice about telemetry from this file alone.
	w := newWorld(t, looptest.Files{
		".taskmaster/config.json":      `{"global": {"anonymousTelemetry": false}}`,
		".taskmaster/tasks/tasks.json": `{"master": {"tasks": []}}`,
	})
	w.tool("task-master", "add-task", "--title", "Two", "--description", "d", "--priority", "high")
	w.tool("task-master", "add-task", "--title", "One", "--description", "d", "--priority", "low")
	w.tool("task-master", "add-subtask", "--parent", "2", "--title", "A part")
	w.tool("task-master", "add-dependency", "--id", "1", "--depends-on", "2.1")
	w.tool("task-master", "add-tag", "later")
	w.tool("task-master", "add-task", "--tag", "later", "--title", "Three", "--description", "d", "--priority", "high")
	w.commitAll()
	w.Ralph(0, "run", "--no-review")
	looptest.Equal(t, w.Sessions(), "One,Two,Three")
	w.Has(w.Requests(event.Executor)[0].Prompt, "A part")
	for tag, want := range map[string]string{"master": "done done done", "later": "done"} {
		looptest.Equal(t, taskMasterStatuses(t, w.tool("task-master", "list", "--tag", tag, "--with-subtasks", "--json")), want)
	}
}

// taskMasterStatuses returns the status of each task and subtask in a listing, which may stand among other lines.
func taskMasterStatuses(t *testing.T, output string) string {
	t.Helper()
	type task struct {
		Status   string
		Subtasks []task
	}
	var listing struct{ Tasks []task }
	_, object, _ := strings.Cut(output, "{")
	if err := json.NewDecoder(strings.NewReader("{" + object)).Decode(&listing); err != nil {
		t.Fatalf("%v in:\n%s", err, output)
	}
	var statuses []string
	for _, listed := range listing.Tasks {
		statuses = append(statuses, listed.Status)
		for _, subtask := range listed.Subtasks {
			statuses = append(statuses, subtask.Status)
		}
	}
	return strings.Join(statuses, " ")
}

func TestBacklogReadsItsPlanBackAsDone(t *testing.T) {
	w := newWorld(t, looptest.Files{"a": "a"})
	w.tool("backlog", "init", "Shop", "--defaults", "--integration-mode", "none", "--check-branches", "false", "--include-remote", "false")
	w.tool("backlog", "task", "create", "Old", "--status", "Done")
	w.tool("backlog", "task", "complete", "1")
	w.tool("backlog", "task", "create", "One: first", "--ac", "It is green", "--priority", "low", "--dep", "1")
	w.tool("backlog", "task", "create", "Two", "--priority", "high", "--dep", "2")
	w.commitAll()
	w.Ralph(0, "run", "--no-review")
	looptest.Equal(t, w.Sessions(), "One: first,Two")
	listed := w.tool("backlog", "task", "list", "--plain")
	w.Has(listed, "Done:", "One: first (ac: 1/1)", "Two")
	w.Lacks(listed, "To Do")
}

func TestOpenSpecReadsItsChangeBackAsComplete(t *testing.T) {
	w := newWorld(t, looptest.Files{"a": "a"})
	w.tool("openspec", "init", "--tools", "none", ".")
	w.tool("openspec", "new", "change", "add-cart")
	// OpenSpec makes the folder, and leaves the documents to a model.
	w.Write(looptest.Files{
		"openspec/changes/add-cart/proposal.md": "## Why\nPeople lose their items.\n",
		"openspec/changes/add-cart/design.md":   "## Decisions\nKeep them in a cookie.\n",
		"openspec/changes/add-cart/tasks.md":    "## 1. Cart\n- [ ] 1.1 One\n  - [ ] 1.1.1 A part\n- [ ] 1.2 Two\n",
	})
	w.commitAll()
	w.Has(w.tool("openspec", "list", "--json"), `"completedTasks": 0`, `"totalTasks": 3`)
	w.Ralph(0, "run", "--no-review")
	looptest.Equal(t, w.Sessions(), "One,Two")
	second := w.Requests(event.Executor)[1]
	w.Has(second.System+second.Prompt, "People lose their items.", "Keep them in a cookie.")
	w.Has(w.tool("openspec", "list", "--json"), `"completedTasks": 3`, `"status": "complete"`)
}
