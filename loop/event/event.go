// Package event is the vocabulary of a run: the Commands that go in, the Events
// that come out, and the fold from events to a run's State. The screen, the line
// output and the journal all read the same events. It imports no other part of Ralph.
package event

import (
	"encoding/json"
	"fmt"
	"reflect"
	"time"
)

// Event is one thing that happened. Its JSON form is flat: type, time, task, then the body's fields.
type Event struct {
	Time time.Time
	Task string // the task's id, or "" for the run as a whole
	Body Body
}

// Body is what happened. Every type of body is listed in Bodies.
type Body interface {
	// Type is the body's name in JSON.
	Type() string
}

// change is a Body that alters a run's State. All others are output, kept only in transcripts.
type change interface {
	Body
	apply(s *State, e Event)
}

// ChangesState tells the events that a State is folded from apart from mere output.
func (e Event) ChangesState() bool {
	_, ok := e.Body.(change)
	return ok
}

// Bodies has one of each type of body. A new event has to be listed here to be read back.
var Bodies = []Body{
	RunStarted{}, PlanLoaded{}, LimitsChanged{}, ModelChanged{}, PauseRequested{}, Held{}, Released{},
	Asked{}, Answered{}, Waiting{}, Checkpointed{}, RolledBack{}, Published{}, RunEnded{},
	TaskStarted{}, IterationStarted{}, PhaseChanged{}, BudgetRaised{}, Used{}, Claimed{}, CheckFinished{}, Found{},
	Reviewed{}, IterationEnded{}, TaskSplit{}, TaskReopened{}, TaskEnded{}, Noted{},
	Followed{}, HomeSeen{}, Diverged{}, FellBack{}, DeletionsAllowed{}, Proved{}, BranchReviewed{}, QuotaRead{}, ChecksChosen{}, DeadlineLifted{},
	SyncEnded{}, Commented{}, Amended{}, TakeBackEnded{},
	Text{}, Reasoning{}, ToolStarted{}, ToolOutput{}, ToolFinished{}, CheckStarted{}, CheckOutput{}, CheckStopped{}, Notice{}, Trace{},
}

// bodyTypes finds the type of a body by its name in JSON.
var bodyTypes = func() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, b := range Bodies {
		types[b.Type()] = reflect.TypeOf(b)
	}
	return types
}()

type envelope struct {
	Type string    `json:"type"`
	Time time.Time `json:"time"`
	Task string    `json:"task,omitempty"`
}

// MarshalJSON writes the envelope and the body as one object.
func (e Event) MarshalJSON() ([]byte, error) {
	head, err := json.Marshal(envelope{e.Body.Type(), e.Time, e.Task})
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(e.Body)
	if err != nil {
		return nil, err
	}
	if string(body) == "{}" {
		return head, nil
	}
	// The envelope's closing brace and the body's opening one give way to a comma.
	head[len(head)-1] = ','
	return append(head, body[1:]...), nil
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (e *Event) UnmarshalJSON(data []byte) error {
	var head envelope
	if err := json.Unmarshal(data, &head); err != nil {
		return err
	}
	typ, ok := bodyTypes[head.Type]
	if !ok {
		return fmt.Errorf("unknown event type %q", head.Type)
	}
	body := reflect.New(typ)
	if err := json.Unmarshal(data, body.Interface()); err != nil {
		return err
	}
	*e = Event{Time: head.Time, Task: head.Task, Body: body.Elem().Interface().(Body)}
	return nil
}

// GobEncode lets an event travel in a gob, in the one form that is kept readable.
func (e Event) GobEncode() ([]byte, error) { return e.MarshalJSON() }

// GobDecode reads what GobEncode wrote.
func (e *Event) GobDecode(data []byte) error { return e.UnmarshalJSON(data) }
