package ui

import (
	"bytes"
	"errors"
	"testing"

	"ralph/plan"
)

func answer[T any](t *testing.T, wait func() (T, error)) T {
	t.Helper()
	value, err := wait()
	must(t, err)
	return value
}

func failure[T any](wait func() (T, error)) func() error {
	return func() error {
		_, err := wait()
		return err
	}
}

func TestAGoalIsTypedAndCannotBeEmpty(t *testing.T) {
	d := darkDesk(t)
	goal := askGoal(d, "")
	d.keys("enter")
	d.sees("What would you like to accomplish?")
	d.keys("add a queuee", "backspace", "enter")
	same(t, answer(t, goal), "add a queue")
}

func TestOnlyYIsAYes(t *testing.T) {
	for key, want := range map[string]bool{"y": true, "n": false, "esc": false} {
		d := darkDesk(t)
		confirmed := askConfirm(d)
		d.keys("enter", key)
		same(t, answer(t, confirmed), want)
	}
}

func TestAnOptionWithAProblemCannotBeChosen(t *testing.T) {
	d := darkDesk(t)
	chosen := askChoice(d)
	d.keys("down", "enter")
	d.sees("a comma is missing")
	d.keys("3", "enter")
	same(t, answer(t, chosen), 2)
}

func TestCtrlCLeavesEveryPrompt(t *testing.T) {
	d := darkDesk(t)
	for name, open := range map[string]func() func() error{
		"goal":      func() func() error { return failure(askGoal(d, "")) },
		"confirm":   func() func() error { return failure(askConfirm(d)) },
		"choose":    func() func() error { return failure(askChoice(d)) },
		"interview": func() func() error { return failure(askInterview(d, nil, nil)) },
		"review":    func() func() error { return failure(askReview(d)) },
	} {
		result := open()
		d.keys("ctrl+c")
		if err := result(); !errors.Is(err, ErrQuit) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	same(t, d.quits, 0)
	d.keys("ctrl+c")
	same(t, d.quits, 1)
}

func TestAnInterviewTakesArrowsLettersAndWords(t *testing.T) {
	d := darkDesk(t)
	answers := askInterview(d, nil, nil)
	d.keys("down", "enter", "b", "enter", "drop the connection", "enter")
	same(t, answer(t, answers), []string{"Each address", sampleQuestions[1].Options[1], "drop the connection"})
}

func TestOneLineAnswersAWholeInterviewOrNoneOfIt(t *testing.T) {
	d := darkDesk(t)
	answers := askInterview(d, nil, nil)
	d.keys("1A, 2C", "enter")
	d.sees("Question 2 has no option C.")
	d.lacks("✓")
	d.keys("ctrl+u", "1C, 2a 3B", "enter")
	same(t, answer(t, answers), []string{"Both", "In memory", "A slower answer"})
}

func TestAnInterruptedInterviewKeepsItsAnswers(t *testing.T) {
	d := darkDesk(t)
	var saved []string
	left := failure(askInterview(d, []string{"Both"}, func(given []string) { saved = given }))
	d.keys("enter", "esc")
	same(t, errors.Is(left(), ErrQuit), true)
	same(t, saved, []string{"Both", "In memory", ""})
}

func order(d plan.Draft) (ids []string) {
	for _, s := range d.UserStories {
		ids = append(ids, s.ID)
	}
	return ids
}

func TestAProposedPlanIsReorderedWithinItsDependencies(t *testing.T) {
	d := darkDesk(t)
	review := askReview(d)
	d.keys("J")
	d.sees("US-002 depends on US-001.")
	d.keys("G", "K", "K", "K", "u", "y")
	got := answer(t, review)
	same(t, order(got.draft), []string{"US-001", "US-002", "US-005", "US-003", "US-004"})
	same(t, got.draft.UserStories[2].Priority, 3)
	same(t, got.change, "")
}

func TestDroppingATaskHandsItsDependenciesOn(t *testing.T) {
	d := darkDesk(t)
	review := askReview(d)
	d.keys("j", "x", "c", "add metrics", "enter")
	got := answer(t, review)
	same(t, order(got.draft), []string{"US-001", "US-003", "US-004", "US-005"})
	same(t, got.draft.UserStories[2].DependsOn, []string{"US-001"})
	same(t, got.change, "add metrics")
}

func TestABrokenEditOfThePlanIsKeptButNotTaken(t *testing.T) {
	d := darkDesk(t)
	askReview(d)
	r, text := d.front().(*draftReview), sampleDraft().JSON()
	for _, broken := range [][]byte{text[:40], bytes.ReplaceAll(text, []byte("US-005"), []byte("US-003"))} {
		r.takeEdit(broken)
		d.sees("Your edit is not taken yet", "Parse the config")
		same(t, r.unparsed, broken)
	}
	r.takeEdit(bytes.ReplaceAll(text, []byte("Parse the config"), []byte("Read the settings")))
	d.sees("Read the settings")
	d.lacks("not taken")
}
