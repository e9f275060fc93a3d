//go:build unix

package cli_test

import (
	"os"
	"strings"
	"testing"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/control"
	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

const mergeTask = "Merge main into this branch"

// finish runs a plan to its end in the background, so that the checkout stays on main.
func (w *world) finish(plan string) string {
	w.Helper()
	w.detach(plan)
	return w.Ralph(0, "wait")
}

// commitOnMain is for a checkout that is on the run's branch, and goes back there.
func (w *world) commitOnMain(files looptest.Files) {
	w.Helper()
	w.Git("switch", "--quiet", "main")
	w.Commit(files)
	w.Git("switch", "--quiet", "-")
}

func (w *world) tip(branch string) string { return w.Git("rev-parse", branch) }

// follow types the command that some output has in backquotes after a text.
func (w *world) follow(output, after string) {
	w.Helper()
	_, rest, _ := strings.Cut(output, after+"`")
	line, _, _ := strings.Cut(rest, "`")
	if args, isRalphs := strings.CutPrefix(line, "ralph "); isRalphs {
		w.Ralph(0, strings.Fields(args)...)
		return
	}
	w.Exec("sh", "-c", line)
}

func TestAMergeReplacesOnlyThePlanThatTheRunHasAndCanBeUndone(t *testing.T) {
	w := newWorld(t, looptest.Files{"README.md": "x"})
	plan := looptest.Checklist("One")
	w.Write(looptest.Files{"PLAN.md": plan, "README.md": "edited"})
	w.Has(w.finish("PLAN.md"), "`ralph merge --run ralph/plan`")
	before := w.tip("main")
	w.Has(w.Ralph(0, "sync"), "up to date")
	w.Has(w.Ralph(2, "merge"), "--yes")
	w.Has(w.Ralph(2, "merge", "--message", "x"), "--squash")
	w.isTyped = true
	w.stdin = "n\n"
	w.Has(w.Ralph(1, "merge"), "Merge ralph/plan into main?", "Nothing is merged")
	w.stdin = "y\n"
	for name, text := range map[string]string{"PLAN.md": plan + "More.\n", "one.txt": "mine"} {
		w.Write(looptest.Files{name: text})
		w.Has(w.Ralph(2, "merge"), name+" is in the way", "git stash")
		looptest.Equal(t, w.Read(name)+w.tip("main"), text+before)
		w.Must(os.Remove(w.Path(name)))
		w.Write(looptest.Files{"PLAN.md": plan})
	}

	merged := w.Ralph(0, "merge")
	looptest.Equal(t, w.tip("main")+w.Git("status", "--porcelain"), w.tip("ralph/plan")+" M README.md")
	w.Has(w.Read("PLAN.md"), "[x] One")
	w.Has(w.Ralph(0, "merge", "--json"), `"alreadyMerged":true`)
	w.follow(merged, "To undo it: ")
	looptest.Equal(t, w.tip("main")+w.Read("PLAN.md")+w.Read("README.md"), before+plan+"edited")
}

func TestTwoRunsAreMergedOneAfterTheOtherWithNoAgentAndASquashCountsAsMerged(t *testing.T) {
	w := newWorld(t, looptest.Files{"a.md": looptest.Checklist("One", "Two"), "b.md": "# B\n"})
	w.Write(looptest.Files{"b.md": looptest.Checklist("Three")})
	w.finish("a.md")
	w.finish("b.md")
	hook := w.Path(".git/hooks/commit-msg")
	w.Write(looptest.Files{".git/hooks/commit-msg": "#!/bin/sh\n! grep -q Bad \"$1\" && echo 'Hooked: yes' >> \"$1\"\n"})
	w.Must(os.Chmod(hook, 0o755))
	w.Has(w.Ralph(2, "merge", "--run", "ralph/a", "--squash", "--message", "Bad", "--yes"), "a git hook refused")
	w.Ralph(0, "merge", "--run", "ralph/a", "--squash", "--yes")
	w.Has(w.Git("log", "-1", "--format=%B"), "ralph: One; Two\n\n* One\n  Did One.", "Hooked: yes")
	looptest.Equal(t, w.Git("rev-list", "--count", "main")+w.Git("diff", "main", "ralph/a"), "2")
	w.Has(w.Ralph(0, "merge", "--run", "ralph/a"), "already")
	w.Has(w.Ralph(0, "status", "--run", "ralph/a"), "merged into main")

	w.Has(w.Ralph(0, "status", "--json"), `"baseMoved":{"commits":1`)
	w.Has(w.Ralph(2, "merge", "--yes"), "`ralph sync --run ralph/b`")
	w.Has(w.Ralph(0, "sync"), "`ralph merge --run ralph/b`")
	w.Lacks(w.Ralph(0, "status", "--files"), "one.txt", "ralph sync")
	w.Ralph(0, "merge", "--yes")
	w.Has(w.Read("PROGRESS.md"), "Did One.", "Did Two.", "Did Three.")
	looptest.Equal(t, w.Sessions()+w.Git("status", "--porcelain"), "One,Two,Three")
}

func TestAnAgentResolvesAConflictAndNoMarkerOrRedMergeLands(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Ralph(0, clitest.RunPlan("--no-review", "--check", "! grep -q broken one.txt")...)
	w.commitOnMain(looptest.Files{"one.txt": "theirs\n", "PLAN.md": looptest.Checklist("One") + "\nA note.\n"})
	before := w.tip("ralph/plan")

	w.AgentAt(mergeTask, rehearsal.Finish("Done."), rehearsal.Shell("echo broken > one.txt"), rehearsal.Finish("Done."), looptest.GiveUp("Too hard."))
	w.Has(w.Ralph(1, "sync"), "Too hard.", "Nothing has landed", "is kept")
	w.Has(w.Told(event.Executor), "one.txt still has conflict markers", "grep -q broken one.txt` failed")
	looptest.Equal(t, w.tip("ralph/plan")+w.Read("one.txt"), before+"done\n")
	w.Has(w.Ralph(0, "wait"), "`ralph sync --run ralph/plan`")

	w.AgentAt(mergeTask, rehearsal.Shell("echo both > one.txt"), rehearsal.Finish("Done."))
	synced := w.Ralph(0, "sync")
	looptest.Equal(t, w.Git("log", "-1", "--format=%P"), before+" "+w.tip("main"))
	looptest.Equal(t, w.Read("one.txt")+w.Read("PLAN.md")+w.Git("status", "--porcelain"), "both\n- [x] One\n\nA note.\n")

	// That the base is pushed does not make the merge so.
	w.Git("update-ref", "refs/remotes/origin/main", "main")
	w.follow(synced, ". ")
	looptest.Equal(t, w.tip("ralph/plan"), before)
	w.Ralph(0, "rollback", "--undo")
	w.Has(w.Ralph(0, "merge", "--yes"), "You are still on ralph/plan")
	looptest.Equal(t, w.tip("main"), w.tip("ralph/plan"))
}

func TestAPushedSyncThatIsRolledBackHasToBeMadeAgainAlsoInPlace(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Ralph(0, clitest.RunPlan("--no-review", "--in-place", "--check", "test ! -f new.txt || test -f mended.txt")...)
	w.commitOnMain(looptest.Files{"new.txt": "theirs"})
	w.AgentAt(mergeTask, rehearsal.Shell("echo x > mended.txt"), rehearsal.Finish("Done."))
	w.Has(w.Ralph(0, "sync"), "has no conflict, but does not pass")
	pushed := w.tip("ralph/plan")
	w.Git("update-ref", "refs/remotes/origin/ralph/plan", pushed)
	w.Ralph(0, "rollback", "--yes")
	looptest.Equal(t, w.tip("ralph/plan^")+w.Read("new.txt"), pushed+looptest.Absent)
	w.Has(w.Ralph(2, "merge", "--yes"), "ralph sync")
	w.Ralph(0, "sync")

	other := w.Path("../other")
	w.Git("worktree", "add", "--quiet", other, "main")
	w.Ralph(0, "merge", "--yes")
	looptest.Equal(t, w.Read("../other/new.txt")+w.Git("-C", other, "status", "--porcelain"), "theirs")
	w.Has(w.Read("../other/one.txt"), "done")
}

func TestASyncStartsNoTaskAndAMergeTakesOnlyTheVerifiedTip(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	w.AgentAt("Two", looptest.Hang)
	w.detach("PLAN.md", "--pause-between-tasks")
	w.awaitStatus("Task 1 waits for your approval")
	w.Has(w.Ralph(2, "merge", "--yes"), "has not ended")
	w.Commit(looptest.Files{"first.txt": "x"})
	w.Ralph(0, "sync")
	w.Ralph(0, "approve")
	w.awaitRequestFor("Two")
	w.Commit(looptest.Files{"second.txt": "x"})
	w.Has(w.Ralph(2, "sync"), "The run is at work")
	w.Ralph(0, "stop")
	w.Has(w.Ralph(0, "sync", "--json"), `"type":"sync_ended"`)
	looptest.Equal(t, w.Sessions(), "One,Two")
	w.Has(w.Ralph(2, "merge", "--yes"), "not done (1 task pending)")

	w.Cast(event.Executor, looptest.Diligent)
	w.Ralph(0, "run", "--run", "ralph/plan")
	w.Commit(looptest.Files{"mine.txt": "x"})
	w.Has(w.Ralph(2, "merge", "--yes"), "has changed since the run was verified")
}

func TestARunThatAScreenHoldsIsSyncedThereAndKeepsBothSidesOfThePlan(t *testing.T) {
	w := newWorld(t, looptest.Files{"README.md": "x"})
	w.Write(looptest.Files{"PLAN.md": "# Plan\n\nText.\n\n" + looptest.Checklist("One", "Two")})
	w.detach("PLAN.md", "--pause-between-tasks")
	w.awaitStatus("Task 1 waits for your approval")
	repo, err := gitops.Open(w.Root)
	w.Must(err)
	defer repo.Close()
	screen, err := control.Dial(w.Context(), loop.Store(repo).Holders()[0].Socket)
	w.Must(err)
	defer screen.Close()
	_, err = screen.Subscribe(w.Context(), control.Subscription{Watches: true})
	w.Must(err)
	w.Write(looptest.Files{"PLAN.md": "# Ours\n\nText.\n\n" + looptest.Checklist("One", "Two")})
	w.Ralph(0, "approve")
	w.Ralph(0, "wait")

	w.Git("switch", "--quiet", "--detach")
	w.Commit(looptest.Files{"PLAN.md": "# Plan\n\nText.\n\n" + looptest.Checklist("One", "Two", "Three")})
	w.Git("branch", "--force", "main")
	w.Has(w.Ralph(0, "sync"), "main is merged into the run")
	looptest.Equal(t, w.Git("show", "ralph/plan:PLAN.md"), "# Ours\n\nText.\n\n- [x] One\n- [x] Two\n- [ ] Three")
	looptest.Equal(t, w.Statuses(), "done done pending")
}

func TestAConflictWithoutMarkersLeavesTheRunsFileForTheAgent(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), "gone.txt": "old\n", "image.bin": "\x00old", "moved.txt": "1\n2\n3\n4\n"})
	w.AgentAt("One", rehearsal.Shell(`echo ours > gone.txt; printf '\0ours' > image.bin; echo 5 >> moved.txt`), rehearsal.Finish("Done."))
	w.finish("PLAN.md")
	w.Git("rm", "--quiet", "gone.txt")
	w.Git("mv", "moved.txt", "there.txt")
	w.Commit(looptest.Files{"image.bin": "\x00theirs"})
	w.AgentAt(mergeTask, rehearsal.Shell("mv gone.txt kept.txt"), rehearsal.Finish("Done."))
	w.Has(w.Ralph(0, "sync"), "conflicts in gone.txt, image.bin", "the merge, iteration 1")
	w.Ralph(0, "merge", "--yes")
	looptest.Equal(t, w.Read("kept.txt")+w.Read("image.bin")+w.Read("there.txt"), "ours\n\x00ours1\n2\n3\n4\n5\n")
}

