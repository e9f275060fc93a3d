package e2e

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

type (
	request = rehearsal.Request
	reply   = rehearsal.Reply
)

var (
	shell  = rehearsal.Shell
	finish = rehearsal.Finish
	judge  = rehearsal.Judge
)

// model is the world's scripted model. Until told otherwise it does each task, and passes each review.
type model struct {
	mu      sync.Mutex
	scripts map[event.Role]rehearsal.Script
	heard   []request
}

func (w *world) startModel() {
	w.scripts = map[event.Role]rehearsal.Script{
		event.Executor: diligent,
		event.Reviewer: func(request) reply { return judge(true, "Good.") },
		event.Planner:  func(r request) reply { return r.Play() },
	}
	m, err := rehearsal.Start(func(r request) reply {
		w.mu.Lock()
		w.heard = append(w.heard, r)
		script := w.scripts[r.Role()]
		w.mu.Unlock()
		return script(r)
	})
	w.must(err)
	w.Cleanup(func() { _ = m.Close() })
	w.env = append(w.env, m.Env()...)
}

// fileOf is the file that a diligent agent makes for a task.
func fileOf(task string) string { return strings.ReplaceAll(strings.ToLower(task), " ", "-") + ".txt" }

func diligent(r request) reply {
	return r.Play(shell(fmt.Sprintf("echo done > '%s'", fileOf(r.Task()))), finish("Did "+r.Task()+"."))
}

func (m *model) cast(role event.Role, script rehearsal.Script) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[role] = script
}

// agent makes every session of the executor go through these turns.
func (m *model) agent(turns ...reply) {
	m.cast(event.Executor, func(r request) reply { return r.Play(turns...) })
}

// agentAt is agent for one task, and diligent for the others.
func (m *model) agentAt(task string, turns ...reply) {
	m.cast(event.Executor, func(r request) reply {
		if r.Task() == task {
			return r.Play(turns...)
		}
		return diligent(r)
	})
}

// requests are those that a role has made.
func (m *model) requests(role event.Role) []request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.heard), func(r request) bool { return r.Role() != role })
}

// told is all that a role was told: its prompts, and the results of its tools.
func (m *model) told(role event.Role) string {
	var texts []string
	for _, r := range m.requests(role) {
		texts = append(texts, r.Last)
	}
	return strings.Join(texts, "\n---\n")
}

// sessions lists the task of each of the executor's sessions, with commas between.
func (m *model) sessions() string {
	var tasks []string
	for _, r := range m.requests(event.Executor) {
		if r.Turn == 0 {
			tasks = append(tasks, r.Task())
		}
	}
	return strings.Join(tasks, ",")
}

// hang is a reply that never comes.
var hang = reply{Delay: time.Hour}

func say(text string) reply { return reply{Text: text} }

func giveUp(reason string) reply { return rehearsal.Use("give_up", rehearsal.Args{"reason": reason}) }

// checklist is a plan of these tasks.
func checklist(tasks ...string) string { return "- [ ] " + strings.Join(tasks, "\n- [ ] ") + "\n" }

func numbered(n int) (tasks []string) {
	for i := range n {
		tasks = append(tasks, fmt.Sprintf("Part %d", i+1))
	}
	return tasks
}

// runPlan runs PLAN.md, with more flags.
func runPlan(flags ...string) []string { return append([]string{"run", "--file", "PLAN.md"}, flags...) }

// script hides a command from the guard, which reads command lines and not files.
func script(commands string) reply {
	return shell("f=$(mktemp); cat > $f <<'END'\n" + commands + "\nEND\nbash $f")
}
