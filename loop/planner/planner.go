// Package planner turns a goal into a draft of a plan, in a read-only Copilot session.
// It writes no file. It imports loop/copilot, loop/check, loop/event, plan, config and assets.
package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ralph/assets"
	"ralph/config"
	"ralph/loop/agent/copilot"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/plan"
)

// Planner plans for one project.
type Planner struct {
	Runtime  *copilot.Runtime
	Root     string
	Settings *config.Settings
	Emit     func(event.Body)
	// Interview puts questions to the user, and returns an answer to each. It is nil when nobody can be asked.
	Interview func(context.Context, []event.Inquiry) ([]string, error)
}

// Brief is what to plan.
type Brief struct {
	Goal    string
	Split   bool     // the goal is a finished text, to be cut into stories
	Lessons []string // the goal is a task that failed these reviews
	Answers []string // each a question with its answer

	Previous, Change string // a draft as JSON, and what the user wants changed in it
}

type (
	standing struct {
		Role            string
		MaxStories      int
		Checks, Scripts []string
	}
	request struct {
		Brief
		Ask bool
	}
	asking struct {
		Questions []event.Inquiry `json:"questions"`
	}
)

var (
	plannerPrompt = assets.NewPrompt[standing]("planner")
	goalPrompt    = assets.NewPrompt[request]("goal")
)

const (
	// submissions is how often a faulty plan may be handed in.
	submissions   = 3
	mostQuestions = 5
	// idleReplies is how often in a row the planner may answer without reading anything.
	// Calls whose arguments cannot be read never reach a tool, so nothing else counts them.
	idleReplies = 8
)

// session is one conversation with the planner.
type session struct {
	Planner
	scripts []string
	mayAsk  bool
	stop    context.CancelCauseFunc

	used         int64
	idle, faulty int
	faults       []string
	draft        *plan.Draft
}

// Draft returns a plan that has passed validation.
func (p Planner) Draft(ctx context.Context, b Brief) (plan.Draft, error) {
	role, err := assets.Role(p.Root, string(event.Planner))
	if err != nil {
		return plan.Draft{}, err
	}
	s := &session{Planner: p, mayAsk: p.Interview != nil && !b.Split && len(b.Answers) == 0 && b.Change == ""}
	ctx, s.stop = context.WithCancelCause(ctx)
	defer s.stop(nil)
	rules := standing{Role: role, MaxStories: plan.MaxStories}
	for _, c := range check.Find(p.Root, "", p.Settings) {
		rules.Checks, s.scripts = append(rules.Checks, c.Name), append(s.scripts, c.Name)
	}
	for _, c := range check.Scripts(p.Root) {
		rules.Scripts, s.scripts = append(rules.Scripts, c.Name), append(s.scripts, c.Name)
	}
	chat := p.Runtime.Chat(copilot.Spec{
		Role: event.Planner, Dir: p.Root, Model: cmp.Or(p.Settings.PlanModel, p.Settings.DefaultModel), Settings: p.Settings,
		Instructions: plannerPrompt(rules), Timeout: cmp.Or(p.Settings.Timeout, p.Settings.IterationTimeout), Stall: p.Settings.StallTimeout,
		Tools: []copilot.Tool{
			copilot.NewTool("ask_questions", "Ask the user; each question has two to five options.", s.ask),
			copilot.NewTool("submit_plan", "Hand in the plan.", s.submit).Final(),
		},
		Emit: s.watch,
	})
	defer chat.Close()
	for _, text := range []string{goalPrompt(request{b, s.mayAsk}), "Call submit_plan now."} {
		if _, err = chat.Say(ctx, text); err != nil || s.draft != nil {
			break
		}
	}
	return s.result(cmp.Or(context.Cause(ctx), err))
}

// watch passes the session's output on, and ends a session that gets nowhere.
func (s *session) watch(body event.Body) {
	s.Emit(body)
	switch b := body.(type) {
	case event.ToolStarted:
		s.idle = 0
	case event.Used:
		if s.used += b.Tokens.Counted(); s.used > s.Settings.MaxTokens {
			s.stop(fmt.Errorf("the planner used up its %d tokens: narrow the goal, or raise --max-tokens", s.Settings.MaxTokens))
		} else if s.idle++; s.idle > idleReplies {
			s.stop(errNoPlan)
		}
	}
}

var errNoPlan = errors.New("the planner handed in no plan that can be read: put the goal in other words, or try another --model-plan")

// ErrTimeout says that planning ran past its limit.
var ErrTimeout = errors.New("the planner ran out of time: narrow the goal, or raise --timeout")

func (s *session) result(err error) (plan.Draft, error) {
	if fault, ok := errors.AsType[*copilot.Fault](err); ok && fault.Kind == copilot.TimedOut {
		err = ErrTimeout
	}
	switch {
	case err != nil:
		return plan.Draft{}, err
	case s.draft != nil:
		return *s.draft, nil
	case len(s.faults) > 0:
		return plan.Draft{}, s.unusable()
	}
	return plan.Draft{}, errNoPlan
}

func (s *session) unusable() error {
	return fmt.Errorf("the planner's plan cannot be used: narrow the goal, or try another --model-plan\n%s", event.Printable(strings.Join(s.faults[:min(len(s.faults), 5)], "\n")))
}

func (s *session) ask(ctx context.Context, a asking) copilot.Result {
	if !s.mayAsk {
		return copilot.Result{Text: "Nobody can answer. State your assumptions in the stories' notes, and call submit_plan."}
	}
	if len(a.Questions) == 0 || len(a.Questions) > mostQuestions {
		return copilot.Failure("Ask three to five questions.")
	}
	s.mayAsk = false
	answers, err := s.Interview(ctx, a.Questions)
	if err != nil {
		s.stop(err)
	}
	return copilot.Result{Text: strings.Join(Pair(a.Questions, answers), "\n")}
}

// Pair puts each answer after its question.
func Pair(questions []event.Inquiry, answers []string) (pairs []string) {
	for i, answer := range answers[:min(len(answers), len(questions))] {
		pairs = append(pairs, questions[i].Question+" "+cmp.Or(answer, "(no answer: assume)"))
	}
	return pairs
}

func (s *session) submit(_ context.Context, d plan.Draft) copilot.Result {
	if s.faults = d.Validate(s.scripts); len(s.faults) == 0 {
		s.draft = &d
		return copilot.Result{Text: "Accepted."}
	}
	if s.faulty++; s.faulty >= submissions {
		s.stop(s.unusable())
	}
	return copilot.Failure("Mend these, and submit again:\n" + strings.Join(s.faults[:min(len(s.faults), 20)], "\n"))
}