func TestASyncStopsAtTheRunsLimitAndLeavesTheRunDone(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Ralph(0, clitest.RunPlan("--no-review", "--max-run-tokens", "1000")...)
	w.commitOnMain(looptest.Files{"one.txt": "theirs\n", "Makefile": "test:\n\tfalse\n"})
	before := w.tip("ralph/plan")
	w.AgentAt(mergeTask, looptest.Costing(2000, rehearsal.Shell("echo both > one.txt")), rehearsal.Finish("Done."))
	w.Has(w.Ralph(1, "sync"), "--max-run-tokens")
	looptest.Equal(t, w.tip("ralph/plan"), before)
	w.Ralph(0, "wait")
}

func TestASyncAfterASquashKeepsWhatWasTakenBackSince(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	w.Ralph(0, "run", "--no-review")
	w.Ralph(0, "merge", "--squash", "--yes")
	w.Ralph(0, "take-back", "1")
	w.commitOnMain(looptest.Files{"later.txt": "later\n"})
	w.Ralph(0, "sync")
	looptest.Equal(t, w.Statuses(), "pending done")
	looptest.Equal(t, w.Read("one.txt")+w.Read("two.txt")+w.Read("later.txt"), looptest.Absent+"done\nlater\n")
}

func TestASkipAfterTheEndOutdatesWhatTheRunEndedWith(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	w.Ralph(0, "run", "--no-review")
	w.Ralph(0, "take-back", "1")
	w.Ralph(0, "skip", "1")
	w.Has(w.Ralph(2, "merge", "--yes"), "task 1 was skipped after its end")
	w.Has(w.Ralph(0, "run"), "Every task is done or skipped.")
	w.Ralph(0, "skip", "1", "--undo")
	w.Lacks(w.Ralph(0, "status"), "every task is done")
	w.Ralph(1, "wait")
}
