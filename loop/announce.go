package loop

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"ralph/loop/event"
	"ralph/plan"
)

// edit says when the plan was read. The zero value is between tasks, when it is the user's alone.
type edit struct {
	suspect bool   // during an iteration, when a change may be the agent's
	task    string // the task of that iteration
}

// reading compares a plan with what the run knew of it.
type reading struct {
	edit
	state *event.State
	book  *book
	clean func(string) string

	specs     []event.TaskSpec
	mismarked []string // tasks whose mark in the file is not what the run knows
	changes   []string // for the user
}

// announce makes the book the run's, and tells the state of what is new in it.
func (r *Run) announce(b *book, e edit) *reading {
	n := &reading{edit: e, book: b, clean: r.secrets.Clean}
	r.amend("", func(s *event.State) event.Body {
		n.state = s
		n.identify()
		n.list()
		n.keepMissing()
		loaded := event.Scrub(event.PlanLoaded{Tasks: n.specs}, n.clean).(event.PlanLoaded)
		if slices.EqualFunc(loaded.Tasks, s.Tasks, sameTask) {
			return nil
		}
		return loaded
	})
	r.book.Store(b)
	r.home.Always = b.inside
	return n
}

func sameTask(a event.TaskSpec, b event.Task) bool {
	return a.ID == b.ID && a.Title == b.Title && a.Body == b.Body && a.Wave == b.Wave && slices.Equal(a.DependsOn, b.DependsOn) &&
		a.Marked == (b.Status == event.Done) && a.Dropped == b.Dropped && a.Optional == b.Optional && a.Vanished == b.Vanished && a.Edited == b.Edited
}

func specOf(t *plan.Task) event.TaskSpec {
	return event.TaskSpec{
		ID: t.ID, Title: t.Title, Body: t.Body, Criteria: t.Criteria, DependsOn: t.DependsOn, Wave: t.Wave,
		Marked: t.Done, Dropped: t.Dropped, Optional: t.Optional, Gates: t.Gates,
	}
}

func (n *reading) digest(title, body string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(n.clean(title)+"\n"+n.clean(body))))
}

// identify finds the plan's entry for each task. One whose id is made from its title has a new id once it is retitled.
func (n *reading) identify() {
	tasks := n.book.Tasks
	n.book.entries = make(map[string]*plan.Task, len(tasks))
	var strangers []*plan.Task
	for i := range tasks {
		if n.book.entries[tasks[i].ID] = &tasks[i]; n.state.Task(tasks[i].ID) == nil {
			strangers = append(strangers, &tasks[i])
		}
	}
	for i := range n.state.Tasks {
		known := &n.state.Tasks[i]
		if n.book.entries[known.ID] != nil || known.StepOf != "" || known.Edited == "" && known.ID != n.task {
			continue
		}
		at := slices.IndexFunc(strangers, func(t *plan.Task) bool {
			return n.digest(t.Title, t.Body) == known.Edited || known.ID == n.task && i < len(tasks) && t == &tasks[i]
		})
		if at >= 0 {
			delete(n.book.entries, strangers[at].ID)
			n.book.entries[known.ID] = strangers[at]
		}
	}
}

func (n *reading) list() {
	ids := make(map[*plan.Task]string, len(n.book.entries))
	for id, entry := range n.book.entries {
		ids[entry] = id
	}
	for i := range n.book.Tasks {
		entry := &n.book.Tasks[i]
		spec := specOf(entry)
		spec.ID = ids[entry]
		if known := n.state.Task(spec.ID); known != nil {
			spec = n.merge(spec, known)
		} else if n.suspect {
			n.changes = append(n.changes, fmt.Sprintf("the task %q was added to the plan", spec.Title))
		}
		// Each step waits for the one before it, and the task itself for the last.
		for _, step := range n.state.Steps[spec.ID] {
			known := n.state.Task(step.ID)
			step.DependsOn, step.Wave, step.Marked = spec.DependsOn, spec.Wave, spec.Marked || known != nil && known.Status == event.Done
			n.specs, spec.DependsOn = append(n.specs, step), []string{step.ID}
		}
		n.specs = append(n.specs, spec)
	}
}

// merge decides what of a task's new entry counts.
func (n *reading) merge(spec event.TaskSpec, known *event.Task) event.TaskSpec {
	done := known.Status == event.Done
	switch {
	case !n.book.keepsMarks():
		spec.Marked = done || spec.Marked && known.Iteration == 0
	case n.suspect && spec.Marked != done:
		spec.Marked, n.mismarked = done, append(n.mismarked, spec.ID)
	}
	if spec.Dropped && !known.Dropped && (n.suspect || known.Vanished) {
		spec.Dropped, spec.Vanished = false, !done && n.vanish(known)
	}
	if n.clean(spec.Title) == known.Title && n.clean(spec.Body) == known.Body {
		return spec
	}
	digest := n.digest(spec.Title, spec.Body)
	switch {
	case digest == known.Edited:
	case spec.ID == n.task:
		n.changes = append(n.changes, "this task's text in the plan was changed; the task is judged as it stood when it started")
	case n.suspect:
		n.changes = append(n.changes, fmt.Sprintf("the text of task %d in the plan was changed", known.Number))
		return spec
	default:
		return spec
	}
	spec.Title, spec.Body, spec.Criteria, spec.Gates, spec.Edited = known.Title, known.Body, known.Criteria, known.Gates, digest
	return spec
}

// vanish reports whether an open task's leaving the plan needs the user's word.
func (n *reading) vanish(known *event.Task) bool {
	if n.suspect && !known.Vanished && known.ID != n.task {
		n.changes = append(n.changes, fmt.Sprintf("task %d, %q, was taken out of the plan; it counts as not done", known.Number, known.Title))
	}
	return known.Vanished || n.suspect
}

// keepMissing keeps what left the plan and is still the run's business: its own work, and what an agent may have taken out.
func (n *reading) keepMissing() {
	for i := range n.state.Tasks {
		known := &n.state.Tasks[i]
		if n.book.entries[known.ID] != nil || n.book.entries[known.StepOf] != nil {
			continue
		}
		spec := known.TaskSpec
		switch spec.Marked = known.Status == event.Done; {
		case spec.Marked && known.Iteration == 0, spec.Dropped:
			continue
		case spec.Marked:
			spec.Vanished = false
		default:
			if spec.Vanished = n.vanish(known); !spec.Vanished && known.Status != event.Running {
				continue
			}
		}
		n.specs = slices.Insert(n.specs, min(i, len(n.specs)), spec)
	}
}
