package schedule

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"ralph/loop/event"
)

// machine stands in for all that is around the scheduler. Tasks and jobs do no work, and end when and how the dice say.
type machine struct {
	*testing.T
	random *rand.Rand
	now    time.Time

	state  State
	run    event.State
	tasks  map[string]*fakeTask
	job    *Job
	closed bool
	log    []string
}

type fakeTask struct {
	start     StartTask
	approved  bool
	cancelled error
	hasTurn   bool
	claims    bool
}

func TestTheSchedulerAlwaysEndsAndAnswersEveryCommand(t *testing.T) {
	for seed := range uint64(3000) {
		m := newMachine(t, seed)
		for range m.random.IntN(60) {
			m.now = m.now.Add(time.Second)
			switch m.random.IntN(3) {
			case 0:
				m.giveCommand()
			case 1:
				m.takeAWhile()
			default:
				m.finishSomething()
			}
		}
		if seed%2 == 0 {
			m.runToEnd()
		}
		m.give(Command{event.Stop{}})
		m.until("the run closes", func() bool { return m.closed }, m.finishSomething)
	}
}

func newMachine(t *testing.T, seed uint64) *machine {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 7))
	chance := func() bool { return random.IntN(3) == 0 }
	policy := Policy{Parallel: 1 + random.IntN(3), PauseBetweenTasks: chance(), FailFast: chance(), Attended: !chance(), Yes: chance(), LookAhead: !chance()}
	m := &machine{T: t, random: random, now: time.Unix(0, 0), state: Started(policy), tasks: map[string]*fakeTask{}}
	m.log = []string{fmt.Sprintf("seed %d, %+v", seed, policy)}
	limits := event.Limits{Iterations: 3, RunIterations: random.IntN(12), Timeout: time.Duration(random.IntN(100)) * time.Second}
	m.record("", event.RunStarted{Run: "run", Limits: limits, Isolated: !chance()})
	var specs []event.TaskSpec
	for i := range 1 + random.IntN(6) {
		spec := event.TaskSpec{ID: strconv.Itoa(i), Wave: i / 3}
		if i > 0 && chance() {
			spec.DependsOn = []string{strconv.Itoa(random.IntN(i))}
		}
		specs = append(specs, spec)
	}
	m.record("", event.PlanLoaded{Tasks: specs})
	m.checkpoint(event.AtStart, "")
	m.give(Advance{})
	return m
}

func (m *machine) fail(problem string) {
	m.Helper()
	for _, line := range m.log {
		m.Log(line)
	}
	m.Fatal(problem)
}

func (m *machine) record(task string, body event.Body) {
	m.run.Apply(event.Event{Time: m.now, Task: task, Body: body})
}

func (m *machine) checkpoint(kind event.CheckpointKind, task string) int {
	return m.place(event.Checkpoint{Kind: kind, Task: task})
}

func (m *machine) place(c event.Checkpoint) int {
	c.Commit = strconv.Itoa(len(m.run.Checkpoints))
	c = m.run.Place(c, m.now)
	m.record(c.Task, event.Checkpointed{Checkpoint: c})
	return c.N
}

// give does what the driver does with an input.
func (m *machine) give(input Input) {
	m.step(input)
	m.until("the scheduler comes to rest", func() bool { return m.step(Advance{}) == 0 }, func() {})
}

func (m *machine) until(what string, happened func() bool, do func()) {
	for range 300 {
		if happened() {
			return
		}
		do()
	}
	m.fail("it never happens that " + what)
}

func (m *machine) step(input Input) int {
	before := fmt.Sprint(m.state.tasks, m.state.queue, m.state.hold)
	next, effects := Step(m.state, &m.run, m.now, input)
	if fmt.Sprint(m.state.tasks, m.state.queue, m.state.hold) != before {
		m.fail("Step has changed the state that it was given")
	}
	m.state = next
	if _, advances := input.(Advance); !advances || len(effects) > 0 {
		m.log = append(m.log, fmt.Sprintf("%T%+[1]v: %#v", input, effects))
	}
	for _, effect := range effects {
		m.carryOut(effect)
	}
	return len(effects)
}

func (m *machine) carryOut(effect Effect) {
	switch e := effect.(type) {
	case Record:
		m.record(e.Task, e.Body)
	case StartTask:
		m.startTask(e)
	case GiveTurn:
		m.giveTurn(m.tasks[e.Task])
	case StartJob:
		m.startJob(e.Job)
	case CancelTask:
		m.tasks[e.Task].cancelled = e.Cause
	case CancelAll:
		for _, task := range m.tasks {
			task.cancelled = event.Interrupted
		}
	case Decide:
		if e.Tree != m.run.Task(e.Task).Tree {
			m.fail("a decision is for a tree that is not shown")
		}
		m.tasks[e.Task].approved = e.Approved
		m.record(e.Task, event.PhaseChanged{Phase: event.PhaseWorking})
	case Close:
		if m.job != nil || len(m.tasks) > 0 || m.run.End == nil {
			m.fail("the run is closed before it has ended")
		}
		m.closed = true
	}
}

