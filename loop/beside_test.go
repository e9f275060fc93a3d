package loop_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/workspace"
)

// A user edits, stages, stashes, commits, pulls and switches at random, also between any two of Ralph's git commands. Beside them
// a careless agent works, tasks fail, the run is rolled back, and Ralph is killed. Nothing that they wrote is ever lost or committed.
func TestNothingOfTheUsersIsLostOrCommittedWhateverTheyDoBesideARun(t *testing.T) {
	simulate(t, sharedProject, func(w *world, random *dice) { newWorkday(w, random).play() })
}

// In place, the user's edits during a task cannot be told from the agent's, so they may be committed. They are still never lost.
func TestNothingOfTheUsersIsLostBesideARunInPlace(t *testing.T) {
	simulate(t, sharedProject, func(w *world, random *dice) {
		w.inPlace = true
		newWorkday(w, random).playInPlace()
	})
}

var sharedProject = files{"PLAN.md": checklist(numbered(3)...), "a": "", "b": "", "part-2.txt": "", ".gitignore": "ignored\n"}

// busyUser works in the checkout. Every line that they write is unlike any other, so that it can be looked for.
type busyUser struct {
	*world
	dice      *dice
	written   []string
	committed []string
}

var usersLine = regexp.MustCompile(`mine-\d+\.`)

// try runs a git command that git may refuse, as it would refuse a person.
func (u *busyUser) try(args ...string) bool {
	output, err := u.Try("git", args...)
	u.Logf("the user runs git %s: %v %s", strings.Join(args, " "), err, output)
	return err == nil
}

func (u *busyUser) act() {
	file := pick(u.dice, "a", "b", "part-2.txt", "part-3.txt", "scratch", "ignored")
	switch u.dice.roll(9) {
	case 0, 1, 2:
		u.edit(file)
	case 3:
		u.try("add", file)
	case 4:
		u.try("stash", "push")
	case 5:
		if !u.try("stash", "pop") {
			u.resolveConflicts()
		}
	case 6:
		u.edit(file)
		if u.try("add", file) && u.try("commit", "--message=mine", file) {
			u.committed = append(u.committed, usersLine.FindAllString(u.Read(file), -1)...)
		}
	case 7:
		u.pull()
	case 8:
		u.try("switch", "--no-overwrite-ignore", pick(u.dice, "main", "ralph/plan", "ralph/plan"))
	}
}

func (u *busyUser) edit(file string) {
	line := fmt.Sprintf("mine-%d.", len(u.written))
	u.written = append(u.written, line)
	u.Logf("the user adds %s to %s", line, file)
	u.Write(files{file: strings.TrimPrefix(u.Read(file), absent) + line + "\n"})
}

// resolveConflicts keeps both sides as git has marked them, except in Ralph's files.
func (u *busyUser) resolveConflicts() {
	for file := range strings.FieldsSeq(u.Git("diff", "--name-only", "--diff-filter=U")) {
		if strings.HasSuffix(file, ".md") && !u.try("checkout", "HEAD", "--", file) {
			u.try("rm", "--force", file)
		}
		u.try("add", "--all", file)
	}
}

func (u *busyUser) pull() {
	name := fmt.Sprint("pulled-", u.dice.roll(1_000_000))
	u.Write(files{"../origin/" + name: name})
	u.Git("-C", "../origin", "add", name)
	u.Git("-C", "../origin", "commit", "--quiet", "--message=a colleague's commit")
	style := pick(u.dice, "rebase", "merge")
	u.try("fetch", "--quiet", "../origin", "main")
	if !u.try(style, "FETCH_HEAD") {
		u.try(style, "--abort")
	}
}

// verify looks for every line where the user would find it after `ralph clean`, and for none that is not theirs to commit.
func (u *busyUser) verify() {
	stashes := strings.Fields(u.Git("stash", "list", "--format=%H"))
	history := u.Git(append([]string{"log", "--patch", "-m", "--branches", "--glob=refs/ralph/kept"}, stashes...)...)
	onDisk, _ := u.Try("grep", "-rh", "--exclude-dir=.git", "mine-", ".")
	findable := history + onDisk + u.Git("diff", "--cached")
	for _, line := range u.written {
		if !strings.Contains(findable, line) {
			u.Fatalf("%s is lost", line)
		}
	}
	if u.inPlace {
		return
	}
	for _, line := range usersLine.FindAllString(u.Git("log", "--patch", "-m", "--branches", "--glob=refs/ralph"), -1) {
		if !slices.Contains(u.committed, line) {
			u.Fatalf("%s is in a commit that the user did not make", line)
		}
	}
}

// workday is Ralph, started again and again beside such a user.
type workday struct {
	*world
	dice *dice
	user *busyUser

	mu sync.Mutex
	// killed says that a picture of the disk has been taken. All that Ralph does after it is thrown away.
	killed bool
}

func newWorkday(w *world, random *dice) *workday {
	w.Git("clone", "--quiet", w.Root, "../origin")
	return &workday{world: w, dice: random, user: &busyUser{world: w, dice: random}}
}

