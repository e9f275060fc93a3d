package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ralph/loop/agent/copilot"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/plan"
)

type (
	finishing struct {
		Summary   string   `json:"summary"`
		Learnings []string `json:"learnings,omitempty" jsonschema:"facts about this project that would save later tasks time"`
	}
	givingUp struct {
		Reason string `json:"reason"`
	}
	verifying struct {
		Name string `json:"name"`
	}
	asking struct {
		Question string   `json:"question"`
		Choices  []string `json:"choices,omitempty"`
	}
	updating struct {
		ID     string `json:"id,omitempty"`
		Passes *bool  `json:"passes,omitempty"`
		Notes  string `json:"notes,omitempty"`
	}
)

func (it *iteration) tools() []copilot.Tool {
	tools := []copilot.Tool{
		copilot.NewTool("finish_task", "Say that the task is done.", it.finishTask).Final(),
		copilot.NewTool("give_up", "Say why the task cannot be done.", it.giveUp).Final(),
		copilot.NewTool("ralph_verify", "Run one check by name.", it.verifyOne),
		copilot.NewTool("ask_user", "Ask only what you cannot find out or assume.", func(ctx context.Context, q asking) copilot.Result {
			return copilot.Result{Text: it.answer(ctx, q.Question, q.Choices)}
		}),
	}
	if it.book.Load().Format == plan.PRD {
		tools = append(tools, copilot.NewTool("update_story", "The same as finish_task.", it.updateStory).Final())
	}
	return tools
}

func (it *iteration) finishTask(ctx context.Context, f finishing) copilot.Result {
	if it.over {
		return copilot.Result{Text: "Noted."}
	}
	for _, learning := range f.Learnings {
		it.learnings = append(it.learnings, it.secrets.Clean(learning))
	}
	it.prepareNext()
	w, err := it.inspect(ctx)
	var objection string
	if err == nil {
		objection, err = it.settle(ctx, w, f.Summary)
	}
	if err != nil {
		it.stop(err)
	}
	if err != nil || it.over {
		return copilot.Result{Text: "Noted."}
	}
	return copilot.Failure(objection)
}

func (it *iteration) updateStory(ctx context.Context, u updating) copilot.Result {
	if u.Passes != nil && !*u.Passes || u.ID != "" && !strings.EqualFold(u.ID, it.id) {
		return copilot.Failure("Nothing was changed. Only this task's story, " + it.id + ", can be marked, and only as done.")
	}
	return it.finishTask(ctx, finishing{Summary: cmp.Or(u.Notes, "Done.")})
}

func (it *iteration) giveUp(_ context.Context, g givingUp) copilot.Result {
	it.over, it.gaveUp, it.outcome = true, true, "the agent gave up: "+g.Reason
	if len(it.denied) > 0 {
		it.stop(&failure{it.outcome}) // another attempt would be refused the same
	}
	return copilot.Result{Text: "Noted."}
}

func (it *iteration) verifyOne(ctx context.Context, v verifying) copilot.Result {
	w, err := it.inspect(ctx)
	if err != nil {
		it.stop(err)
		return copilot.Failure(err.Error())
	}
	c, err := check.Lookup(it.callable(), v.Name)
	if err != nil {
		return copilot.Failure(err.Error())
	}
	result, err := it.runCheck(ctx, it.id, c, it.space, w.Tree)
	if err == nil {
		it.emit(it.id, result.CheckFinished)
		_, err = it.space.IgnoreByproducts(w.Snapshot)
	}
	if err != nil {
		return copilot.Failure(err.Error())
	}
	return copilot.Result{Text: strings.TrimSpace(c.Name + " " + string(result.Outcome) + "\n" + it.secrets.Clean(result.Output)), Failed: !result.OK()}
}

// answer puts the agent's question to the user.
func (it *iteration) answer(ctx context.Context, question string, choices []string) string {
	q := event.Question{About: it.id, Title: "The agent asks", Detail: question, Choices: append(slices.Clone(choices), "Let it decide"), Safe: len(choices), Freeform: true}
	choice, text := it.ask(ctx, q)
	if text == "" && choice == q.Safe {
		return assume
	}
	text = cmp.Or(text, q.Choices[choice])
	it.emit(it.id, event.Noted{Note: fmt.Sprintf("Asked %q, the user answered: %s", clip(question, 200), text)})
	return text
}
