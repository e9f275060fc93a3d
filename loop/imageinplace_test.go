package loop_test

import (
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
)

func TestTheReviewerGetsATasksImageAsItWasBeforeTheAgentChangedIt(t *testing.T) {
	scenarioBothWays(t, files{"PLAN.md": "- [ ] One\n  ![](mock.png)\n", "mock.png": looptest.PNG()}, func(w *world) {
		w.Agent(shell("echo no image > mock.png"), finish("Done."))
		w.run(0)
		equal(w, w.Requests(event.Reviewer)[0].Images, 1)
	})
}
