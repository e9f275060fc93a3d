package loop_test

import (
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/publish"
)

// adder is a project whose one function has a fault, and whose tests are shell scripts.
var adder = files{
	"PLAN.md": checklist("Mend add"), "add.sh": "echo $(($1 - $2))\n", "tests/old.sh": "true\n",
	"run-tests.sh": "for t in tests/*.sh; do sh $t || exit 1; done\n",
}

const (
	runTests   = "sh run-tests.sh"
	mendAdd    = `echo 'echo $(($1 + $2))' > add.sh; `
	bitingTest = `echo 'test $(sh add.sh 1 2) = 3' > tests/add.sh`
	idleTest   = `echo 'sh add.sh 1 2' > tests/add.sh`
)

func TestATestThatFailsWithoutTheChangeProvesItEverywhere(t *testing.T) {
	scenarioBothWays(t, adder, func(w *world) {
		w.Agent(script(mendAdd+bitingTest), finish("Done."))
		w.run(0, "--check", runTests, "--require-proof")
		equal(w, w.state().Tasks[0].Proof.Result, event.Proven)
		w.Has(w.Told(event.Reviewer), "The change is proven")
		w.Has(w.Read("PROGRESS.md"), "- Proof: proven")
		w.Has(publish.Receipt(w.state()), "**Proof:** proven")
		equal(w, w.Git("status", "--porcelain")+w.Read("add.sh"), "echo $(($1 + $2))\n")
	})
}

func TestAnUnprovenTasksAgentIsToldOnce(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		answer  []reply
		proof   event.ProofResult
		summary string
	}{
		"it improves its test": {[]reply{script(bitingTest), finish("Better.")}, event.Proven, "Better."},
		"it claims again":      {[]reply{finish("It is a refactoring.")}, event.Unproven, "It is a refactoring."},
		"it answers in words":  {[]reply{say("It is a refactoring.")}, event.Unproven, "Done.\n\nIt is a refactoring."},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, adder, func(w *world) {
				w.Agent(append([]reply{script(mendAdd + idleTest), finish("Done.")}, c.answer...)...)
				w.run(0, "-n", "1", "--check", runTests)
				equal(w, strings.Count(w.Told(event.Executor), "prove nothing"), 1)
				equal(w, w.state().Tasks[0].Proof.Result, c.proof)
				w.Has(w.Told(event.Reviewer), c.summary, "The change is "+string(c.proof))
			})
		})
	}
}

func TestRequireProofTakesCodeOnlyWithATestThatBites(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ work, status string }{
		"an idle test":      {mendAdd + idleTest, "failed"},
		"no test":           {mendAdd, "failed"},
		"nothing but tests": {idleTest, "done"},
		"a document":        {"echo Hello > README.md", "done"},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, adder, func(w *world) {
				w.Agent(script(c.work), finish("Done."), finish("It is right."))
				w.runToEnd("-n", "1", "--check", runTests, "--require-proof")
				equal(w, w.statuses(), c.status)
			})
		})
	}
}
