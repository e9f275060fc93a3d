package loop

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"ralph/loop/check"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/question"
	"ralph/loop/recorder"
	"ralph/loop/verify"
	"ralph/loop/workspace"
)

const (
	// longestWaitForChecks holds even where other questions wait for ever, since every first run meets this one.
	longestWaitForChecks = time.Minute
	// checksOfferedFile outlasts the runs, which the user may delete.
	checksOfferedFile = "checks-offered"

	aboutTheTicks = "Ralph verifies each task with the ticked checks."
)

// checkOffer shows the user the checks of a project's first run, and lets them untick some, add their own, and save that.
type checkOffer struct {
	options  Options
	spaces   *workspace.Provider
	checks   *verify.Checks
	user     *question.Desk
	recorder *recorder.Recorder

	list checkList
}

// makeIfDue returns once the run's checks are settled, and each has a result.
func (o *checkOffer) makeIfDue(ctx context.Context) error {
	if !o.isDue() {
		return nil
	}
	o.list.restore(o.recorder.State().CheckChoice)
	choice, err := o.askUntilSettled(ctx)
	if err != nil {
		return err
	}
	if err := os.WriteFile(Store(o.options.Repo).File(checksOfferedFile), nil, 0o600); err != nil {
		return fmt.Errorf("note that the checks were offered: %w", err)
	}
	if choice != event.SaveChecks {
		return nil
	}
	return o.save()
}

func (o *checkOffer) isDue() bool {
	if !o.user.Attended() || o.options.Detached || o.options.Yes || o.options.Scripted {
		return false
	}
	settings := &o.options.Settings
	if len(settings.Checks) > 0 || len(settings.ExtraChecks) > 0 || settings.Origin("skipChecks").InRepo {
		return false
	}
	store := Store(o.options.Repo)
	if _, err := os.Stat(store.File(checksOfferedFile)); err == nil {
		return false
	}
	state := o.recorder.State()
	runs, err := store.Runs()
	// A run that cannot be read is an earlier run all the same.
	hasEarlierRun := err != nil || slices.ContainsFunc(runs, func(run journal.Run) bool { return run.ID != state.Run.Run })
	return !hasEarlierRun && !hasBegun(&state)
}

// askUntilSettled asks again whenever the list has grown, so that no check joins the run unseen. It returns the last choice.
func (o *checkOffer) askUntilSettled(ctx context.Context) (choice int, err error) {
	timeout := longestWaitForChecks
	if own := o.options.Settings.AnswerTimeout; own > 0 {
		timeout = min(timeout, own)
	}
	detail := aboutTheTicks
	if len(o.list.rows) == 0 {
		detail = "Ralph found no check here. Add a command that must pass before a task is done, such as the one that runs your tests."
	}
	for {
		asked := o.question(detail)
		answer := o.user.AskWithin(ctx, asked, timeout)
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		// Only an answer that the user has given bears the question's id.
		if answer.ID == 0 {
			return event.UseChecks, nil
		}
		o.takeIn(answer)
		if err := o.applyChoice(ctx); err != nil {
			return 0, err
		}
		switch {
		case answer.Choice == event.AddCheck:
			detail = aboutTheTicks
		case len(o.list.rows) > len(asked.Offer.Checks):
			detail = "What you unticked did the work of other checks, which are now listed too."
		default:
			return answer.Choice, nil
		}
		// The user is there, and has started on it.
		timeout = 0
	}
}

func (o *checkOffer) question(detail string) event.Question {
	return event.Question{
		Title:  "The checks of this project",
		Detail: detail,
		Choices: []string{
			event.UseChecks:  "Go on",
			event.SaveChecks: "Save and go on",
			event.AddCheck:   "Add a check",
		},
		Safe:  event.UseChecks,
		Offer: &event.CheckOffer{Checks: slices.Clone(o.list.rows)},
	}
}

func (o *checkOffer) takeIn(answer event.Answer) {
	o.list.untick(answer.Unticked)
	command := strings.TrimSpace(answer.Text)
	if answer.Choice != event.AddCheck || command == "" {
		return
	}
	// The command is stored as it is, with the run and perhaps in the repository.
	if o.recorder.Mask(command) != command {
		o.recorder.Warn("", "That command holds a secret, so it is not added. Have it read the secret from a variable.")
		return
	}
	o.list.add(command)
}

// applyChoice records the choice, and runs the checks that it brings in: those that were added,
// and those that were left out only because an unticked one did their work.
func (o *checkOffer) applyChoice(ctx context.Context) error {
	choice := o.list.choice()
	earlier := o.recorder.State().CheckChoice
	if slices.Equal(choice.Unticked, earlier.Unticked) && slices.Equal(choice.Added, earlier.Added) {
		return nil
	}
	o.recorder.Emit("", choice)
	alreadyRun := o.checks.Names()
	return o.spaces.WithCommit(ctx, o.recorder.Current().Commit, func(bench verify.Bench) error {
		o.checks.Forget()
		o.checks.Learn(bench.Files().Root)
		untried := slices.DeleteFunc(o.checks.All(), func(each check.Check) bool { return slices.Contains(alreadyRun, each.Name) })
		results, err := o.checks.BaselineOf(ctx, untried, bench)
		o.list.note(results)
		return err
	})
}

// save does not end the run over settings that cannot be written, since the choice holds for it anyway.
func (o *checkOffer) save() error {
	file, err := saveCheckChoice(o.options, o.list.choice())
	switch {
	case err != nil:
		o.recorder.Warn("", "Your choice of checks holds for this run, but could not be saved: "+err.Error())
		return nil
	case file == "":
		o.recorder.Notice("", "These are the checks that Ralph finds by itself, so there is nothing to save.")
		return nil
	}
	o.recorder.Notice("", "Your choice of checks is saved in "+file+".")
	if !recorder.Read(o.recorder, (*event.State).WorksInPlace) {
		return nil
	}
	// In place, the first task would be taken to have changed the settings, and the guard would put them back.
	return o.spaces.Importer.Import(checkpoint.NewFilesStayUntracked)
}
