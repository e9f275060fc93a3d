package ui

import (
	"context"
	"fmt"

	"ralph/loop/event"
	"ralph/plan"
)

// prompt shows the dialog that newDialog makes, until that calls answer or the user leaves it.
func prompt[T any](ctx context.Context, s *Screen, newDialog func(answer func(T)) dialog, quitKeys ...string) (T, error) {
	var answer T
	done := newCompletion()
	d := newDialog(func(given T) {
		answer = given
		done.finish(nil)
	})
	if err := s.showUntilDone(ctx, newPromptScene(d, done, quitKeys...), done); err != nil {
		var none T
		return none, err
	}
	return answer, nil
}

// Confirm asks yes or no.
func (s *Screen) Confirm(ctx context.Context, title, detail string) (bool, error) {
	newDialog := func(answer func(bool)) dialog {
		return newConfirmDialog(event.Printable(title), event.Printable(detail), "yes", answer)
	}
	return prompt(ctx, s, newDialog, "q")
}

// Goal asks what the user wants done, starting from an initial text.
func (s *Screen) Goal(ctx context.Context, initial string) (string, error) {
	return prompt(ctx, s, func(answer func(string)) dialog {
		return &noteDialog{
			text: dialogText{
				title:  "What would you like to accomplish?",
				detail: "Ralph reads the project, asks a few questions and proposes a plan. Nothing runs until you accept it.",
			},
			field:      newTextArea(s.theme, initial, "A sentence is enough"),
			enterLabel: "plan it",
			escLabel:   "quit",
			onSubmit:   answer,
		}
	})
}

// Choose has the user pick an option that has no Problem, and returns its index.
func (s *Screen) Choose(ctx context.Context, title string, options []Option) (int, error) {
	printable := make([]Option, len(options))
	for i, option := range options {
		option.Title = event.Printable(option.Title)
		option.Detail = event.Printable(option.Detail)
		option.Problem = event.Printable(option.Problem)
		printable[i] = option
	}
	return prompt(ctx, s, func(answer func(int)) dialog {
		return newChoiceDialog(event.Printable(title), printable, answer)
	})
}

// Interview puts the planner's questions and returns an answer to each: an option's text, or the user's words.
// It starts from the answers given so far, where "" is none, and calls save with all of them as they change.
func (s *Screen) Interview(ctx context.Context, questions []event.Inquiry, answers []string, save func([]string)) ([]string, error) {
	known := make([]string, len(questions))
	copy(known, answers)
	if isComplete(known) {
		return known, nil
	}
	saver := startAnswerSaver(save)
	complete, err := prompt(ctx, s, func(answer func([]string)) dialog {
		d := &interviewDialog{theme: s.theme, questions: questions, answers: known}
		d.onAnswer = func(given []string) {
			saver.offer(given)
			if isComplete(given) {
				answer(given)
			}
		}
		d.goToFirstUnanswered()
		return d
	})
	if saveErr := saver.stop(); saveErr != nil {
		return nil, fmt.Errorf("saving the answers: %w", saveErr)
	}
	return complete, err
}

// Review shows a proposed plan, which the user may reorder, shorten or edit. They then
// accept it, or ask for a change in words. The plan as they left it is returned either way.
func (s *Screen) Review(ctx context.Context, d plan.Draft) (edited plan.Draft, change string, err error) {
	done := newCompletion()
	review := newDraftScene(s.theme, s.keymap, d, done)
	if err := s.showUntilDone(ctx, review, done); err != nil {
		return d, "", err
	}
	return review.editor.draft, review.change, nil
}
