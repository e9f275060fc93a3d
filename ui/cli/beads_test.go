//go:build unix && plantools

package cli_test

import (
	"encoding/json"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
)

// newBeadsWorld has bd set a project up, with its git hooks and without its daemon. bd has to be on the PATH.
func newBeadsWorld(t *testing.T) *world {
	t.Helper()
	w := newLoneWorld(t, looptest.Files{"a": "a"})
	w.setenv("BEADS_NO_DAEMON=1", "BEADS_AUTO_START_DAEMON=false", "RALPH_REVIEW=false", "RALPH_MAX_RETRIES_PER_TASK=1")
	w.Exec("bd", "init", "--quiet", "--prefix", "t")
	return w
}

// beadStatuses asks bd for the status of each issue.
func (w *world) beadStatuses(ids ...string) string {
	w.Helper()
	var issues []struct{ ID, Status string }
	w.Must(json.Unmarshal([]byte(w.Exec("bd", append([]string{"show", "--json"}, ids...)...)), &issues))
	var statuses []string
	for _, issue := range issues {
		statuses = append(statuses, issue.Status)
	}
	return strings.Join(statuses, " ")
}

func TestBeadsReadsEachResultBack(t *testing.T) {
	for _, where := range []string{"--in-place=false", "--in-place"} {
		t.Run(where, func(t *testing.T) {
			w := newBeadsWorld(t)
			w.Exec("bd", "create", "Shop", "--id", "t-1", "--type", "epic", "--description", "The whole shop.")
			w.Exec("bd", "create", "Two", "--id", "t-2", "--priority", "0", "--deps", "parent-child:t-1")
			w.Exec("bd", "create", "One", "--id", "t-3", "--priority", "1", "--acceptance", "one.txt exists")
			w.Exec("bd", "create", "Three", "--id", "t-4", "--priority", "3")
			w.Exec("bd", "dep", "add", "t-2", "t-3")
			w.commitAll()
			w.AgentAt("Three", rehearsal.Shell("bd close t-4"), looptest.GiveUp("There is no key."))

			output := w.Ralph(1, "run", where)
			w.Has(output, "Do not run bd")
			w.Lacks(output, "Not published")
			looptest.Equal(t, w.Sessions(), "One,Two,Three")
			w.Has(w.Told(event.Executor), "one.txt exists", "The whole shop.")
			looptest.Equal(t, w.beadStatuses("t-1", "t-2", "t-3", "t-4"), "open closed closed open")
			w.Has(w.Exec("bd", "comments", "t-4"), "There is no key.")
			looptest.Equal(t, w.Git("rev-parse", "HEAD"), w.Git("rev-parse", "ralph/beads"))

			w.Ralph(0, "rollback", "--all")
			looptest.Equal(t, w.beadStatuses("t-2", "t-3")+w.Read("one.txt"), "open open"+looptest.Absent)
			w.Ralph(0, "rollback", "--undo")
			looptest.Equal(t, w.beadStatuses("t-2", "t-3"), "closed closed")

			w.AgentAt("Three", rehearsal.Shell("touch three.txt"), rehearsal.Finish("Done."))
			w.Lacks(w.Ralph(0, "run", where), "uncommitted")
			looptest.Equal(t, w.beadStatuses("t-2", "t-3", "t-4"), "closed closed closed")
			// In place, the export that bd has rewritten is committed with the next task.
			if where != "--in-place" {
				looptest.Equal(t, w.Git("diff", "--name-only", "main", "HEAD", "--", ".beads"), "")
			}
		})
	}
}
