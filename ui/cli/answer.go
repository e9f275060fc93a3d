package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ralph/loop/event"
)

func newAnswerCommand(a *app) *cobra.Command {
	var id int
	cmd := &cobra.Command{
		Use: "answer ANSWER", Short: "Answer the question that a live run is asking", Args: cobra.MinimumNArgs(1),
		Long: "Answer the question that a live run is asking. `ralph status` shows it, with its choices.\n\n" +
			"ANSWER is a choice's number or its text, or your own words where the agent has asked.",
		Example: "  ralph answer 1\n  ralph answer yes\n  ralph answer \"Use SQLite\" --question 2",
	}
	cmd.Flags().IntVar(&id, "question", 0, "the question with this `ID`, if several are open")
	d := newDecider(a, cmd, liveOnly)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return d.run(cmd.Context(), func(state *event.State) (decision, error) {
			question, err := findQuestion(state.Questions, id)
			if err != nil {
				return decision{}, err
			}
			return answering(question, strings.TrimSpace(strings.Join(args, " ")))
		})
	}
	return cmd
}

// findQuestion with no id is the only open one.
func findQuestion(open []event.Question, id int) (event.Question, error) {
	meant := slices.DeleteFunc(slices.Clone(open), func(q event.Question) bool { return id != 0 && q.ID != id })
	switch len(meant) {
	case 0:
		return event.Question{}, errors.New("no such question is open: `ralph status` shows what the run waits for")
	case 1:
		return meant[0], nil
	}
	lines := []string{"several questions are open, so name one:"}
	for _, q := range meant {
		lines = append(lines, fmt.Sprintf("  --question %d    %s", q.ID, q.Title))
	}
	return event.Question{}, errors.New(strings.Join(lines, "\n"))
}

func answering(question event.Question, typed string) (decision, error) {
	answer := event.Answer{ID: question.ID, Choice: choiceNamed(question.Choices, typed)}
	if answer.Choice < 0 {
		if !question.Freeform || typed == "" {
			return decision{}, fmt.Errorf("%q is not a choice for “%s”: answer with one of\n%s", typed, question.Title, indent("  ", choicesText(question.Choices)))
		}
		answer.Choice = question.Safe
		answer.Text = typed
	}
	if question.Offer != nil {
		for _, offered := range question.Offer.Checks {
			if offered.Unticked {
				answer.Unticked = append(answer.Unticked, offered.Result.Name)
			}
		}
	}
	return decision{command: answer, said: "Answered: " + cmp.Or(answer.Text, question.Choices[answer.Choice])}, nil
}

// choiceNamed finds a choice by its text, or else by its number from 1. It returns -1 if there is none.
func choiceNamed(choices []string, typed string) int {
	if i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, typed) }); i >= 0 {
		return i
	}
	if number, err := strconv.Atoi(typed); err == nil && number >= 1 && number <= len(choices) {
		return number - 1
	}
	return -1
}

func choicesText(choices []string) string {
	var b strings.Builder
	for i, choice := range choices {
		fmt.Fprintf(&b, "%d. %s\n", i+1, choice)
	}
	return b.String()
}
