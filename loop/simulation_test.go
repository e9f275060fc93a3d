package loop_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ralph/loop/agent/agenttest"
	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
)

var simulations = flag.Uint64("simulations", 1, "how many seeded simulations of a whole run to play")

// simulate plays a story once for each seed, with dice of its own.
func simulate(t *testing.T, committed files, story func(*world, *dice)) {
	t.Helper()
	t.Parallel()
	for seed := range *simulations {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			scenario(t, committed, func(w *world) { story(w, &dice{random: rand.New(rand.NewPCG(seed, 13))}) })
		})
	}
}

// dice are seeded random numbers for several goroutines.
type dice struct {
	mu     sync.Mutex
	random *rand.Rand
}

func (d *dice) roll(sides int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.random.IntN(sides)
}

func pick[T any](d *dice, choices ...T) T { return choices[d.roll(len(choices))] }

// simulation is an erratic agent, reviewer, user and git around one run.
type simulation struct {
	*world
	dice *dice
	// erratic is true while things may go wrong.
	erratic atomic.Bool
	run     atomic.Pointer[session]
	// versions counts the files' versions, so that each has a text of its own.
	versions atomic.Int64
	// reviewed holds the versions that the reviewer has passed.
	reviewed sync.Map
}

// The simulation throws random commands, replies, plan edits and failures of git at a run. Whatever
// happens, the run ends, marks no task without a verdict on the committed tree, and answers every command.
func TestARunKeepsItsPromisesWhateverIsThrownAtIt(t *testing.T) {
	simulate(t, plan(numbered(3)...), func(w *world, random *dice) {
		s := &simulation{world: w, dice: random}
		s.play()
	})
}

func (s *simulation) play() {
	s.Cast(event.Executor, s.work)
	s.Cast(event.Reviewer, s.review)
	s.failGit = s.disturb
	// The check notes all of the work that it has passed, on one line.
	check := fmt.Sprintf("test ! -e bad && ! grep -qs typo *.txt && echo $(grep -sH . *.txt) >> %s", s.Path("../checked"))
	flags := []string{"--check", check, "-n", "3", "--parallel", pick(s.dice, "1", "1", "2", "3")}
	if s.dice.roll(3) == 0 {
		flags = append(flags, "--parallel", "1", "--in-place")
	}
	run := s.watch(append(flags, pick(s.dice, "--pause-between-tasks", "--pause-between-tasks=false"))...)
	s.run.Store(run)
	s.erratic.Store(true)
	for range 16 {
		time.Sleep(time.Duration(s.dice.roll(5)) * time.Second)
		run.do()
		if s.dice.roll(6) == 0 {
			s.editPlan()
		}
		if s.dice.roll(2) == 0 {
			s.amend(run)
		}
		s.command(run)
	}
	run.stop()
	s.erratic.Store(false)
	s.Log(run.said())
	exit, said := s.runToEnd(append(flags, "--yes")...)
	s.Log(said)
	s.verify(exit)
}

// work is the agent.
func (s *simulation) work(r request) reply {
	file := looptest.FileOf(r.Task())
	write := shell(fmt.Sprintf("rm -f bad; echo version%d. > '%s'", s.versions.Add(1), file))
	next := r.Play(write, finish("Done."), write, finish("Done."))
	if s.dice.roll(4) == 0 && (s.erratic.Load() || s.run.Load() == nil) {
		status := pick(s.dice, http.StatusTooManyRequests, http.StatusBadGateway, http.StatusRequestEntityTooLarge, http.StatusUnauthorized, agenttest.StatusDied)
		next = pick(s.dice,
			shell("touch bad").And(finish("Done.")), finish("Done."), giveUp("No."), say("Shall I?"), say("Hm."), hang,
			shell("sh -c true"), script("sed 's/- \\[ \\]/- [x]/' PLAN.md > ticked; mv ticked PLAN.md"), script("git add -A; git commit -qm mine"),
			reply{Fault: &rehearsal.Fault{Status: status}},
		)
	}
	next.Delay += time.Duration(1+s.dice.roll(2)) * time.Second
	return next
}

var version = regexp.MustCompile(`version\d+\.`)

// review is the reviewer. It passes only work that has the task's own file in it.
func (s *simulation) review(r request) reply {
	verdict := s.verdictOn(r)
	// The next task starts ahead during a review that takes a while.
	verdict.Delay = time.Duration(s.dice.roll(4)) * time.Second
	return verdict
}

func (s *simulation) verdictOn(r request) reply {
	hasWork := strings.Contains(r.Prompt, "+++ b/"+looptest.FileOf(r.Task()))
	if !hasWork || s.erratic.Load() && s.dice.roll(5) == 0 {
		return pick(s.dice, judge(false, "Do better"), say("Fine."))
	}
	for _, passed := range version.FindAllString(r.Prompt, -1) {
		s.reviewed.Store(passed, true)
	}
	return judge(true, "")
}

// disturb makes a git command fail now and then, or gives the run a command while it is in the middle of something.
func (s *simulation) disturb([]string) error {
	if !s.erratic.Load() {
		return nil
	}
	switch s.dice.roll(120) {
	case 0:
		return errInjected
	case 1:
		s.run.Load().Send(s.randomCommand(s.run.Load().State()))
	}
	return nil
}