func (m *machine) startTask(start StartTask) {
	t := m.run.Task(start.Task)
	besideInPlace := slices.ContainsFunc(slices.Collect(maps.Values(m.tasks)), func(other *fakeTask) bool { return other.start.InPlace })
	unfinished, _ := m.run.Unfinished()
	switch {
	case start.IsAhead && (!m.state.policy.LookAhead || m.state.policy.PauseBetweenTasks || m.run.Pausing):
		m.fail("a task starts ahead against the user's word")
	case m.job != nil && (m.job.Kind != Baseline || !start.IsAhead), besideInPlace, start.InPlace && len(m.tasks) > 0, m.agentsAtWork() >= m.state.policy.Parallel:
		m.fail("a task starts where there is no room for it")
	case t.Status != event.Pending, m.run.Hold != nil, m.run.End != nil:
		m.fail("a task starts that is not due")
	case !m.state.focus.includes(t):
		m.fail("a retry starts another task")
	case unfinished != "" && unfinished != t.ID:
		m.fail("a task starts on another's unfinished work")
	}
	for _, id := range t.DependsOn {
		if status := m.run.Task(id).Status; status != event.Done && status != event.Skipped && unfinished == "" && id != start.After {
			m.fail("a task starts before one that it depends on is done")
		}
	}
	m.tasks[t.ID] = &fakeTask{start: start, hasTurn: !start.IsAhead}
	m.record(t.ID, event.TaskStarted{Attempt: 1})
	m.record(t.ID, event.IterationStarted{Iteration: t.Iteration + 1})
}

func (m *machine) agentsAtWork() (n int) {
	for _, task := range m.tasks {
		if !task.claims {
			n++
		}
	}
	return n
}

func (m *machine) giveTurn(task *fakeTask) {
	leader := m.run.Task(task.start.After)
	if task.hasTurn || m.job != nil || m.run.Pausing || leader != nil && leader.Status != event.Done {
		m.fail("a task gets its turn before that has come")
	}
	task.hasTurn = true
}

// takeAWhile has the first checks turn out slow, or a task make a claim or hear that it has failed.
func (m *machine) takeAWhile() {
	if m.job != nil && m.job.Kind == Baseline {
		m.give(BaselineIsSlow{})
	}
	id, task := m.anyTaskThatCanMove()
	if task == nil || !task.hasTurn || task.start.InPlace {
		return
	}
	task.claims = !task.claims
	if task.claims {
		m.give(ClaimStands{Task: id, Tree: "tree", At: m.run.Current})
	} else {
		m.give(ClaimFalls{Task: id, IsRefuted: true})
	}
}

// anyTaskThatCanMove returns nil if there is none. One that waits for its turn cannot.
func (m *machine) anyTaskThatCanMove() (string, *fakeTask) {
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(m.tasks)), func(id string) bool { return !m.tasks[id].hasTurn && m.tasks[id].cancelled == nil })
	if len(ids) == 0 {
		return "", nil
	}
	id := ids[m.random.IntN(len(ids))]
	return id, m.tasks[id]
}

func (m *machine) startJob(job Job) {
	if m.job != nil || len(m.tasks) > 0 {
		m.fail("a job starts beside other work")
	}
	isGreen := len(m.run.Checks) == 1 && m.run.Checks[0].OK()
	if job.Kind == End && job.Ending.Exit == event.ExitDone && (!isGreen || m.run.Count(event.Done, event.Skipped) < len(m.run.Tasks)) {
		m.fail("the run is declared done, and is not")
	}
	m.job = &job
}

func (m *machine) giveCommand() {
	t := m.run.Tasks[m.random.IntN(len(m.run.Tasks))]
	commands := []event.Command{
		event.Approve{}, event.Approve{Task: t.ID, Tree: t.Tree}, event.Approve{Task: t.ID, Tree: "stale"}, event.Pause{}, event.Refresh{},
		event.Reject{Task: t.ID}, event.Reject{Task: "unknown"}, event.Skip{Task: t.ID}, event.Skip{Task: "unknown"}, event.Steer{Task: t.ID},
		event.EndIteration{Task: t.ID}, event.AdjustIterations{By: -1}, event.SetModel{}, event.Answer{ID: 1},
		event.Rollback{To: m.random.IntN(len(m.run.Checkpoints) + 2)}, event.Undo{},
		event.Retry{Task: t.ID}, event.Retry{Task: t.ID, Note: "hint", Model: "other", FromScratch: true}, event.Retry{Task: "unknown"},
		event.Sync{}, event.TakeBack{Task: t.ID}, event.TakeBack{Task: "unknown"}, event.Amend{Task: t.ID}, event.Steer{Task: t.ID, WithComments: true},
		event.SaveComment{Task: t.ID, Comment: event.Comment{Text: "Why?"}}, event.SaveComment{Task: t.ID, Comment: event.Comment{ID: 1}},
	}
	queued := len(m.state.queue)
	command := Command{commands[m.random.IntN(len(commands))]}
	if m.step(command) == 0 && len(m.state.queue) == queued {
		m.fail("a command is neither obeyed nor refused")
	}
	m.give(Advance{})
}

