// Package planner turns a goal into a draft of a plan, in a read-only session.
// It writes no file. It imports loop/agent, loop/check, loop/event, plan, config and assets.
package planner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ralph/assets"
	"ralph/config"
	"ralph/loop/agent"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/plan"
)

// Planner plans for one project.
type Planner struct {
	Agent    *agent.Client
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
	// instructionsData fills the template of the planner's instructions.
	instructionsData struct {
		Role            string
		MaxStories      int
		Checks, Scripts []string
	}
	// goalData fills the template of its prompt.
	goalData struct {
		Brief
		Ask bool
	}
	askArguments struct {
		Questions []event.Inquiry `json:"questions"`
	}
)

var (
	instructionsPrompt = assets.NewPrompt[instructionsData]("planner")
	goalPrompt         = assets.NewPrompt[goalData]("goal")
)

const (
	// submissions is how often a faulty plan may be handed in.
	submissions   = 3
	mostQuestions = 5
)

var errNoPlan = errors.New("the planner handed in no plan that can be read: put the goal in other words, or try another --model-plan")

// ErrTimeout says that planning ran past its limit.
var ErrTimeout = errors.New("the planner ran out of time: narrow the goal, or raise --timeout")

// Draft returns a plan that has passed validation.
func (p Planner) Draft(ctx context.Context, brief Brief) (plan.Draft, error) {
	instructions, err := p.instructions()
	if err != nil {
		return plan.Draft{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s := &session{
		planner: p,
		checks:  slices.Concat(instructions.Checks, instructions.Scripts),
		mayAsk:  p.Interview != nil && !brief.Split && len(brief.Answers) == 0 && brief.Change == "",
		stop:    stop,
	}
	conversation := p.Agent.Open(agent.Spec{
		Role:         event.Planner,
		Dir:          p.Root,
		Model:        cmp.Or(p.Settings.PlanModel, p.Settings.DefaultModel),
		Instructions: instructionsPrompt(instructions),
		Settings:     p.Settings,
		Emit:         s.watch,
		Timeout:      cmp.Or(p.Settings.Timeout, p.Settings.IterationTimeout),
		Stall:        p.Settings.StallTimeout,
		Tools: []agent.Tool{
			agent.HelperTool("ask_questions", "Ask the user; each question has two to five options.", s.ask),
			agent.FinalTool[plan.Draft]("submit_plan", "Hand in the plan."),
		},
	})
	defer conversation.Close()
	draft, err := s.converse(ctx, conversation, goalPrompt(goalData{Brief: brief, Ask: s.mayAsk}))
	switch {
	case agent.IsFault(err, agent.TimedOut):
		return plan.Draft{}, ErrTimeout
	case agent.IsFault(err, agent.Stuck):
		return plan.Draft{}, errNoPlan
	}
	return draft, err
}

func (p Planner) instructions() (instructionsData, error) {
	role, err := assets.Role(p.Root, string(event.Planner))
	data := instructionsData{Role: role, MaxStories: plan.MaxStories}
	for _, c := range check.Find(p.Root, "", p.Settings) {
		data.Checks = append(data.Checks, c.Name)
	}
	for _, c := range check.Scripts(p.Root) {
		data.Scripts = append(data.Scripts, c.Name)
	}
	return data, err
}

// Pair puts each answer after its question.
func Pair(questions []event.Inquiry, answers []string) []string {
	var pairs []string
	for i, answer := range answers[:min(len(answers), len(questions))] {
		pairs = append(pairs, questions[i].Question+" "+cmp.Or(answer, "(no answer: assume)"))
	}
	return pairs
}
