package event

import (
	"fmt"
	"slices"
	"strings"
)

// Comment is what the user has written on some lines of a task's diff.
type Comment struct {
	// ID counts up within the task.
	ID   int    `json:"id"`
	File string `json:"file"`
	// Line and Last are the first and the last of its lines. Both are 0 for a comment on the whole file.
	Line int `json:"line,omitempty"`
	Last int `json:"last,omitempty"`
	// OnRemoved says that the task has removed those lines, so that their numbers are the old file's.
	OnRemoved bool `json:"onRemoved,omitempty"`
	// Code is the lines as the diff had them, each after its sign.
	Code  string       `json:"code,omitempty"`
	Text  string       `json:"text"`
	Stage CommentStage `json:"stage,omitempty" scrub:"-"`
	// Reply is the agent's answer.
	Reply string `json:"reply,omitempty"`
}

// CommentStage is how far a comment has come.
type CommentStage string

// The stages.
const (
	Unsent CommentStage = ""
	Sent   CommentStage = "sent"
	// Superseded is a comment from before the task's last rejection. It still holds, but its lines may be long gone.
	Superseded CommentStage = "superseded"
)

// Place is the comment's file and lines, as in "main.go:12-14".
func (c Comment) Place() string {
	switch {
	case c.Line == 0:
		return c.File
	case c.Last > c.Line:
		return fmt.Sprintf("%s:%d-%d", c.File, c.Line, c.Last)
	}
	return fmt.Sprintf("%s:%d", c.File, c.Line)
}

// SaveComment stores a comment until Reject or Steer sends it. One with an ID replaces that comment, and without text deletes it.
type SaveComment struct {
	Task    string
	Comment Comment
}

func (SaveComment) command() {}

// Commented adds or replaces an unsent comment, or deletes one whose text is "".
type Commented struct {
	Comment Comment `json:"comment"`
}

// Type implements Body.
func (Commented) Type() string { return "commented" }

func (b Commented) apply(s *State, e Event) {
	s.updateTask(e, func(t *Task) {
		t.Comments = slices.DeleteFunc(t.Comments, func(c Comment) bool { return c.ID == b.Comment.ID })
		if b.Comment.Text != "" {
			t.Comments = append(t.Comments, b.Comment)
		}
		slices.SortFunc(t.Comments, func(a, b Comment) int { return a.ID - b.ID })
	})
}

// Reply is the agent's answer to one comment.
type Reply struct {
	Comment int    `json:"comment"`
	Text    string `json:"text"`
}

// CommentsAt lists the task's comments that are at a stage.
func (t *Task) CommentsAt(stage CommentStage) []Comment {
	return slices.DeleteFunc(slices.Clone(t.Comments), func(c Comment) bool { return c.Stage != stage })
}

// Comment finds one of the task's comments by its id, or returns nil.
func (t *Task) Comment(id int) *Comment {
	if i := slices.IndexFunc(t.Comments, func(c Comment) bool { return c.ID == id }); i >= 0 {
		return &t.Comments[i]
	}
	return nil
}

// NextCommentID is the id for a new comment.
func (t *Task) NextCommentID() int {
	if len(t.Comments) == 0 {
		return 1
	}
	return t.Comments[len(t.Comments)-1].ID + 1
}

func (t *Task) moveComments(from, to CommentStage) {
	for i := range t.Comments {
		if t.Comments[i].Stage == from {
			t.Comments[i].Stage = to
		}
	}
}

// ForModel is the comment with its place and its lines, as an agent or a reviewer is told it.
func (c Comment) ForModel() string {
	place := c.Place()
	if c.OnRemoved {
		place += " as it was before the task"
	}
	text := fmt.Sprintf("Comment %d, on %s: %s", c.ID, place, c.Text)
	for line := range strings.Lines(c.Code) {
		text += "\n  > " + strings.TrimSuffix(line, "\n")
	}
	return text
}

// UsersNotes is all that the user has said about the task and done to it, in words for a model.
func (t *Task) UsersNotes() []string {
	notes := slices.Clone(t.Notes)
	for _, amendment := range t.Amendments {
		notes = append(notes, "The user has "+amendment.What+" by hand. Keep that.")
	}
	for _, c := range t.Comments {
		if c.Stage != Unsent {
			notes = append(notes, c.ForModel())
		}
	}
	return notes
}
