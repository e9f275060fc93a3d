package loop_test

import (
	"errors"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ralph/loop/event"
)

var errInjected = errors.New("git: no space left on device")

func TestTheGuardRevertsNothingThatItCouldNotSave(t *testing.T) {
	const check = ".ralph/scripts/test.sh"
	scenarioInPlace(t, files{"PLAN.md": checklist("One"), check: "true\n"}, func(w *world) {
		var refsFail atomic.Bool
		w.failGit = func(args []string) error {
			if args[0] == "update-ref" && refsFail.Load() {
				return errInjected
			}
			return nil
		}
		w.Cast(event.Executor, func(r request) reply {
			refsFail.Store(true)
			return r.Play(script("echo 'true # changed' > "+check), finish("Done."))
		})
		w.Has(w.run(1), errInjected.Error())
		equal(w, w.Read(check), "true # changed\n")
		w.failGit = nil
		w.Cast(event.Executor, diligent)
		w.run(0)
		equal(w, w.Read(check), "true\n")
		w.Has(w.Git("log", "--all", "--patch"), "+true # changed")
	})
}

func TestALockThatIsHeldForAWhileIsWaitedFor(t *testing.T) {
	scenarioBothWays(t, plan("One"), func(w *world) {
		w.Cast(event.Reviewer, func(request) reply {
			w.Write(files{".git/index.lock": ""})
			time.AfterFunc(10*time.Second, func() { w.Must(os.Remove(w.Path(".git/index.lock"))) })
			return judge(true, "")
		})
		w.run(0)
		equal(w, w.Sessions()+w.Git("status", "--porcelain"), "One")
	})
}

func TestALockThatStaysStopsTheRunAndTheVerifiedTaskIsNotPaidForAgain(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Cast(event.Reviewer, func(request) reply {
			w.Write(files{".git/index.lock": ""})
			return judge(true, "")
		})
		w.Has(w.run(1), "index.lock")
		w.Has(w.run(2), "git's index is locked", "delete "+w.Path(".git/index.lock"))
		w.Must(os.Remove(w.Path(".git/index.lock")))
		w.run(0)
		equal(w, w.Sessions()+w.Git("status", "--porcelain"), "One")
		equal(w, strings.Count(w.Read("PROGRESS.md"), "Did One."), 1)
	})
}

func TestSigningThatFailsIsFoundFirstOrCostsOnlyTheCommit(t *testing.T) {
	t.Parallel()
	for _, parallel := range []string{"1", "2"} {
		t.Run(parallel, func(t *testing.T) {
			scenario(t, plan("One"), func(w *world) {
				w.signWith("exit 1")
				w.Has(w.run(2), "git cannot sign commits here")
				equal(w, w.Git("for-each-ref", "--format=%(refname)"), "refs/heads/main")

				w.signWith("")
				w.Agent(shell("touch one"), finish("Done.", "Keys expire."))
				w.Cast(event.Reviewer, func(request) reply {
					w.signWith("exit 1")
					return judge(true, "")
				})
				w.Has(w.run(1, "--parallel", parallel), "is tried again", "the task is verified, and its commit failed")
				equal(w, w.Read("PLAN.md")+w.Read("PROGRESS.md"), checklist("One")+absent)

				w.signWith("")
				w.run(0, "--parallel", parallel)
				equal(w, w.Sessions(), "One")
				equal(w, len(w.Requests(event.Reviewer)), 1)
				w.Has(w.Git("show", "HEAD:PROGRESS.md"), "Keys expire.")
			})
		})
	}
}
