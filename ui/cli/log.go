package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"ralph/loop"
	"ralph/loop/event"
)

type logOptions struct {
	which         whichRun
	json, verbose bool
}

func newLogCommand(a *app) *cobra.Command {
	var o logOptions
	cmd := &cobra.Command{
		Use: "log [TASK]", Short: "Print a task's story, or the whole run's in short", Args: cobra.MaximumNArgs(1), SuggestFor: []string{"logs", "transcript"},
		Long: "Print a task's story: what was asked, each iteration with its tool calls, claims, checks and review, and how it ended.\n\n" +
			"TASK is an id or a number. Without one it prints the whole run's story in short.",
		Example:           "  ralph log\n  ralph log 3 --verbose\n  ralph log US-002 --run ralph/search --json",
		ValidArgsFunction: completer{a}.tasks(func(*event.Task) bool { return true }),
		RunE:              func(_ *cobra.Command, args []string) error { return o.run(a, args) },
	}
	o.which.add(cmd, a)
	cmd.Flags().BoolVar(&o.json, "json", false, "print the events, each as a line of JSON")
	cmd.Flags().BoolVar(&o.verbose, "verbose", false, "add the tools' output, or without TASK each task's iterations")
	return cmd
}

func (o logOptions) run(a *app, args []string) error {
	found, err := o.which.find(a)
	if err != nil {
		return err
	}
	var task *event.Task
	if len(args) > 0 {
		task, err = findTask(&found.State, args[0])
		if err != nil {
			return err
		}
	}
	// The writer keeps its first error for Flush, so no single write has to be checked.
	out := bufio.NewWriter(a.host.Streams.Out)
	err = o.print(out, &found, task)
	return errors.Join(err, out.Flush())
}

// print is for the whole run if the task is nil.
func (o logOptions) print(out io.Writer, found *loop.Found, task *event.Task) error {
	asJSON := func(e event.Event) { _ = printJSON(out, e) }
	switch {
	case o.json && task == nil:
		return found.EachChange(asJSON)
	case o.json:
		return found.EachInTranscript(task.ID, asJSON)
	case task == nil:
		return tellRun(newNarrator(out, o.verbose), found)
	}
	return tellTask(newNarrator(out, o.verbose), found, task)
}

// tellRun folds the run again, so that each line says what it said at the time.
func tellRun(n *narrator, found *loop.Found) error {
	var state event.State
	err := found.EachChange(func(e event.Event) {
		state.Apply(e)
		if n.lines.verbose || isMilestone(e) {
			n.tellWithTime(&state, e)
		}
	})
	if err != nil {
		return err
	}
	n.say("\n" + totals(&found.State))
	if found.Holder != nil {
		n.say("Now: " + doingText(found) + ".")
	}
	n.say(deathText(found) + "`ralph log TASK" + runFlag(found.Branch) + "` tells one task's story.")
	return nil
}

// isMilestone is true of the events that a run's story in short is made of.
func isMilestone(e event.Event) bool {
	switch b := e.Body.(type) {
	case event.RunStarted, event.RunEnded, event.RolledBack, event.BranchReviewed, event.Held, event.ModelChanged,
		event.TaskEnded, event.TaskReopened, event.TaskSplit, event.Noted, event.DeletionsAllowed:
		return true
	case event.IterationStarted:
		return b.Iteration == 1
	case event.Checkpointed:
		return b.Checkpoint.Kind == event.AtEdits
	case event.CheckFinished:
		return e.Task == ""
	}
	return false
}

func tellTask(n *narrator, found *loop.Found, task *event.Task) error {
	n.say(fmt.Sprintf("Task %d of %d on %s: %s", task.Number, len(found.State.Tasks), found.Branch, task.Title))
	n.say(indent("    ", askedText(task)))
	story := newTaskStory(n, &found.State, task.ID)
	if err := found.EachInTranscript(task.ID, story.add); err != nil {
		return err
	}
	story.finish()
	n.say("\n" + standingText(&found.State, task) + deathText(found))
	return nil
}
