package loop

import (
	"context"
	"time"

	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/recorder"
)

// modelCheckTimeout is how long the agent may take to start and to list its models.
const modelCheckTimeout = time.Minute

// modelOf is the model that a command gives to a task, or "".
func modelOf(command event.Command) string {
	retry, _ := command.(event.Retry)
	return retry.Model
}

// checkModel asks the agent whether it has a model. The scheduler cannot, since it never waits.
func (r *Run) checkModel(model string) error {
	if model == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), modelCheckTimeout)
	defer cancel()
	connected, err := r.parts.connectAgent(ctx)
	if err != nil {
		return err
	}
	inPlace := recorder.Read(r.parts.recorder, (*event.State).WorksInPlace)
	return connected.Ready(ctx, agent.Needs{Models: []string{model}, InPlace: inPlace})
}

// doOrWarn is Do for a sender who does not wait, and so reads of a refusal among the events.
func (r *Run) doOrWarn(command event.Command) {
	if err := r.Do(command); err != nil {
		r.parts.recorder.Warn("", err.Error())
	}
}
