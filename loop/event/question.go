package event

import (
	"slices"
	"time"
)

// Question is a choice that the run leaves to the person watching.
type Question struct {
	ID       int       `json:"id"`
	About    string    `json:"about,omitempty" scrub:"-"` // a task's id
	Title    string    `json:"title"`
	Detail   string    `json:"detail,omitempty"`
	Choices  []string  `json:"choices"`
	Safe     int       `json:"safe"`               // the choice that is taken at the deadline
	Freeform bool      `json:"freeform,omitempty"` // words are an answer too
	Deadline time.Time `json:"deadline,omitzero"`
	// Offer is nil unless the question is which checks the project is to have. Scrub does not
	// follow pointers, so it must hold no output, and only names that are masked already.
	Offer *CheckOffer `json:"offer,omitempty"`
}

// Asked opens a question; the Answer command settles it.
type Asked struct {
	Question Question `json:"question"`
}

// Type implements Body.
func (Asked) Type() string { return "asked" }

func (b Asked) apply(s *State, _ Event) { s.Questions = append(s.Questions, b.Question) }

// DeadlineLifted says that a question now waits for as long as it takes.
type DeadlineLifted struct {
	ID int `json:"id"`
}

// Type implements Body.
func (DeadlineLifted) Type() string { return "deadline_lifted" }

func (b DeadlineLifted) apply(s *State, _ Event) {
	for i := range s.Questions {
		if s.Questions[i].ID == b.ID {
			s.Questions[i].Deadline = time.Time{}
		}
	}
}

// Answered closes a question.
type Answered struct {
	ID         int    `json:"id"`
	Answer     string `json:"answer"`
	Unattended bool   `json:"unattended,omitempty"`
}

// Type implements Body.
func (Answered) Type() string { return "answered" }

func (b Answered) apply(s *State, _ Event) {
	s.Questions = slices.DeleteFunc(s.Questions, func(q Question) bool { return q.ID == b.ID })
}

// Inquiry is one question of the planner's interview.
type Inquiry struct {
	Question string   `json:"question"`
	Options  []string `json:"options"`
}
