package task

import (
	"context"
	"sync"
	"sync/atomic"

	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/permit"
	"ralph/loop/recorder"
	"ralph/loop/secret"
	"ralph/loop/verify"
)

// sessions opens the agent's sessions for one attempt, and has the next ones made ahead.
type sessions struct {
	task    string
	space   Workspace
	gate    *permit.Gate
	turn    *turn
	agent   *agent.Client
	prompts *Prompts
	// reviewer is nil with --no-review.
	reviewer *verify.Reviewer
	checks   *verify.Checks
	user     permit.Asker
	recorder *recorder.Recorder
	secrets  *secret.Set
	// verificationIsSlow is claimAnnouncer.isSlow.
	verificationIsSlow *atomic.Bool
}

// conversation is an executor that has not been sent its prompt yet.
type conversation struct {
	executor *agent.Executor
	prompt   string
	help     agent.Help
}

func (s *sessions) dir() string { return s.space.Inspector().Guard().Work.Root }

// open begins an iteration's conversation. stop ends the iteration.
func (s *sessions) open(ctx context.Context, model string, emit func(event.Body), stop context.CancelCauseFunc) (conversation, error) {
	inspector := s.space.Inspector()
	t := s.recorder.Task(s.task)
	prompt, err := s.prompts.forTask(t, s.dir(), inspector.Guard().Base, s.space.Latest())
	if err != nil {
		return conversation{}, err
	}
	help := &help{task: s.task, site: inspector, turn: s.turn, checks: s.checks, user: s.user, recorder: s.recorder, secrets: s.secrets, stop: stop}
	spec := s.prompts.ExecutorSpec(s.dir(), model, help)
	spec.Emit = emit
	spec.Images = s.prompts.pictures.Of(t, s.dir())
	spec.Excerpts = excerpter{
		files: inspector.Guard().Work, commit: s.space.Latest(), dir: s.prompts.briefing.Dir,
		recorder: s.recorder, plans: s.prompts.plans, secrets: s.secrets,
	}.forTask(ctx, t)
	spec.Permit = s.permittingInTurn(stop)
	if spec.Settings.Verbose {
		emit(event.Trace{Kind: "instructions", Text: spec.Instructions})
		emit(event.Trace{Kind: "prompt", Text: agent.Message{Text: prompt, Excerpts: spec.Excerpts}.WithExcerpts(nil)})
	}
	executor := s.agent.OpenExecutor(spec, s.prompts.plans.Current().Entry(t).ID)
	if s.reviewer != nil {
		s.reviewer.Prepare(s.dir())
	}
	return conversation{executor: executor, prompt: prompt, help: help}, nil
}

// permittingInTurn is permitting for a task that may have started ahead.
func (s *sessions) permittingInTurn(stop context.CancelCauseFunc) func(context.Context, agent.Action) string {
	permit := permitting(s.task, s.gate, s.space.Inspector(), s.recorder)
	return func(ctx context.Context, action agent.Action) string {
		news, err := s.turn.holdBack(ctx, action)
		if err != nil {
			stop(err)
			return err.Error()
		}
		if news != "" {
			return news
		}
		return permit(ctx, action)
	}
}

// permitting judges each action of an agent in a workspace, and records those that are refused.
func permitting(task string, gate *permit.Gate, site verify.Site, rec *recorder.Recorder) func(context.Context, agent.Action) string {
	return func(ctx context.Context, action agent.Action) string {
		refusal := gate.Judge(ctx, site.Guard(), action)
		if refusal != "" {
			rec.Found(task, event.Refused, refusal)
		}
		return refusal
	}
}

// prepareNext has the sessions of this workspace's next task made while a claim is settled. By then the agent has stopped editing
// the files that they read. It returns what is to get the reviewer's output in the place of emit.
func (s *sessions) prepareNext(emit func(event.Body)) func(event.Body) {
	if s.reviewer == nil || !s.verificationIsSlow.Load() {
		s.prepareExecutor()
		return emit
	}
	// Copilot's requests to GitHub wait for each other. Just now the review and the next task are sending their
	// first prompts, and would wait too. Once the reviewer has answered, nothing is in a hurry.
	prepare := sync.OnceFunc(func() {
		s.prepareExecutor()
		s.reviewer.Prepare(s.dir())
	})
	return func(body event.Body) {
		emit(body)
		if _, hasAnswered := body.(event.Used); hasAnswered {
			prepare()
		}
	}
}

// prepareExecutor prepares the review of the whole instead if no task is left.
func (s *sessions) prepareExecutor() {
	if s.recorder.Count(event.Pending) > 0 {
		s.agent.Prepare(s.prompts.ExecutorSpec(s.dir(), s.recorder.Run().Model, nil))
	} else if s.reviewer != nil {
		s.reviewer.PrepareForBranch(s.dir())
	}
}

// dropPrepared is for after an iteration that did not land, whose edits to the instruction files may come or go.
func (s *sessions) dropPrepared() { s.agent.DropPrepared() }
