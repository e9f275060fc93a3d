package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"ralph/config"
	"ralph/loop"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/planner"
	"ralph/loop/secret"
	"ralph/plan"
)

// planningCommand is a command that writes a plan from a text, which is given, in a file or piped in.
func (a *app) planningCommand(cmd *cobra.Command, write func(ctx context.Context, s *session, text string) error) *cobra.Command {
	var (
		o          output
		task, file string
	)
	fs := cmd.Flags()
	o.add(fs)
	fs.BoolVar(&o.yes, "force", false, "the same as --yes")
	fs.StringVarP(&task, "task", "t", "", "the `TEXT` to plan")
	fs.StringVarP(&file, "file", "f", "", "the `FILE` that holds the text")
	config.AddFlags(fs, "format", "planModel", "defaultModel", "reasoningEffort", "timeout", "stallTimeout", "maxTokens", "verbose")
	for name, usage := range map[string]string{
		"format": "the format to write: prd (the default), checklist, headings or specs", "model": "the model, where --model-plan names none",
		"timeout": "time limit of a draft; a bare number is minutes (default 30m)", "max-tokens": "tokens a draft may use: uncached input plus output",
		"yes": "ask nothing, and accept the first valid draft",
	} {
		fs.Lookup(name).Usage = usage // the settings' own words are about a run
	}
	a.completeRun(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		settings, err := a.settings(fs)
		text := strings.Join(args, " ")
		switch {
		case err != nil:
		case fs.Changed("task"):
			text, err = strings.TrimSpace(text+"\n\n"+task), checkTask(task)
		case file != "":
			var body string
			body, err = readText(a.host.resolve(file))
			text = strings.TrimSpace(text + "\n\n" + body)
		case text == "":
			text, err = a.piped(cmd.Context())
		}
		if err != nil {
			return err
		}
		s := a.newSession(o, settings)
		defer s.close()
		return s.present(cmd.Context(), func(ctx context.Context) error { return write(ctx, s, text) })
	}
	return cmd
}

func (a *app) planCommand() *cobra.Command {
	return a.planningCommand(&cobra.Command{
		Use: "plan [GOAL]", Short: "Have a plan written for a goal, without running it",
		Example: "  ralph plan \"Let users reset their password\"\n  ralph plan --yes --format checklist \"Add a JSON export\"",
	}, func(ctx context.Context, s *session, goal string) error {
		src, err := s.makePlan(ctx, goal, plan.Format(s.options.Settings.Format))
		if err == nil {
			s.tell("Run it with `ralph run --file " + s.fromHere(src) + "`.")
		}
		return err
	})
}

func (a *app) specsCommand() *cobra.Command {
	cmd := a.planningCommand(&cobra.Command{
		Use: "generate-specs", Short: "Split a task file into specs, without running them", Args: cobra.NoArgs,
		Example: "  ralph generate-specs --file big-task.md",
	}, func(ctx context.Context, s *session, text string) (err error) {
		if strings.TrimSpace(text) == "" {
			if text, _ = readText(s.repo.Abs(".ralph/tasks")); strings.TrimSpace(text) == "" {
				return errors.New("there is no text to split: name a file with --file, or write the task into .ralph/tasks")
			}
		}
		src, exists := plan.SpecsOf(s.repo.Root, text)
		if exists {
			s.tell("This text has been split already.")
		} else if src, err = s.draft(ctx, planner.Brief{Goal: text, Split: true}, plan.Specs, nil); err != nil {
			return err
		}
		s.tell("Run the specs with `ralph run --specs " + s.fromHere(src) + "`.")
		return nil
	})
	cmd.Flags().Lookup("format").Hidden = true // it always writes specs
	return cmd
}

// interview is kept on disk until its plan is written, so that an interrupted one loses no answer.
type interview struct {
	Goal      string          `json:"goal"`
	Questions []event.Inquiry `json:"questions,omitempty"`
	Answers   []string        `json:"answers,omitempty"`
	file      string
}

func (i *interview) save() {
	data, _ := json.Marshal(i) // it is all text
	if os.MkdirAll(filepath.Dir(i.file), 0o700) == nil {
		_ = atomic.WriteFile(i.file, bytes.NewReader(data)) // the answers are in memory too, so planning goes on
	}
}

