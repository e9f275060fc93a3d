//go:build unix

package cli_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli"
	"ralph/ui/cli/clitest"
)

func TestLinesTellOfChecksFindingsAndTheReviewAndTheSummaryOfWhatNeedsTheUser(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Agent(rehearsal.Shell("git push"), rehearsal.Shell("touch one bad; echo "+looptest.Credential+" > id_rsa"), rehearsal.Finish("Done."), rehearsal.Finish("It may stay out."), rehearsal.Shell("rm bad"), rehearsal.Finish("Mended."))
	w.Cast(event.Reviewer, func(rehearsal.Request) rehearsal.Reply {
		return rehearsal.Judge(true, "Tidy.", event.Judgement{Criterion: "Looks good on a phone", Result: event.NeedsPerson})
	})
	output := w.Ralph(0, clitest.RunPlan("--check", "if test -e bad; then echo bad is there; exit 1; fi")...)
	lines, summary, _ := strings.Cut(output, "1 of 1 tasks done on ralph/plan")
	w.Has(lines, "▶ task 1/1, iteration 1: One", "before the tasks", "! guard, refused", "✗ check", "      bad is there\n", "claim: Mended.", "✓ review\n      Tidy.", "✓ task 1/1 done: One")
	w.Has(summary, "? task 1 is for you to judge: Looks good on a phone", "! task 1, ", "id_rsa", "`ralph merge --run ralph/plan`")
}

func TestTheSummaryNamesFailedBlockedAndUnverifiedTasks(t *testing.T) {
	w := newWorld(t, looptest.Files{"prd.json": `{"userStories": [{"id": "a", "title": "One"}, {"id": "b", "title": "Two", "dependsOn": ["a"]}, {"id": "c", "title": "Three"}]}`})
	w.AgentAt("One", looptest.GiveUp("There is no database."))
	_, summary, _ := strings.Cut(w.Ralph(1, "run", "-n", "1", "--no-review"), "1 of 3 tasks done")
	w.Has(summary, "task 1 failed: One", "There is no database.", "task 2 blocked: Two", "depends on task 1", "task 3 done, unverified: Three", "`ralph log 1` shows why")
}

// The scripted agent numbers the calls of each session from one.
func TestParallelSessionsWithOneToolCallIDEachShowTheirOwnCommand(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	// Neither command ends before both have begun.
	w.Write(looptest.Files{"../meet": "#!/bin/sh\ntouch $1; cd " + w.Path("..") + "; touch $1; until test -e One -a -e Two; do sleep 0.01; done\n"})
	meet := w.Path("../meet")
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		return r.Play(rehearsal.Shell(meet+" "+r.Task()), rehearsal.Finish("Done."))
	})
	output := w.Ralph(0, clitest.RunPlan("--parallel", "2", "--no-review")...)
	w.Has(output, "[1]   ▸ bash  "+meet+" One ✓", "[2]   ▸ bash  "+meet+" Two ✓")
}

func TestAScreenThatFailsStopsItsRunAndIsPrintedWithNoSummary(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	keys, keyboard := io.Pipe()
	w.Cast(event.Executor, func(rehearsal.Request) rehearsal.Reply {
		keyboard.CloseWithError(errors.New("out of order"))
		return looptest.Hang
	})
	host := w.host()
	host.Streams = cli.Streams{In: keys, InIsTerminal: true, HasScreen: true}
	output := w.Expect(2, w.runOn(host, clitest.RunPlan("--yes")...))
	w.Has(output, "the screen failed", "out of order")
	w.Lacks(output, "Interrupted", "Next:")
	looptest.Equal(t, w.Statuses(), "pending")
}
