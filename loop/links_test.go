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

func TestASecretInAFilesNameOrALinksTargetStaysOutOfCommits(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One"), ".gitignore": ".env\n"}, func(w *world) {
		const secret = "k7Qw9zXp2Lm4Vb8N"
		w.Write(files{".env": "API_KEY=" + secret + "\n"})
		w.Agent(shell("touch one cache-"+secret+"; ln -s "+secret+" link"), finish("Done."))
		said := w.run(0)
		w.Lacks(said+w.Git("log", "--all", "--patch"), secret)
		w.Has(w.Git("ls-files"), "one")
	})
}
