package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ralph/loop"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/planner"
	"ralph/loop/secret"
	"ralph/plan"
)

// planWriter has the planner draft a plan, talks it over with the user, and writes it to disk.
type planWriter struct {
	session *session
	// suggestedGoal fills the field in which the user types a goal.
	suggestedGoal string
	// interview is nil where the planner may ask no questions.
	interview *interview
}

// asksUser reports whether somebody is there to answer questions and look at drafts.
func (w *planWriter) asksUser() bool {
	return w.session.display.screen != nil && !w.session.display.flags.yes
}

// fromGoal writes a plan for a goal, which it asks for if there is none.
func (w *planWriter) fromGoal(ctx context.Context, goal string, format plan.Format) (plan.Source, error) {
	if format == plan.Prose || format.IsTracked() {
		return plan.Source{}, fmt.Errorf("a plan cannot be written as %s: choose prd, headings, checklist or specs", format)
	}
	w.session.agent.start()
	if err := w.beginInterview(ctx, goal); err != nil {
		return plan.Source{}, err
	}
	written, err := w.draftAndWrite(ctx, planner.Brief{Goal: w.interview.Goal}, format)
	if err != nil {
		return plan.Source{}, err
	}
	w.interview.remove()
	return written, nil
}

// split writes the specs for a text.
func (w *planWriter) split(ctx context.Context, text string) (plan.Source, error) {
	return w.draftAndWrite(ctx, planner.Brief{Goal: text, Split: true}, plan.Specs)
}

// beginInterview settles the goal, and goes on with an interview about it that was interrupted.
func (w *planWriter) beginInterview(ctx context.Context, goal string) error {
	file := loop.Store(w.session.project.repo).File("interview.json")
	w.interview = loadInterview(file)
	goal, err := w.settleGoal(ctx, goal)
	if err != nil {
		return err
	}
	if w.interview.Goal != goal {
		w.interview = &interview{Goal: goal, file: file}
	}
	if w.asksUser() && len(w.interview.Questions) > 0 {
		return w.interview.ask(ctx, w.session.display.screen)
	}
	return nil
}

func (w *planWriter) settleGoal(ctx context.Context, given string) (string, error) {
	if screen := w.session.display.screen; given == "" && screen != nil {
		return screen.Goal(ctx, cmp.Or(w.interview.Goal, w.suggestedGoal))
	}
	if strings.TrimSpace(given) == "" {
		return "", errors.New("there is no goal: give one, as in `ralph plan \"Add a JSON export\"`")
	}
	return given, nil
}

// draftAndWrite has the planner propose until the user accepts, and writes that plan.
func (w *planWriter) draftAndWrite(ctx context.Context, brief planner.Brief, format plan.Format) (plan.Source, error) {
	p, err := w.newPlanner(ctx)
	if err != nil {
		return plan.Source{}, err
	}
	for {
		if w.interview != nil {
			brief.Answers = planner.Pair(w.interview.Questions, w.interview.Answers)
		}
		draft, err := p.Draft(ctx, brief)
		if err != nil {
			return plan.Source{}, err
		}
		if !w.asksUser() {
			return w.write(draft, format, brief.Goal)
		}
		draft, change, err := w.session.display.screen.Review(ctx, draft)
		if err != nil {
			return plan.Source{}, err
		}
		if change == "" {
			return w.write(draft, format, brief.Goal)
		}
		brief.Change = change
		brief.Previous = string(draft.JSON())
	}
}

func (w *planWriter) newPlanner(ctx context.Context) (*planner.Planner, error) {
	s := w.session
	activity := "Planning"
	if s.options.Scripted {
		activity += ", with a scripted model"
	}
	s.display.busy(activity)
	connected, err := loop.ConnectAgent(ctx, s.options)
	if err != nil {
		return nil, err
	}
	if _, err := loop.LoadAgentSetup(ctx, s.options, connected); err != nil {
		return nil, err
	}
	settings := &s.options.Settings
	needs := agent.Needs{Models: []string{cmp.Or(settings.PlanModel, settings.DefaultModel)}, Settings: settings}
	if err := connected.Ready(ctx, needs); err != nil {
		return nil, err
	}
	secrets := loop.Secrets(s.project.repo, s.options.Credentials)
	mask := secret.Masker{Set: secrets}
	showWait := func(waiting event.Waiting) { s.display.emit(event.Scrub(waiting, secrets.Clean)) }
	p := &planner.Planner{
		Root:     s.project.repo.Root,
		Settings: settings,
		Agent:    agent.NewClient(connected, showWait),
		Emit:     func(body event.Body) { mask.Pass("", body, s.display.emit) },
	}
	if w.asksUser() && w.interview != nil {
		p.Interview = w.askQuestions
	}
	return p, nil
}

func (w *planWriter) askQuestions(ctx context.Context, questions []event.Inquiry) ([]string, error) {
	w.interview.Questions = questions
	w.interview.Answers = nil
	err := w.interview.ask(ctx, w.session.display.screen)
	return w.interview.Answers, err
}

func (w *planWriter) write(draft plan.Draft, format plan.Format, text string) (plan.Source, error) {
	s := w.session
	written, err := draft.Write(s.project.repo.Root, format, text)
	if err != nil {
		return plan.Source{}, err
	}
	if s.display.screen == nil {
		for i, story := range draft.UserStories {
			s.display.tell(withDetail(fmt.Sprintf("%d. %s", i+1, story.Title), story.Notes))
		}
	}
	s.display.tell("The plan is in " + s.project.fromHere(written) + ".")
	if billed := phrase.Billed(s.display.spent); billed != "" {
		s.display.tell("Planning has cost " + billed + ".")
	}
	return written, nil
}