// editPlan adds a task, rewords one, drops one or turns the plan round. The user never ticks a task.
func (s *simulation) editPlan() {
	lines := slices.Collect(strings.Lines(s.Read("PLAN.md")))
	at := s.dice.roll(len(lines))
	fresh := "- [ ] Extra " + strconv.FormatInt(s.versions.Add(1), 10) + "\n"
	switch s.dice.roll(4) {
	case 0:
		lines = slices.Insert(lines, at, fresh)
	case 1:
		lines[at] = fresh
	case 2:
		lines[at] = "- [~]" + lines[at][len("- [ ]"):]
	case 3:
		slices.Reverse(lines)
	}
	s.Write(files{"PLAN.md": strings.Join(lines, "")})
}

func (s *simulation) randomCommand(state event.State) event.Command {
	t := pick(s.dice, state.Tasks...)
	approve := event.Approve{Task: t.ID, Tree: t.Tree}
	answer := event.Answer{ID: 1, Choice: s.dice.roll(2)}
	if len(state.Questions) > 0 {
		answer.ID = state.Questions[0].ID
	}
	return pick[event.Command](s.dice,
		approve, approve, approve, event.Approve{}, event.Approve{}, answer, event.Pause{}, event.Refresh{}, event.Undo{},
		event.Reject{Task: t.ID, Note: "Again."}, event.Skip{Task: t.ID}, event.Steer{Task: t.ID, Note: "Mind."}, event.EndIteration{Task: t.ID},
		event.AdjustIterations{By: 1}, event.SetModel{Model: "gpt-4o"}, event.Rollback{To: s.dice.roll(len(state.Checkpoints) + 2)},
		event.Retry{Task: t.ID, Note: "Again."}, event.Retry{Task: t.ID, Model: "gpt-4.1", FromScratch: true},
		event.SaveComment{Task: t.ID, Comment: event.Comment{File: "one.txt", Text: "Why?"}}, event.Steer{Task: t.ID, WithComments: true}, event.TakeBack{Task: t.ID},
	)
}

// amend has the user add a line to a task's file by hand, if the run lets them. The check passes that or not as the dice say.
func (s *simulation) amend(run *session) {
	t := pick(s.dice, run.State().Tasks...)
	file, err := run.SourceFile(s.Context(), t.ID, looptest.FileOf(t.Title))
	if err != nil {
		return
	}
	file.Text += pick(s.dice, "mine\n", "mine\n", "typo\n")
	amendment, err := run.DraftEdit(s.Context(), file)
	amendment.IsDrop = s.dice.roll(2) == 0
	if err == nil {
		run.do(event.Amend{Task: t.ID, Amendment: amendment})
	}
}

// command gives a random command, which has to be obeyed or refused. Either shows as an event, at the latest after a wait for git.
func (s *simulation) command(run *session) {
	command := s.randomCommand(run.State())
	before := run.said()
	run.do(command)
	// A refresh that finds nothing new has nothing to show.
	if _, refreshes := command.(event.Refresh); refreshes || run.said() != before {
		return
	}
	time.Sleep(5 * time.Second)
	run.do()
	if run.said() == before {
		s.Fatalf("%#v was neither obeyed nor refused after:\n%s", command, before)
	}
}

// verify holds the branch, the plan and the exit code to what the check and the reviewer have really seen.
func (s *simulation) verify(exit event.Exit) {
	for commit := range strings.FieldsSeq(s.Git("log", "--format=%H", "--grep=^Ralph-Task: ", "main..")) {
		work, _ := s.Try("git", "grep", ".", commit, "--", "*.txt")
		work = strings.NewReplacer(commit+":", "", "\n", " ").Replace(work)
		s.Has("\n"+s.Read("../checked"), "\n"+work+"\n")
		s.Lacks(s.Git("ls-tree", "--name-only", commit), "bad")
		_, title, _ := strings.Cut(s.Git("log", "-1", "--format=%s", commit), " complete - ")
		// A task that has worked on top of another's claim brings none of that along.
		equal(s, s.Git("show", "--name-only", "--format=", commit, "--", "*.txt"), looptest.FileOf(title))
		if _, passed := s.reviewed.Load(version.FindString(s.Git("show", commit+":"+looptest.FileOf(title)))); !passed {
			s.Fatalf("no reviewer has passed %s", commit)
		}
	}
	for line := range strings.Lines(s.Read("PLAN.md")) {
		if title, marked := strings.CutPrefix(line, "- [x] "); marked {
			s.Has(s.Subjects()+"\n", " complete - "+title)
		}
	}
	state := s.state()
	for _, t := range state.Tasks {
		if t.Status == event.Done {
			s.Has(s.Subjects()+"\n", " complete - "+t.Title+"\n")
		}
	}
	switch exit {
	case event.ExitDone:
		equal(s, state.Count(event.Done, event.Skipped), len(state.Tasks))
	case event.ExitUnfinished:
		equal(s, state.Count(event.Running), 0)
	default:
		s.Fatalf("once nothing went wrong any more, the run ended with %d", exit)
	}
}
