//go:build long

package loop_test

import (
	"testing"
)

func TestARunWorksInRepositoriesOfEveryShape(t *testing.T) {
	t.Parallel()
	for name, arrange := range shapes {
		t.Run(name, func(t *testing.T) {
			scenarioBothWays(t, plan("One"), func(w *world) {
				verify := arrange(w)
				w.run(0, "--no-review")
				w.rollBackTo(1)
				equal(w, w.Read("one.txt"), absent)
				w.undo()
				equal(w, w.Read("one.txt")+w.Git("status", "--porcelain", "--ignore-submodules"), "done\n")
				verify()
			})
		})
	}
}
