package task

import (
	"context"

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
	agent   *agent.Client
	prompts *Prompts
	// reviewer is nil with --no-review.
	reviewer *verify.Reviewer
	checks   *verify.Checks
	user     permit.Asker
	recorder *recorder.Recorder
	secrets  *secret.Set
}

// conversation is an executor that has not been sent its prompt yet.
type conversation struct {
	executor *agent.Executor
	prompt   string
	help     agent.Help
}

func (s *sessions) dir() string { return s.space.Inspector().Guard().Work.Root }

// open begins an iteration's conversation. stop ends the iteration.
func (s *sessions) open(model string, emit func(event.Body), stop context.CancelCauseFunc) (conversation, error) {
	inspector := s.space.Inspector()
	t := s.recorder.Task(s.task)
	prompt, err := s.prompts.forTask(t, s.dir(), inspector.Guard().Base, s.space.Latest())
	if err != nil {
		return conversation{}, err
	}
	help := &help{task: s.task, site: inspector, checks: s.checks, user: s.user, recorder: s.recorder, secrets: s.secrets, stop: stop}
	spec := s.prompts.ExecutorSpec(s.dir(), model, help)
	spec.Emit = emit
	spec.Images = s.prompts.pictures.Of(t, s.dir())
	spec.Permit = permitting(s.task, s.gate, inspector, s.recorder)
	if spec.Settings.Verbose {
		emit(event.Trace{Kind: "instructions", Text: spec.Instructions})
		emit(event.Trace{Kind: "prompt", Text: prompt})
	}
	executor := s.agent.OpenExecutor(spec, s.prompts.plans.Current().Entry(t).ID)
	if s.reviewer != nil {
		s.reviewer.Prepare(s.dir())
	}
	return conversation{executor: executor, prompt: prompt, help: help}, nil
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

// prepareNext has the next task's session made while a claim is settled. By then the agent has stopped editing the files that it reads.
func (s *sessions) prepareNext() {
	if s.recorder.Count(event.Pending) > 0 {
		s.agent.Prepare(s.prompts.ExecutorSpec(s.dir(), s.recorder.Run().Model, nil))
	}
}

// dropPrepared is for after an iteration that did not land, whose edits to the instruction files may come or go.
func (s *sessions) dropPrepared() { s.agent.DropPrepared() }