var errFault = errors.New("a fault")

func (m *machine) finishSomething() {
	if m.job != nil {
		m.finishJob()
	} else if id, task := m.anyTaskThatCanMove(); task != nil {
		m.finishTask(id)
	}
}

func (m *machine) finishTask(id string) {
	task := m.tasks[id]
	result := TaskFinished{Task: id}
	roll := m.random.IntN(10)
	switch {
	case !task.hasTurn:
		m.record(id, event.TaskEnded{Status: event.Pending})
	case errors.Is(task.cancelled, event.ErrSkipped) && roll > 1:
		m.saveWork(task)
		m.record(id, event.TaskEnded{Status: event.Skipped})
	case task.cancelled != nil && roll > 1, roll == 0:
		result.Err = errFault
		if roll > 0 {
			result.Err = task.cancelled
		}
		m.saveWork(task)
		m.record(id, event.TaskEnded{Status: event.Pending})
	case roll < 4 && roll%2 == 1:
		m.checkpoint(event.AtAside, id)
		m.record(id, event.TaskEnded{Status: event.Failed})
	case task.start.NeedsApproval && !task.approved:
		m.record(id, event.PhaseChanged{Phase: event.PhaseApproval, Tree: strconv.Itoa(len(m.log))})
		return
	default:
		if !task.start.InPlace {
			m.place(event.Checkpoint{Kind: event.AtIteration, Task: id, Worktree: true})
		}
		m.checkpoint(event.AtTask, id)
		m.record(id, event.TaskEnded{Status: event.Done})
	}
	delete(m.tasks, id)
	m.give(result)
}

func (m *machine) saveWork(task *fakeTask) {
	if task.start.InPlace {
		m.checkpoint(event.AtIteration, task.start.Task)
	}
}

func (m *machine) finishJob() {
	job := *m.job
	m.job = nil
	if job.Kind != End && m.random.IntN(12) == 0 {
		m.give(JobFinished{Err: errFault})
		return
	}
	switch job.Kind {
	case Baseline, FinalChecks:
		outcomes := []event.Outcome{event.CheckPassed, event.CheckPassed, event.CheckFailed}
		m.record("", event.CheckFinished{Name: "test", Outcome: outcomes[m.random.IntN(len(outcomes))]})
	case SetAside:
		m.checkpoint(event.AtAside, job.Task)
	case RollBack:
		unfinished, _ := m.run.Unfinished()
		m.record("", event.RolledBack{To: job.Checkpoint, Saved: m.checkpoint(event.AtSave, unfinished), Undo: job.Undo})
	case Restart:
		started := m.run.Run
		started.Renewed = job.retry == nil
		m.record("", started)
	case Sync:
		m.checkpoint(event.AtSync, "")
	case End:
		m.record("", job.Ending)
	case Amend:
		m.amend(job.Task)
	case TakeBack:
		if landed := m.run.LandingOf(job.Task); landed != nil {
			m.checkpoint(event.AtSave, "")
			m.place(event.Checkpoint{Kind: event.AtTakeBack, TakesBack: landed.N})
		}
	case FallBack:
		m.record("", event.FellBack{})
	case ImportEdits, ReloadPlan:
	}
	result := JobFinished{Checks: []string{"test"}, TookBack: m.run.Checkpoint(m.run.Current).Kind == event.AtTakeBack}
	if job.Kind == Baseline && m.run.Run.Isolated && m.random.IntN(8) == 0 {
		result.NeedsCheckout = "it fails there"
	}
	m.give(result)
}

func (m *machine) amend(task string) {
	landed := m.run.LandingOf(task)
	if landed == nil || landed.N != m.run.Back(0).N {
		m.fail("an amendment would roll other work back")
	}
	m.record("", event.RolledBack{To: landed.Prev, Saved: m.checkpoint(event.AtSave, "")})
	m.record(task, event.Amended{})
}

// runToEnd approves whatever waits, and nothing else. The run has to end by itself.
func (m *machine) runToEnd() {
	m.until("the run ends", func() bool { return m.run.End != nil }, func() {
		m.finishSomething()
		for _, t := range m.run.Tasks {
			if t.Phase == event.PhaseApproval {
				m.give(Command{event.Approve{Task: t.ID, Tree: t.Tree}})
			}
		}
		if m.run.Hold != nil && m.job == nil {
			m.give(Command{event.Approve{}})
		}
	})
}
