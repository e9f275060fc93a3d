package task

import (
	"cmp"
	"context"
	"strings"

	"ralph/loop/agent"
	"ralph/loop/phrase"
)

const reminder = "You stopped without calling finish_task. If the task is done, call it. If not, go on, or call give_up."

// prodder words Ralph's side of one conversation with an executor, and knows what has been said once already.
type prodder struct {
	asked, reminded bool
	// lastWords are what the agent said when it first stopped without a claim.
	lastWords string
	// advisedOn is the last claim, while the agent has only been given advice on it.
	advisedOn *agent.Claim
}

// standingBy takes an answer in words to advice for the same claim again, with those words added.
func (p *prodder) standingBy(claim agent.Claim) agent.Claim {
	if p.advisedOn == nil || claim.Kind != agent.Stopped {
		return claim
	}
	return agent.Claim{Kind: agent.Finished, Text: strings.TrimSpace(p.advisedOn.Text + "\n\n" + claim.Text)}
}

// answer is what an agent hears that has stopped without a claim, or "" if its context is to be thrown away.
func (p *prodder) answer(ctx context.Context, stopped agent.Claim, help agent.Help) string {
	if !p.asked && strings.HasSuffix(stopped.Text, "?") {
		p.asked = true
		return help.AskUser(ctx, stopped.Text, nil)
	}
	p.lastWords = cmp.Or(p.lastWords, stopped.Text)
	if p.reminded {
		return ""
	}
	p.reminded = true
	return reminder
}

// outcome tells the next iteration of a conversation that ended without a claim.
func (p *prodder) outcome() string {
	return strings.TrimSpace("It stopped without calling finish_task. " + phrase.Line(p.lastWords, 500))
}

// reply is what the agent hears of a claim that has not landed.
func (p *prodder) reply(claim agent.Claim, objection string, advisory bool) string {
	if advisory {
		p.advisedOn = &claim
		return objection + "\n\nThen call finish_task again, with your whole summary."
	}
	p.advisedOn = nil
	return objection + "\n\nMend that, then call finish_task again."
}

// adviceOnCommands is for an agent that may think that it was woken by the end of its command.
func adviceOnCommands(stopped agent.Claim) string {
	if !stopped.CommandRuns {
		return ""
	}
	return "\n\nA command of yours is still running. If you need its result, wait for it by reading its output with a long delay."
}
