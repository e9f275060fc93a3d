//go:build unix

package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/loop/workspace"
	"ralph/ui/cli/clitest"
)

// runWithBreak runs the plan's one task, and calls meanwhile after the agent's command and before its claim.
func (w *world) runWithBreak(command string, meanwhile func()) clitest.Result {
	reached := make(chan struct{})
	resume := make(chan struct{})
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		if r.Turn == 1 {
			close(reached)
			<-resume
		}
		return r.Play(rehearsal.Shell(command), rehearsal.Finish("Done."))
	})
	ended := make(chan clitest.Result, 1)
	go func() { ended <- w.Run(clitest.RunPlan()...) }()
	select {
	case early := <-ended:
		return early
	case <-reached:
	}
	func() {
		defer close(resume)
		meanwhile()
	}()
	return <-ended
}

// history is what the screen reads of the last run.
func (w *world) history() *loop.History {
	repo, err := gitops.Open(w.Root)
	w.Must(err)
	w.Cleanup(repo.Close)
	found, err := loop.Find(repo, "")
	w.Must(err)
	return loop.NewHistory(repo, found.Run, found.State)
}

func TestARunningTasksWorkspaceCanBeSeenButNotCleaned(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Expect(0, w.runWithBreak("echo so far > half", func() {
		var report struct{ Tasks []struct{ Workspace string } }
		w.Must(json.Unmarshal([]byte(w.Ralph(0, "status", "--json")), &report))
		place := report.Tasks[0].Workspace
		w.Has(w.Ralph(0, "status"), "workspace: "+place)
		diff, err := w.history().Diff(w.Context(), event.Scope{Task: "one"})
		w.Must(err)
		w.Has(diff, "+so far")
		looptest.Equal(t, w.Read("half"), looptest.Absent)

		w.Has(w.Ralph(0, "clean", "--yes"), "stay while a run is live")
		w.Has(w.Ralph(2, "clean", "--yes", "--all"), "another Ralph")
		_, err = os.Stat(filepath.Join(place, "half"))
		w.Must(err)
	}))
	w.Lacks(w.Ralph(0, "status"), "workspace")
}

func TestABranchThatLagsIsSaidOnceAndShownByStatus(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), "app.txt": "old\n"})
	output := w.Expect(1, w.runWithBreak("echo agent > app.txt", func() { w.Write(looptest.Files{"app.txt": "mine\n"}) }))
	looptest.Equal(t, strings.Count(output, "stays behind"), 1)
	w.Has(output, "`ralph run` brings the branch up to date")
	w.Has(w.Ralph(0, "status"), "ralph/plan is 1 task behind the run", "app.txt", "git log -p ralph/plan..")
	w.Has(w.Ralph(0, "status", "--json"), `"behind":{"reason":`, `"tasks":1`)

	w.Git("stash", "--quiet")
	w.Has(w.Ralph(0, clitest.RunPlan()...), "has caught up")
	w.Lacks(w.Ralph(0, "status"), "behind")
}

func TestTheProgressFileIsShownThoughNoCommitHoldsIt(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), ".ralph/config.json": `{"commitProgress": false}`})
	w.Ralph(0, clitest.RunPlan()...)
	w.Lacks(w.Git("ls-files"), "PROGRESS.md")
	text, err := w.history().Progress()
	w.Must(err)
	w.Has(text, "Did One.")
}

func TestCleanReclaimsWorkspacesAndSaysHowMuchTheyHeld(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), ".gitignore": "data\n"})
	w.Write(looptest.Files{"data": strings.Repeat("x", 3_000_000)})
	w.Ralph(0, clitest.RunPlan()...)
	w.Has(w.Ralph(0, "clean", "--dry-run"), "workspace "+workspace.List(w.Root)[0].Dir+": 3.0 MB")
	w.Ralph(2, "clean")
	w.Has(w.Ralph(0, "clean", "--yes"), "The workspaces held 3.0 MB.")
	looptest.Equal(t, len(workspace.List(w.Root)), 0)
	looptest.Equal(t, w.Statuses(), "done")
}

func TestAWorkspaceWithTheOnlyCopyOfAFileGoesOnlyWithAll(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Agent(rehearsal.Shell("touch one; echo "+looptest.Credential+" > id_rsa"), rehearsal.Finish("Done."))
	w.Ralph(0, clitest.RunPlan()...)
	w.Has(w.Ralph(0, "clean", "--yes"), "id_rsa", "stays unless you pass --all")
	looptest.Equal(t, len(workspace.List(w.Root)), 1)
	w.Has(w.Ralph(0, "clean", "--yes", "--all"), "id_rsa", "The workspaces held")
	looptest.Equal(t, len(workspace.List(w.Root)), 0)
}

func TestCleanSparesWhatWasSetAsideOfTheAgentsWork(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two"), ".gitignore": "local.conf\n"})
	w.Write(looptest.Files{"local.conf": "mine\n"})
	w.AgentAt("One", rehearsal.Shell("touch one; echo agent >> local.conf"), rehearsal.Finish("Done."))
	w.Has(w.Ralph(0, clitest.RunPlan()...), "set-aside")
	w.Has(w.Ralph(0, "clean", "--yes"), "stays unless you pass --all")
}

func TestWhatIsKeptOutlastsCleanUntilItIsDroppedByName(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Ralph(0, clitest.RunPlan()...)
	w.Commit(looptest.Files{"mine": "my work"})
	w.Has(w.Ralph(0, "rollback", "--all"), "Kept as commit")
	name := w.Git("for-each-ref", "--format=%(refname:lstrip=3)", "refs/ralph/kept")
	w.Has(w.Ralph(0, "status"), name+"  your commits", "git restore --source "+name+" -- FILE")

	w.Ralph(0, "clean", "--all", "--yes")
	w.Has(w.Ralph(0, "status"), "no run", name)
	w.Has(w.Ralph(0, "status", "--json"), `"kept":[{"name":"`+name)
	w.Git("restore", "--source", name, "--", "mine")
	looptest.Equal(t, w.Read("mine"), "my work")

	w.Has(w.Ralph(0, "__complete", "clean", "--drop", ""), name+"\tyour commits")
	w.Has(w.Ralph(2, "clean", "--drop", ""), "nothing is kept under")
	w.Ralph(2, "clean", "--drop", name, "--all")
	w.Has(w.Ralph(0, "clean", "--drop", name, "--dry-run"), "would give up")
	w.Has(w.Ralph(0, "clean", "--drop", name), "Gave up your commits")
	looptest.Equal(t, w.Git("for-each-ref", "refs/ralph"), "")
}
