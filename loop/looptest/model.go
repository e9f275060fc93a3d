package looptest

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

// Model is a scripted model with a script for each role. Until told otherwise it does each task, and passes each review.
type Model struct {
	// Account is the one that an agent in the test's own process bills, or nil.
	Account *rehearsal.Account

	mu      sync.Mutex
	scripts map[event.Role]rehearsal.Script
	heard   []rehearsal.Request
}

func newModel() *Model {
	return &Model{scripts: map[event.Role]rehearsal.Script{
		event.Executor: Diligent,
		event.Reviewer: func(rehearsal.Request) rehearsal.Reply { return rehearsal.Judge(true, "Good.") },
		event.Planner:  func(r rehearsal.Request) rehearsal.Reply { return r.Play() },
	}}
}

// Answer is the model as a rehearsal.Script.
func (m *Model) Answer(r rehearsal.Request) rehearsal.Reply {
	m.mu.Lock()
	m.heard = append(m.heard, r)
	script := m.scripts[r.Role()]
	m.mu.Unlock()
	return script(r)
}

// Cast gives a role its script.
func (m *Model) Cast(role event.Role, script rehearsal.Script) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[role] = script
}

// Agent makes every session of the executor go through these turns.
func (m *Model) Agent(turns ...rehearsal.Reply) {
	m.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply { return r.Play(turns...) })
}

// AgentAt is Agent for one task, and Diligent for the others.
func (m *Model) AgentAt(task string, turns ...rehearsal.Reply) {
	m.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		if r.Task() == task {
			return r.Play(turns...)
		}
		return Diligent(r)
	})
}

// Requests are those that a role has made.
func (m *Model) Requests(role event.Role) []rehearsal.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.heard), func(r rehearsal.Request) bool { return r.Role() != role })
}

// Told is all that a role was told: its prompts, and the results of its tools.
func (m *Model) Told(role event.Role) string {
	var texts []string
	for _, r := range m.Requests(role) {
		texts = append(texts, r.Last)
	}
	return strings.Join(texts, "\n---\n")
}

// Sessions lists the task of each of the executor's sessions, with commas between.
func (m *Model) Sessions() string {
	var tasks []string
	for _, r := range m.Requests(event.Executor) {
		if r.Turn == 0 {
			tasks = append(tasks, r.Task())
		}
	}
	return strings.Join(tasks, ",")
}

// FileOf is the file that a Diligent agent makes for a task.
func FileOf(task string) string { return strings.ReplaceAll(strings.ToLower(task), " ", "-") + ".txt" }

// Diligent is an executor that makes one file, and says that it is done.
func Diligent(r rehearsal.Request) rehearsal.Reply {
	return r.Play(rehearsal.Shell(fmt.Sprintf("echo done > '%s'", FileOf(r.Task()))), rehearsal.Finish("Did "+r.Task()+"."))
}

// Together makes the first n sessions wait for each other, which only tasks that run side by side can.
func Together(n int, script rehearsal.Script) rehearsal.Script {
	var mu sync.Mutex
	allThere := make(chan struct{})
	return func(r rehearsal.Request) rehearsal.Reply {
		if r.Turn == 0 {
			mu.Lock()
			n--
			if n == 0 {
				close(allThere)
			}
			mu.Unlock()
			<-allThere
		}
		return script(r)
	}
}

// Hang is a reply that does not come within a day.
var Hang = rehearsal.Reply{Delay: 24 * time.Hour}

// Say is a reply in words alone.
func Say(text string) rehearsal.Reply { return rehearsal.Reply{Text: text} }

// GiveUp says that the task cannot be done.
func GiveUp(reason string) rehearsal.Reply {
	return rehearsal.Use("give_up", rehearsal.Args{"reason": reason})
}

// Script runs commands where the guard cannot see them, since it reads command lines and not files.
func Script(commands string) rehearsal.Reply {
	return rehearsal.Shell("f=$(mktemp); cat > $f <<'END'\n" + commands + "\nEND\nbash $f; rm $f")
}

// Costing makes a reply cost so many tokens, beside cached ones.
func Costing(tokens int, r rehearsal.Reply) rehearsal.Reply {
	r.Usage = &rehearsal.Usage{Input: tokens, Cached: 5000}
	return r
}

// Checklist is a plan of these tasks.
func Checklist(tasks ...string) string { return "- [ ] " + strings.Join(tasks, "\n- [ ] ") + "\n" }

// Numbered are the titles of so many tasks.
func Numbered(n int) []string {
	var tasks []string
	for i := range n {
		tasks = append(tasks, fmt.Sprintf("Part %d", i+1))
	}
	return tasks
}
