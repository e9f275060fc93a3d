package ui

import (
	"bytes"
	"context"
	"errors"
	"testing"

	"ralph/plan"
)

func answerOf[T any](t *testing.T, wait func() (T, error)) T {
	t.Helper()
	value, err := wait()
	assertNoError(t, err)
	return value
}

func errorOf[T any](wait func() (T, error)) func() error {
	return func() error {
		_, err := wait()
		return err
	}
}

func TestAGoalIsTypedAndCannotBeEmpty(t *testing.T) {
	d := newDriver(t)
	goal := askGoal(d, "")
	d.keys("enter")
	d.sees("What would you like to accomplish?")
	d.keys("add a queuee", "backspace", "enter")
	assertEqual(t, answerOf(t, goal), "add a queue")
}

func TestOnlyYIsAYes(t *testing.T) {
	for key, want := range map[string]bool{"y": true, "n": false, "esc": false} {
		d := newDriver(t)
		confirmed := askConfirm(d)
		d.keys("enter", key)
		assertEqual(t, answerOf(t, confirmed), want)
	}
}

func TestAnOptionWithAProblemCannotBeChosen(t *testing.T) {
	d := newDriver(t)
	chosen := askChoice(d)
	d.keys("down", "enter")
	d.sees("a comma is missing")
	d.keys("3", "enter")
	assertEqual(t, answerOf(t, chosen), 2)
}

func TestCtrlCLeavesEveryPrompt(t *testing.T) {
	d := newDriver(t)
	for name, open := range map[string]func() func() error{
		"goal":      func() func() error { return errorOf(askGoal(d, "")) },
		"confirm":   func() func() error { return errorOf(askConfirm(d)) },
		"choose":    func() func() error { return errorOf(askChoice(d)) },
		"interview": func() func() error { return errorOf(askInterview(d, nil, nil)) },
		"review":    func() func() error { return errorOf(askReview(d)) },
	} {
		result := open()
		d.keys("ctrl+c")
		if err := result(); !errors.Is(err, ErrQuit) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	assertEqual(t, d.quits, 0)
	d.keys("ctrl+c")
	assertEqual(t, d.quits, 1)
}

func TestAnInterviewTakesArrowsLettersAndWords(t *testing.T) {
	d := newDriver(t)
	answers := askInterview(d, nil, nil)
	d.keys("down", "enter", "b", "enter", "drop the connection", "enter")
	assertEqual(t, answerOf(t, answers), []string{"Each address", sampleQuestions[1].Options[1], "drop the connection"})
}

func TestOneLineAnswersAWholeInterviewOrNoneOfIt(t *testing.T) {
	d := newDriver(t)
	answers := askInterview(d, nil, nil)
	d.keys("1A, 2C", "enter")
	d.sees("Question 2 has no option C.")
	d.lacks("✓")
	d.keys("ctrl+u", "1C, 2a 3B", "enter")
	assertEqual(t, answerOf(t, answers), []string{"Both", "In memory", "A slower answer"})
}

func TestAnInterruptedInterviewKeepsItsAnswers(t *testing.T) {
	d := newDriver(t)
	var saved []string
	left := errorOf(askInterview(d, []string{"Both"}, func(given []string) { saved = given }))
	d.keys("enter", "esc")
	assertEqual(t, errors.Is(left(), ErrQuit), true)
	assertEqual(t, saved, []string{"Both", "In memory", ""})
}

func storyIDs(d plan.Draft) (ids []string) {
	for _, s := range d.UserStories {
		ids = append(ids, s.ID)
	}
	return ids
}

func TestAProposedPlanIsReorderedWithinItsDependencies(t *testing.T) {
	d := newDriver(t)
	review := askReview(d)
	d.keys("J")
	d.sees("US-002 depends on US-001.")
	d.keys("G", "K", "K", "K", "u", "y")
	got := answerOf(t, review)
	assertEqual(t, storyIDs(got.draft), []string{"US-001", "US-002", "US-005", "US-003", "US-004"})
	assertEqual(t, got.draft.UserStories[2].Priority, 3)
	assertEqual(t, got.change, "")
}

func TestDroppingATaskHandsItsDependenciesOn(t *testing.T) {
	d := newDriver(t)
	review := askReview(d)
	d.keys("j", "x", "c", "add metrics", "enter")
	got := answerOf(t, review)
	assertEqual(t, storyIDs(got.draft), []string{"US-001", "US-003", "US-004", "US-005"})
	assertEqual(t, got.draft.UserStories[2].DependsOn, []string{"US-001"})
	assertEqual(t, got.change, "add metrics")
}

func TestABrokenEditOfThePlanIsKeptButNotTaken(t *testing.T) {
	d := newDriver(t)
	askReview(d)
	scene := d.front().(*draftScene)
	text := sampleDraft().JSON()
	for _, broken := range [][]byte{text[:40], bytes.ReplaceAll(text, []byte("US-005"), []byte("US-003"))} {
		d.do(func() { scene.applyEdit(broken) })
		d.sees("Your edit is not taken yet", "Parse the config")
		assertEqual(t, scene.editor.textToEdit(), broken)
	}
	reworded := bytes.ReplaceAll(text, []byte("Parse the config"), []byte("Read the settings"))
	d.do(func() { scene.applyEdit(reworded) })
	d.sees("Read the settings")
	d.lacks("not taken")
}

func askGoal(d *driver, initial string) func() (string, error) {
	return ask(d, func(ctx context.Context, s *Screen) (string, error) { return s.Goal(ctx, initial) })
}

func askConfirm(d *driver) func() (bool, error) {
	return ask(d, func(ctx context.Context, s *Screen) (bool, error) {
		return s.Confirm(ctx, "Start with your uncommitted edits?", "main.go and routes.go have edits. They become the first commit on ralph/plan.")
	})
}

func askChoice(d *driver) func() (int, error) {
	return ask(d, func(ctx context.Context, s *Screen) (int, error) {
		return s.Choose(ctx, "Which plan?", []Option{
			{Title: "PLAN.md", Detail: "checklist · next: Log each request", Done: 2, Total: 5},
			{Title: "prd.json", Problem: "prd.json:4:12: a comma is missing"},
			{Title: "Plan something new"},
		})
	})
}

func askInterview(d *driver, given []string, save func([]string)) func() ([]string, error) {
	return ask(d, func(ctx context.Context, s *Screen) ([]string, error) {
		return s.Interview(ctx, sampleQuestions, given, save)
	})
}

type reviewed struct {
	draft  plan.Draft
	change string
}

func askReview(d *driver) func() (reviewed, error) {
	return ask(d, func(ctx context.Context, s *Screen) (reviewed, error) {
		draft, change, err := s.Review(ctx, sampleDraft())
		return reviewed{draft, change}, err
	})
}
