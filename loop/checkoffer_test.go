package loop_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ralph/loop"
	"ralph/loop/event"
)

// twoChecks is a project in which "make lint" is red and "make test" is green.
func twoChecks(tasks ...string) files {
	return files{"PLAN.md": checklist(tasks...), "Makefile": "lint:\n\tfalse\ntest:\n\ttest -e PLAN.md\n"}
}

// offered is the rows of the open question about the checks.
func (s *session) offered() string {
	var rows []string
	for _, q := range s.State().Questions {
		for _, row := range q.Offer.Checks {
			text := row.Result.Name + " " + string(row.Result.Outcome)
			if row.Result.CutShort {
				text += ", cut short"
			}
			if row.Unticked {
				text += ", unticked"
			}
			rows = append(rows, text)
		}
	}
	return strings.Join(rows, "; ")
}

func (s *session) chooseChecks(choice int, command string, unticked ...string) {
	s.do(event.Answer{ID: s.State().Questions[0].ID, Choice: choice, Text: command, Unticked: unticked})
}

// passTime moves the scenario's clock, which takes no real time.
func passTime(d time.Duration) {
	<-time.After(d)
	synctest.Wait()
}

func TestTheChoiceOfChecksHoldsWhenTheRunIsResumed(t *testing.T) {
	scenario(t, twoChecks("One", "Two"), func(w *world) {
		s := w.watchFirstRun("--pause-between-tasks")
		equal(w, s.offered(), "make lint failed; make test passed")
		equal(w, s.State().Tokens.Counted(), 0)

		s.chooseChecks(event.AddCheck, "tesst -e Makefile", "make lint")
		equal(w, s.offered(), "make lint failed, unticked; make test passed; tesst -e Makefile failed, unticked")
		s.chooseChecks(event.AddCheck, "test -e Makefile", "make lint", "tesst -e Makefile")
		s.chooseChecks(event.UseChecks, "", "make lint", "tesst -e Makefile")
		equal(w, len(s.State().Red), 0)
		s.stop()

		w.Lacks(w.run(0), "make lint", "tesst")
		equal(w, w.checkNames(), "make test; test -e Makefile")
		equal(w, w.Read(".ralph/config.json"), absent)
	})
}

func TestASavedChoiceOfChecksKeepsDetectionAndNeedsNoYes(t *testing.T) {
	project := twoChecks("One")
	project[".ralph/config.json"] = "{\n  // ours\n  \"setup\": \"true\"\n}\n"
	scenarioBothWays(t, project, func(w *world) {
		s := w.watchFirstRun()
		s.chooseChecks(event.AddCheck, "true && true")
		s.chooseChecks(event.SaveChecks, "", "make lint")
		equal(w, s.State().End.Exit, event.ExitDone)
		w.Lacks(s.said(), " guard ")
		s.stop()
		w.Has(w.Read(".ralph/config.json"), "// ours", `"skipChecks": ["make lint"]`, `"extraChecks": ["true && true"]`)

		o := w.options([]string{"--redo"})
		o.Confirm = func(_ context.Context, title, _ string) (bool, error) {
			w.Lacks(title, "Run the commands")
			return true, nil
		}
		w.Has(strings.Join(loop.RepositoryCommands(o), "\n"), "extra check: true && true")
		run, err := loop.Start(w.Context(), o)
		w.Must(err)
		<-w.follow(run, true).closed
		equal(w, w.checkNames(), "make test; true && true")
	})
}

func TestACheckThatAnUntickedOneStoodForIsShownBeforeItCounts(t *testing.T) {
	project := files{"PLAN.md": planChecking("sh unit.sh", "One"), "Makefile": "test:\n\tsh unit.sh\n\ttouch /dev/null\n", "unit.sh": "true"}
	scenario(t, project, func(w *world) {
		s := w.watchFirstRun()
		equal(w, s.offered(), "make test passed")
		s.chooseChecks(event.UseChecks, "", "make test")
		equal(w, s.offered(), "make test passed, unticked; sh unit.sh passed")
	})
}

func TestUntickingACheckKeepsASubfoldersWithTheSameCommand(t *testing.T) {
	project := files{"PLAN.md": checklist("One"), "Makefile": "test:\n\ttrue\n", "web/Makefile": "test:\n\ttest -e Makefile\n"}
	scenario(t, project, func(w *world) {
		s := w.watchFirstRun()
		s.chooseChecks(event.UseChecks, "", "make test")
		equal(w, w.checkNames(), "web: make test")
	})
}

func TestTheQuestionAboutChecksWaitsAMinuteForSomeoneWhoHasLeft(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		s := w.watchFirstRun("--answer-timeout", "0")
		w.Has(s.State().Questions[0].Detail, "found no check")
		passTime(time.Minute)
		equal(w, w.statuses(), "done")
	})
}

func TestTheQuestionAboutChecksWaitsForSomeoneWhoHasStartedOnIt(t *testing.T) {
	scenario(t, twoChecks("One"), func(w *world) {
		s := w.watchFirstRun()
		s.do(event.LiftDeadline{ID: s.State().Questions[0].ID})
		passTime(time.Hour)
		equal(w, s.State().Questions[0].Deadline.IsZero(), true)

		// Whoever quits in the middle is asked again.
		s.chooseChecks(event.AddCheck, "true", "make lint")
		s.stop()
		equal(w, w.watchFirstRun().offered(), "make test passed; true passed; make lint , unticked")
	})
}

func TestChecksAreOfferedOnlyInAnAttendedFirstRunThatDetectsThem(t *testing.T) {
	t.Parallel()
	stories := map[string]func(*world) *session{
		"with --yes":   func(w *world) *session { return w.watchFirstRun("--yes") },
		"with --check": func(w *world) *session { return w.watchFirstRun("--check", "true") },
		"in the demo": func(w *world) *session {
			w.adjust = func(o *loop.Options) { o.Scripted = true }
			return w.watchFirstRun()
		},
		"after another run": func(w *world) *session {
			w.run(0)
			return w.watchFirstRun("--redo")
		},
	}
	for name, start := range stories {
		t.Run(name, func(t *testing.T) {
			scenario(t, plan("One"), func(w *world) { w.Lacks(start(w).said(), " asked ") })
		})
	}
}

func TestARollbackDoesNotBringBackTheResultOfAnUntickedCheck(t *testing.T) {
	scenario(t, twoChecks("One"), func(w *world) {
		w.watchFirstRun().stop()
		s := w.watchFirstRun()
		s.chooseChecks(event.UseChecks, "", "make lint")
		s.stop()
		w.rollBackTo(1)
		equal(w, w.checkNames(), "make test")
	})
}
