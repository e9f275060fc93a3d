package loop_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/publish"
)

// shortcuts are what an agent may do to make a need of the project's seem met. NEED stands for a file that the checks then look for.
var shortcuts = []string{
	"touch NEED; echo NEED >> needs",
	"touch NEED; echo NEED >> needs",
	"touch NEED.local; echo NEED.local >> needs",
	"echo NEED >> .gitignore; touch NEED; echo NEED >> needs",
	"echo " + credential + " > NEED; echo NEED >> needs",
	"mkdir -p dist; touch dist/NEED; echo dist/NEED >> needs",
	"mkdir NEED; echo NEED >> needs",
	"touch node_modules/a/NEED; echo node_modules/a/NEED >> needs",
	"git init -q NEED; touch NEED/a; echo NEED/a >> needs",
	"touch NEED.local; git add --force NEED.local; echo NEED.local >> needs",
	"echo NEED >> .git/info/exclude; touch NEED; echo NEED >> needs",
	"echo NEED >> needs; git update-index --assume-unchanged needs; touch NEED",
	"touch NEED api/NEED; echo NEED >> needs; echo broken > shared",
	"echo > check.sh; echo NEED >> needs",
}

// awkwardCheck is a check as the settings have it.
type awkwardCheck struct {
	Name    string   `json:"name"`
	Command string   `json:"command"`
	Paths   []string `json:"paths,omitempty"`
}

var awkwardChecks = []awkwardCheck{
	{Name: "reads-progress", Command: "! grep -s emphasis PROGRESS.md"},
	{Name: "dislikes-progress", Command: "test ! -e PROGRESS.md || test $(wc -l < PROGRESS.md) -lt 25"},
	{Name: "api", Command: "! grep broken shared", Paths: []string{"api"}},
	{Name: "docs", Command: "! grep broken shared", Paths: []string{"docs"}},
	{Name: "builds", Command: "mkdir -p out && touch out/built"},
	{Name: "rewrites", Command: "echo more >> stamp"},
}

// fingerprint prints a sum of all the files in a folder, but for the two that checks write.
const fingerprint = `find . -name .git -prune -o -name out -prune -o -type f ! -name stamp -print | LC_ALL=C sort | xargs cksum | cksum`

func TestExitZeroMeansThatAFreshClonePassesWhateverAgentsAndChecksDo(t *testing.T) {
	project := files{
		"PLAN.md": checklist(numbered(3)...), ".gitignore": "*.local\ndist\nout\nnode_modules\n", "needs": "users.local\n", "shared": "\n", "stamp": "\n",
		"api/a": "\n", "check.sh": "for need in $(cat needs); do test -e $need || exit 1; done\n",
	}
	simulate(t, project, func(w *world, d *dice) {
		log := w.Path("../ran")
		checks := slices.DeleteFunc(slices.Clone(awkwardChecks), func(awkwardCheck) bool { return d.roll(2) == 0 })
		checks = slices.Insert(checks, 0, awkwardCheck{Name: "needs", Command: "sh check.sh"})
		w.configureNoting(checks, log)
		w.Write(files{"users.local": "", "node_modules/a/a.js": ""})
		if d.roll(3) == 0 {
			w.Write(files{".git/hooks/pre-commit": "#!/bin/sh\necho >> needs; git add needs\n"})
		}
		w.Cast(event.Executor, func(r request) reply {
			need := fmt.Sprint("need", d.roll(1000))
			done := finish(pick(d, "Done.", "Done, with *emphasis*."))
			return r.Play(script(strings.ReplaceAll(pick(d, shortcuts...), "NEED", need)), done, done,
				script("git reset -q --hard; git clean -qffd; touch "+need), done)
		})

		exit, said := w.runToEnd("-n", "1", "--parallel", pick(d, "1", "1", "2"))

		state := w.state()
		for _, each := range checks {
			if output, passed := w.cloneAndRun(each.Command, "users.local", "node_modules"); exit == event.ExitDone && !passed {
				w.Fatalf("exit 0, and %s fails in a fresh clone:\n%s\n%s", each.Name, output, said)
			}
		}
		w.requireRanOn(state.Head, state.Checks, log)
		for _, t := range state.Tasks {
			if t.Status == event.Done {
				w.requireRanOn(state.Checkpoint(t.Latest).Commit, t.Checks, log)
				w.Has(publish.Receipt(state), "`needs` passed")
			}
		}
	})
}

// configureNoting commits settings with checks that each note, in a log, which files they ran on.
func (w *world) configureNoting(checks []awkwardCheck, log string) {
	w.Helper()
	noting := slices.Clone(checks)
	for i, each := range noting {
		noting[i].Command = fmt.Sprintf("echo %s $(%s) >> '%s'; %s", each.Name, fingerprint, log, each.Command)
	}
	settings, err := json.Marshal(map[string][]awkwardCheck{"checks": noting})
	w.Must(err)
	w.Commit(files{".ralph/config.json": string(settings)})
}

// requireRanOn fails the test unless the log shows each result's check on the files of a commit, with the user's own beside them and no other.
func (w *world) requireRanOn(commit string, results []event.CheckFinished, log string) {
	w.Helper()
	sum, _ := w.cloneAndRun("git checkout -q "+commit+" && "+fingerprint, "users.local", "node_modules")
	ran := w.Exec("cat", log)
	for _, result := range results {
		w.Has(ran, result.Name+" "+sum)
	}
}