func (s *session) interviewOn(ctx context.Context, i *interview) (answers []string, err error) {
	i.save()
	answers, err = s.screen.Interview(ctx, i.Questions, i.Answers, func(sofar []string) {
		(&interview{i.Goal, i.Questions, sofar, i.file}).save()
	})
	i.Answers = answers
	return answers, err
}

// makePlan goes from a goal, which it asks for if there is none, to a plan on disk.
func (s *session) makePlan(ctx context.Context, goal string, format plan.Format) (src plan.Source, err error) {
	if format == plan.Prose || format == plan.GitHub {
		return src, fmt.Errorf("a plan cannot be written as %s: choose prd, headings, checklist or specs", format)
	}
	s.copilot.start()
	i := &interview{file: loop.Store(s.repo).File("interview.json")}
	if data, err := os.ReadFile(i.file); err == nil {
		_ = json.Unmarshal(data, i) // a damaged one starts anew
	}
	if goal == "" && s.screen != nil {
		if goal, err = s.screen.Goal(ctx, cmp.Or(i.Goal, s.suggestedGoal)); err != nil {
			return src, err
		}
	} else if strings.TrimSpace(goal) == "" {
		return src, errors.New("there is no goal: give one, as in `ralph plan \"Add a JSON export\"`")
	}
	if i.Goal != goal {
		i = &interview{Goal: goal, file: i.file}
	}
	if s.screen != nil && len(i.Questions) > 0 && !s.yes {
		if _, err := s.interviewOn(ctx, i); err != nil {
			return src, err
		}
	}
	if src, err = s.draft(ctx, planner.Brief{Goal: goal, Answers: planner.Pair(i.Questions, i.Answers)}, format, i); err == nil {
		_ = os.Remove(i.file) // there is one only after questions
	}
	return src, err
}

// draft has the planner propose until the user accepts, and writes the plan.
func (s *session) draft(ctx context.Context, brief planner.Brief, format plan.Format, i *interview) (plan.Source, error) {
	p, err := s.planner(ctx)
	if err != nil {
		return plan.Source{}, err
	}
	asks := s.screen != nil && !s.yes
	if asks && i != nil {
		p.Interview = func(ctx context.Context, questions []event.Inquiry) ([]string, error) {
			i.Questions, i.Answers = questions, nil
			return s.interviewOn(ctx, i)
		}
	}
	for {
		d, err := p.Draft(ctx, brief)
		if brief.Change = ""; err == nil && asks {
			d, brief.Change, err = s.screen.Review(ctx, d)
		}
		if err != nil {
			return plan.Source{}, err
		}
		if brief.Change == "" {
			return s.write(d, format, brief.Goal)
		}
		if brief.Previous = string(d.JSON()); i != nil {
			brief.Answers = planner.Pair(i.Questions, i.Answers)
		}
	}
}

func (s *session) planner(ctx context.Context) (p planner.Planner, err error) {
	s.busy("Planning")
	if s.options.Scripted {
		s.busy("Planning, with a scripted model")
	}
	secrets := loop.Secrets(s.repo, s.options.Credentials)
	p = planner.Planner{Root: s.repo.Root, Settings: &s.options.Settings}
	mask := secret.Masker{Set: secrets}
	p.Emit = func(body event.Body) { mask.Pass("", body, s.emit) }
	connected, err := s.agent(ctx)
	if err != nil {
		return p, err
	}
	p.Agent = agent.NewClient(connected, func(w event.Waiting) { s.emit(event.Scrub(w, secrets.Clean)) })
	return p, connected.Ready(ctx, agent.Needs{Models: []string{cmp.Or(p.Settings.PlanModel, p.Settings.DefaultModel)}})
}

func (s *session) write(d plan.Draft, format plan.Format, text string) (plan.Source, error) {
	src, err := d.Write(s.repo.Root, format, text)
	if err != nil {
		return src, err
	}
	if s.screen == nil {
		for n, story := range d.UserStories {
			s.tell(with(fmt.Sprintf("%d. %s", n+1, story.Title), story.Notes))
		}
	}
	s.tell("The plan is in " + s.fromHere(src) + ".")
	return src, nil
}
