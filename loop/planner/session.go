package planner

import (
	"context"
	"fmt"
	"strings"

	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/plan"
)

// session is one conversation with the planner.
type session struct {
	planner Planner
	checks  []string // the names that a story's criteria may call
	mayAsk  bool
	stop    context.CancelCauseFunc

	tokens  int64
	refused int      // plans that were handed in and could not be used
	faults  []string // what was wrong with the last of them
}

// converse goes on until the planner hands in a plan that can be used. If it stops without one, it is reminded once.
func (s *session) converse(ctx context.Context, conversation *agent.Conversation, prompt string) (plan.Draft, error) {
	message := agent.Message{Text: prompt}
	reminded := false
	for s.refused < submissions {
		reply, err := conversation.Send(ctx, message)
		if err != nil {
			return plan.Draft{}, err
		}
		if reply.Call == nil {
			if reminded {
				break
			}
			reminded = true
			message = agent.Message{Text: "Call submit_plan now."}
			continue
		}
		draft, err := agent.Arguments[plan.Draft](reply.Call)
		if err != nil {
			message = agent.Mistake(err.Error())
			continue
		}
		s.faults = draft.Validate(s.checks)
		if len(s.faults) == 0 {
			return draft, nil
		}
		s.refused++
		message = agent.Failure("Mend these, and submit again:\n" + s.firstFaults(20))
	}
	if s.refused == 0 {
		return plan.Draft{}, errNoPlan
	}
	return plan.Draft{}, fmt.Errorf("the planner's plan cannot be used: narrow the goal, or try another --model-plan\n%s", event.Printable(s.firstFaults(5)))
}

func (s *session) firstFaults(n int) string {
	return strings.Join(s.faults[:min(len(s.faults), n)], "\n")
}

// watch passes the session's output on, and ends a session that has used up its tokens.
func (s *session) watch(body event.Body) {
	s.planner.Emit(body)
	used, isUsage := body.(event.Used)
	if !isUsage {
		return
	}
	s.tokens += used.Tokens.Counted()
	if limit := s.planner.Settings.MaxTokens; s.tokens > limit {
		s.stop(fmt.Errorf("the planner used up its %d tokens: narrow the goal, or raise --max-tokens", limit))
	}
}

// ask puts the planner's questions to the user, once.
func (s *session) ask(ctx context.Context, arguments askArguments) agent.Message {
	if !s.mayAsk {
		return agent.Message{Text: "Nobody can answer. State your assumptions in the stories' notes, and call submit_plan."}
	}
	questions := arguments.Questions
	if len(questions) == 0 || len(questions) > mostQuestions {
		return agent.Failure("Ask three to five questions.")
	}
	s.mayAsk = false
	answers, err := s.planner.Interview(ctx, questions)
	if err != nil {
		s.stop(err)
	}
	return agent.Message{Text: strings.Join(Pair(questions, answers), "\n")}
}
