//go:build unix

package e2e

import (
	"testing"

	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestInPlaceAPatchMayRenameAndReplaceButNotDelete(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), "old": "a\n-- b\n", "same": "c\n", "kept": "d\n"})
	w.signIn(rehearsal.Account{})
	w.Agent(
		rehearsal.Patch("*** Update File: old\n*** Move to: interim\n@@\n-a\n--- b\n+x\n+++ y\n*** Delete File: same\n*** Add File: same\n+z"),
		rehearsal.Patch("*** Update File: interim\n*** Move to: new\n@@\n x"),
		rehearsal.Patch("*** Delete File: kept"),
		rehearsal.Finish("Done."),
	)
	said := w.Ralph(0, clitest.RunPlan("--in-place", "--no-review", "--json", "--model", rehearsal.CodexModel)...)
	looptest.Equal(t, w.Git("ls-files"), "PLAN.md\nPROGRESS.md\nkept\nnew\nsame")
	looptest.Equal(t, w.Read("new")+w.Read("same"), "x\n++ y\nz\n")
	w.Has(said, "Deleting kept is not allowed", `"summary":"old → interim, same"`, `"added":3,"removed":3`)
	w.Has(said, `diff --git a/old b/interim\nrename from old\nrename to interim\n@@`, `diff --git a/same b/same\nnew file mode`)
}
