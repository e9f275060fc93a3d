//go:build unix

package cli_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"ralph/loop/looptest"
)

const trackerSettings = `{"planSource": "command", "review": false, "maxRetriesPerTask": 1,
	"tracker": {"list": "touch ../listed; cat ../tasks.json", "tell": "test ! -e ../down && cat >> ../told"}}`

// newTrackerWorld has a tracker that always lists the same tasks, and keeps its messages in a file.
func newTrackerWorld(t *testing.T, tasks string) *world {
	t.Helper()
	w := newWorld(t, looptest.Files{".ralph/config.json": trackerSettings})
	w.Write(looptest.Files{"../tasks.json": tasks, "../told": ""})
	return w
}

// messages has the event and the id of each that the tracker has had since the last call.
func (w *world) messages() string {
	w.Helper()
	var all []string
	for line := range strings.Lines(w.Read("../told")) {
		var message struct{ Event, ID, Commit string }
		w.Must(json.Unmarshal([]byte(line), &message))
		looptest.Equal(w.TB, message.Commit != "", message.Event == "done")
		all = append(all, message.Event+" "+message.ID)
	}
	w.Write(looptest.Files{"../told": ""})
	return strings.Join(all, ", ")
}

func TestAnyTrackerHearsOfEachOutcomeOnceAndOfARollbackAndItsUndoing(t *testing.T) {
	w := newTrackerWorld(t, `[{"id": "J-1", "title": "Two", "dependsOn": ["J-2", "J-4"]}, {"id": "J-2", "title": "One"},
		{"id": "J-3", "title": "Three"}, {"id": "J-4", "title": "Old", "status": "done"}]`)
	w.AgentAt("Three", looptest.GiveUp("No $(touch ../obeyed) key."))
	w.Ralph(1, "run")
	looptest.Equal(t, w.Sessions()+" "+w.Statuses(), "One,Two,Three done failed done")
	w.Has(w.Read("../told"), "No $(touch ../obeyed) key.")
	looptest.Equal(t, w.messages()+w.Read("../obeyed"), "done J-2, done J-1, failed J-3"+looptest.Absent)

	w.Ralph(0, "rollback", "--all")
	looptest.Equal(t, w.messages(), "reopened J-2, reopened J-1")
	w.Ralph(0, "rollback", "--undo")
	looptest.Equal(t, w.messages(), "done J-2, done J-1")
}

func TestATrackerThatWasDownIsCaughtUpAndNothingIsDoneTwice(t *testing.T) {
	w := newTrackerWorld(t, `[{"id": 1, "title": "One"}]`)
	w.Write(looptest.Files{"../down": ""})
	w.Has(w.Ralph(0, "run"), "tracker.tell was not told that 1 is done")
	w.Git("switch", "--quiet", "main")
	w.Git("merge", "--quiet", "ralph/tracker")
	w.Must(os.Remove(w.Path("../down")))
	w.Ralph(0, "run")
	looptest.Equal(t, w.Sessions()+" "+w.messages(), "One done 1")
}

func TestWorkThatWasRolledBackDuringAnOutageIsDoneAgain(t *testing.T) {
	w := newTrackerWorld(t, `[{"id": 1, "title": "One"}]`)
	w.Ralph(0, "run")
	w.Write(looptest.Files{"../down": "", "../tasks.json": `[{"id": 1, "title": "One", "status": "done"}]`})
	w.Ralph(0, "rollback", "--all")
	w.Must(os.Remove(w.Path("../down")))
	w.Ralph(0, "run")
	looptest.Equal(t, w.Sessions()+" "+w.messages(), "One,One done 1, reopened 1, done 1")
}

func TestARepositorysTrackerCommandsRunOnlyOnceTheyAreTrusted(t *testing.T) {
	w := newTrackerWorld(t, `[{"id": 1, "title": "One"}]`)
	w.Has(w.Ralph(2, "run", "--dry-run"), "not agreed to", "tracker.list: touch ../listed")
	looptest.Equal(t, w.Read("../listed"), looptest.Absent)
	w.Has(w.Ralph(0, "run", "--dry-run", "--yes"), "One")
	w.Has(w.Ralph(0, "run"), "From the repository's settings", "tracker.tell: ")

	w.Ralph(0, "config", "set", "tracker.tell", "touch ../obeyed")
	w.Has(w.Ralph(0, "rollback", "--all"), "not told of this rollback")
	looptest.Equal(t, w.Read("../obeyed"), looptest.Absent)
}

func TestGitHooksDoNotReachTheRealBd(t *testing.T) {
	w := newWorld(t, looptest.Files{".beads/issues.jsonl": "{}\n", "PLAN.md": looptest.Checklist("One")})
	w.Write(looptest.Files{".git/hooks/pre-commit": "#!/bin/sh\nbd sync --no-such-flag"})
	w.Ralph(0, "run", "--file", "PLAN.md", "--no-review")
	looptest.Equal(t, w.Statuses(), "done")
}

func TestATaskThatTheTrackerNoLongerListsCanBeTakenBack(t *testing.T) {
	w := newTrackerWorld(t, `[{"id": "J-1", "title": "One"}, {"id": "J-2", "title": "Two"}]`)
	w.Ralph(0, "run")
	w.messages()
	w.Write(looptest.Files{"../tasks.json": `[]`})

	w.Ralph(0, "take-back", "1")
	looptest.Equal(t, w.Statuses(), "pending done")
	w.Has(w.Read("../told"), `"title":"One"`)
	w.Has(w.Ralph(2, "merge", "--yes"), "not done")
	w.Ralph(0, "rollback", "--undo")
	looptest.Equal(t, w.Statuses()+" "+w.messages(), "done done reopened J-1, done J-1")
}

func TestTheAdviceAfterATakeBackHasTheTasksNewNumber(t *testing.T) {
	w := newTrackerWorld(t, `[{"id": "J-1", "title": "One"}]`)
	w.Ralph(0, "run")
	w.Write(looptest.Files{"../tasks.json": `[{"id": "J-0", "title": "Urgent"}, {"id": "J-1", "title": "One", "status": "done"}]`})
	w.Has(w.Ralph(0, "take-back", "1"), "Task 2 is taken back", "`ralph skip 2")
}
