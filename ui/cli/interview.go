package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"ralph/loop/event"
	"ralph/ui"
)

// interview is kept on disk until its plan is written, so that an interrupted one loses no answer.
type interview struct {
	Goal      string          `json:"goal"`
	Questions []event.Inquiry `json:"questions,omitempty"`
	Answers   []string        `json:"answers,omitempty"`
	file      string
}

// loadInterview returns the interview that was left unfinished, or an empty one if there is none or it is damaged.
func loadInterview(file string) *interview {
	loaded := &interview{file: file}
	data, err := os.ReadFile(file)
	if err != nil || json.Unmarshal(data, loaded) != nil {
		return &interview{file: file}
	}
	return loaded
}

// save ignores errors: the answers are in memory too, so planning goes on.
func (i *interview) save() {
	data, _ := json.Marshal(i)
	_ = os.MkdirAll(filepath.Dir(i.file), 0o700)
	_ = atomic.WriteFile(i.file, bytes.NewReader(data))
}

// remove ignores errors, since there is a file only after questions were asked.
func (i *interview) remove() { _ = os.Remove(i.file) }

// ask puts the questions to the user, and saves each answer as it is given.
func (i *interview) ask(ctx context.Context, screen *ui.Screen) error {
	i.save()
	// The screen reports answers on its own goroutine, so it gets a copy to save.
	progress := *i
	answers, err := screen.Interview(ctx, i.Questions, i.Answers, func(soFar []string) {
		progress.Answers = soFar
		progress.save()
	})
	i.Answers = answers
	return err
}