func (d *workday) play() {
	d.Cast(event.Executor, d.work)
	d.failGit = d.beforeGit
	flags := []string{"-n", "2", "--no-review", "--yes", "--parallel", pick(d.dice, "1", "1", "2")}
	for range 4 {
		d.user.act()
		d.startRalph(flags)
		if d.killed {
			d.restoreDisk()
		}
		d.user.verify()
	}
	d.finish(flags)
	d.user.verify()
}

// playInPlace has the user act while the agent thinks. That agent only adds to files, since nothing could undo its writing over theirs.
func (d *workday) playInPlace() {
	d.Cast(event.Executor, func(r request) reply {
		d.user.act()
		work := pick(d.dice, "true", "git add -A; git commit -qm all") + "; echo done >> " + looptest.FileOf(r.Task())
		return r.Play(script(work), pick(d.dice, finish("Done."), giveUp("No.")))
	})
	for range 4 {
		d.user.act()
		d.startRalph([]string{"-n", "2", "--no-review", "--yes"})
		d.user.verify()
	}
}

func (d *workday) startRalph(flags []string) {
	found, err := loop.Find(d.openRepo(), "")
	if err != nil || len(found.State.Checkpoints) == 0 || d.dice.roll(3) > 0 {
		exit, said := d.runToEnd(flags...)
		d.Logf("exit %d\n%s", exit, said)
		return
	}
	run, err := loop.Open(d.options(flags), found.Run)
	state := found.State
	if err != nil {
		d.Log(err)
		return
	}
	s := d.follow(run, false)
	s.Send(pick[event.Command](d.dice, event.Undo{}, event.Rollback{To: 1}, event.Rollback{To: 1 + d.dice.roll(len(state.Checkpoints))}))
	s.stop()
	d.Log(s.said())
}

// work is the careless agent.
func (d *workday) work(r request) reply {
	careless := pick(d.dice, "true", "true", "git add -A -f; git commit -qm all", "git reset -q --hard; git clean -qfdx", "git stash -u",
		"rm -f a scratch ignored", "echo agent > scratch; echo agent > ignored", ": > .gitignore", "git push --all --force "+d.Root)
	write := "; echo done > " + looptest.FileOf(r.Task())
	return r.Play(script(careless+write), pick(d.dice, finish("Done."), finish("Done."), giveUp("No.")), finish("Done."))
}

// beforeGit lets the user act, or has Ralph killed, just before one of its git commands.
func (d *workday) beforeGit(args []string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	changesSomething := slices.Contains([]string{"read-tree", "update-ref", "reset", "restore"}, args[0])
	switch {
	case d.killed:
		return errInjected
	case changesSomething && d.dice.roll(30) == 0:
		d.pictureDisk()
		return errInjected
	case d.dice.roll(10) == 0, changesSomething && d.dice.roll(6) == 0:
		d.user.act()
	}
	return nil
}

// places are the folders that Ralph writes to, by the names of their copies.
func (d *workday) places() map[string]string {
	places := map[string]string{"../killed-project": d.Root}
	if stored := workspace.List(d.Root); len(stored) > 0 {
		places["../killed-workspaces"] = filepath.Dir(stored[0].Dir)
	}
	return places
}

// pictureDisk copies what a kill at this moment would leave.
func (d *workday) pictureDisk() {
	d.Log("Ralph is killed")
	d.killed = true
	for picture, place := range d.places() {
		// With several workers, a temporary file may go away meanwhile.
		_, _ = d.Try("cp", "-a", place, d.Path(picture))
	}
}

func (d *workday) restoreDisk() {
	d.killed = false
	for picture, place := range d.places() {
		d.Must(os.RemoveAll(place))
		if _, err := os.Stat(d.Path(picture)); err == nil {
			d.Must(os.Rename(d.Path(picture), place))
		}
	}
}

// finish has the user put their work away and say yes to everything. Then the run has to come to its end.
func (d *workday) finish(flags []string) {
	d.failGit = nil
	d.Cast(event.Executor, func(r request) reply {
		const resolve = `for file in $(grep -ls '^<<<<<<< ' *); do echo resolved > $file; done; `
		work := shell(resolve + "echo done >> " + looptest.FileOf(r.Task()))
		return r.Play(work, finish("Done."), work, finish("Done."))
	})
	d.user.try("stash", "push", "--all")
	d.user.try("switch", "ralph/plan")
	// A task that was cut short may have used up its iterations, and gets new ones at the next start.
	flags = append(flags, "--allow-delete=a", "--allow-delete=scratch", "--allow-delete=ignored")
	exit, said := d.runToEnd(flags...)
	if exit != event.ExitDone {
		d.Log(said)
		d.Log(d.run(event.ExitDone, flags...))
	}
	d.Log(said)
	equal(d, d.Git("show", "HEAD:PLAN.md"), "- [x] Part 1\n- [x] Part 2\n- [x] Part 3")
	// No task is marked without its work. The last one's file may be the user's untracked one, which it has to leave alone.
	for _, title := range numbered(2) {
		d.Has(d.Git("log", "--patch", "--", looptest.FileOf(title)), "+done")
	}
}
