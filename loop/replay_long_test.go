//go:build long

package loop_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"ralph/loop/event"
)

var (
	replayedRepositories = flag.String("replay", "", "the full paths of repositories whose history is replayed as tasks, with commas between")
	replayedCommits      = flag.Int("replay-commits", 50, "how many of each one's latest first-parent commits are replayed")
)

func TestRealCommitsLandExactlyAsWrittenOrWaitForAYes(t *testing.T) {
	t.Parallel()
	if *replayedRepositories == "" {
		counts := replayHistory(t, awkwardHistory(t))
		equal(t, counts, replayCounts{atOnce: 8, afterAYes: 3})
		return
	}
	for repository := range strings.SplitSeq(*replayedRepositories, ",") {
		t.Run(filepath.ToSlash(repository), func(t *testing.T) {
			counts := replayHistory(t, repository)
			t.Logf("%d landed at once, and %d after a yes", counts.atOnce, counts.afterAYes)
		})
	}
}

// awkwardHistory makes a repository with each kind of change that a commit can hold, and returns its path.
func awkwardHistory(t *testing.T) string {
	t.Helper()
	w := newWorld(t, files{"a.txt": "a\n", "b.txt": "b\n", "old.txt": "old\n", "tool": "echo\n", "docs": "Soon.\n", ".gitignore": "*.log\n"})
	for _, change := range []struct{ subject, commands string }{
		{"Add a picture", `printf '\0\1\2' > 'a piéce.png'; printf 'one\r\ntwo' > dos.txt; : > empty`},
		{"Make the tool a program", "chmod +x tool"},
		{"Link to a.txt", "ln -s a.txt link; ln -s nowhere broken"},
		{"Delete old.txt", "rm old.txt"},
		{"Rename a.txt to lib/a.txt", "mkdir lib; mv a.txt lib; ln -sf lib/a.txt link"},
		{"Tidy up", "rm b.txt"},
		{"Write the manual", "rm docs; mkdir docs; echo Now. > docs/index.md"},
		{"Keep a sample of the output", "echo sample > sample.log; git add --force sample.log"},
		{"Add a submodule", "mkdir sub; git config --file .gitmodules submodule.sub.path sub; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub"},
		{"Update the submodule", "git update-index --cacheinfo 160000,$(git rev-parse HEAD),sub"},
		{"Start afresh", "rm empty; echo more > more.log; git add --force more.log; git update-index --cacheinfo 160000,$(git rev-parse HEAD),sub"},
	} {
		w.Exec("sh", "-ec", change.commands)
		w.Git("add", "--all")
		w.Git("commit", "--quiet", "--message", change.subject)
	}
	return w.Root
}

// replayCounts say how the commits of a history have landed.
type replayCounts struct{ atOnce, afterAYes int }

// replayHistory gives each commit a run of its own, so that every file which it deletes is from before the run.
// All of them use one checkout, and so one workspace.
func replayHistory(t *testing.T, repository string) replayCounts {
	t.Helper()
	w := newWorld(t, nil)
	w.Git("fetch", "--quiet", "--update-shallow", "--no-tags", repository, "HEAD")
	commits := strings.Fields(w.Git("rev-list", "--first-parent", "--reverse", "--max-count", strconv.Itoa(*replayedCommits+1), "FETCH_HEAD"))
	var counts replayCounts
	for _, commit := range commits[1:] {
		neededAYes, err := w.replay(commit)
		switch {
		case err != nil:
			t.Errorf("%s: %v", w.Git("log", "-1", "--format=%h %s", commit), err)
		case neededAYes:
			counts.afterAYes++
		default:
			counts.atOnce++
		}
	}
	return counts
}

// withoutProjectsCode are the flags that keep a replay from running a project's own checks and installer.
// Those would need its dependencies as they were at each commit.
var withoutProjectsCode = []string{"--check", "true", "--setup", "true"}

// replay starts from a commit's parent, and runs one task whose agent writes the commit's files.
func (w *world) replay(commit string) (neededAYes bool, err error) {
	w.Helper()
	planFile := "plan-" + commit[:12] + ".md"
	w.source.Paths = []string{planFile}
	w.adjust = nil
	w.Git("checkout", "--quiet", "--force", "-B", "main", commit+"^")
	w.Commit(files{planFile: checklist(w.Git("log", "-1", "--format=%s", commit))})
	w.Agent(script(fmt.Sprintf("git restore --source %s --staged --worktree -- . ':!%s'", commit, planFile)), finish("Done."))

	exit, said := w.runToEnd(withoutProjectsCode...)
	if exit != event.ExitSetup && w.statuses() == string(event.WaitsForYes) {
		neededAYes = true
		waiting := w.state().Tasks[0].ID
		w.Agent(giveUp("A yes needs no agent."))
		exit, said = w.approve(waiting, withoutProjectsCode...)
	}
	if exit != event.ExitDone {
		return neededAYes, fmt.Errorf("exit %d\n%s", exit, said)
	}
	if differences := w.Git("diff", "--raw", commit, "HEAD", "--", ":!"+planFile, ":!PROGRESS.md"); differences != "" {
		return neededAYes, fmt.Errorf("the branch differs from the commit:\n%s\n%s", differences, said)
	}
	if status := w.Git("status", "--porcelain"); status != "" {
		return neededAYes, fmt.Errorf("the checkout has not followed:\n%s\n%s", status, said)
	}
	return neededAYes, nil
}
