package loop_test

import (
	"testing"

	"ralph/loop/event"
)

func TestALinkThatNoCloneCouldFollowIsSentBack(t *testing.T) {
	scenarioBothWays(t, files{"PLAN.md": checklist("One"), "a": "a\n"}, func(w *world) {
		w.Agent(script(`ln -s "$(pwd -P)/a" link`), finish("Done."), script("ln -sf a link"), finish("Mended."))
		w.run(0)
		w.Has(w.Told(event.Executor), "Make it a relative link")
		equal(w, w.Git("show", "HEAD:link"), "a")
	})
}
