package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/permit"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
	"ralph/loop/secret"
	"ralph/loop/verify"
)

// assume is what the agent hears when its question gets no answer.
const assume = "Nobody can answer. Make the most reasonable assumption, go on, and state it in your summary."

// help implements agent.Help for one iteration.
type help struct {
	task     string
	site     verify.Site
	turn     *turn
	checks   *verify.Checks
	user     permit.Asker
	recorder *recorder.Recorder
	secrets  *secret.Set
	// stop ends the iteration, for an error that the agent can do nothing about.
	stop context.CancelCauseFunc
}

func (h *help) RunCheck(ctx context.Context, name string) agent.Message {
	news, err := h.turn.takeWhileWorking(ctx)
	if err != nil {
		h.stop(err)
		return agent.Failure(err.Error())
	}
	if news != "" {
		return agent.Failure(news)
	}
	work, err := h.site.Inspect(ctx)
	if err != nil {
		h.stop(err)
		return agent.Failure(err.Error())
	}
	named, err := h.checks.Lookup(h.site.Guard().Work.Root, name)
	if err != nil {
		return agent.Failure(err.Error())
	}
	text, passed, err := h.checks.Try(ctx, h.task, named, h.site.Bench(), work.Snapshot)
	if err != nil {
		return agent.Failure(err.Error())
	}
	return agent.Message{Text: h.secrets.CleanCode(text), Failed: !passed}
}

func (h *help) AskUser(ctx context.Context, question string, choices []string) string {
	q := event.Question{
		About:    h.task,
		Title:    "The agent asks",
		Detail:   question,
		Choices:  append(slices.Clone(choices), "Let it decide"),
		Safe:     len(choices),
		Freeform: true,
	}
	answer := h.user.Ask(ctx, q)
	if answer.Text == "" && answer.Choice == q.Safe {
		return assume
	}
	text := cmp.Or(answer.Text, q.Choices[answer.Choice])
	// As a note it reaches later iterations and the reviewer too.
	h.recorder.Emit(h.task, event.Noted{Note: fmt.Sprintf("Asked %q, the user answered: %s", phrase.Line(question, 200), text)})
	return text
}
