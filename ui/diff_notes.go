package ui

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ralph/loop/event"
	"ralph/ui/diff"
	"ralph/ui/look"
	"ralph/ui/pager"
)

// notesOn is what goes between the lines of a task's diff: the user's comments, and what the reviewer has said of those lines.
func notesOn(theme *look.Theme, task *event.Task, view *diff.View, sinceRejection bool) []diff.Note {
	var notes []diff.Note
	for _, comment := range task.Comments {
		if comment.Stage != event.Superseded {
			notes = append(notes, commentNote(theme, task, comment, sinceRejection))
		}
	}
	if task.Verdict == nil {
		return notes
	}
	for _, judgement := range task.Verdict.Criteria {
		note := diff.Note{Mark: theme.Result(judgement.Result), Heading: evidenceHeading(judgement), Text: judgement.Criterion}
		for _, place := range placesIn(judgement.Evidence, view) {
			note.Place = place
			notes = append(notes, note)
		}
	}
	for finding := range strings.Lines(task.Verdict.Notes) {
		for _, place := range placesIn(finding, view) {
			if place.New > 0 {
				notes = append(notes, diff.Note{Place: place, Mark: theme.Warn.On("!"), Heading: "The reviewer", Text: strings.TrimLeft(finding, "-* ")})
			}
		}
	}
	return notes
}

func evidenceHeading(judgement event.Judgement) string {
	return "The reviewer's evidence: " + judgement.Evidence
}

func commentNote(theme *look.Theme, task *event.Task, comment event.Comment, sinceRejection bool) diff.Note {
	note := diff.Note{
		Place:   pager.Place{File: comment.File, New: comment.Last},
		Mark:    theme.Info.On("❯"),
		Heading: commentHeading(comment),
		Text:    comment.Text,
		Answer:  answerTo(comment, task),
		Comment: comment.ID,
	}
	// What was rejected is the old side of the diff since then.
	if comment.OnRemoved || sinceRejection && comment.Stage == event.Sent {
		note.Place = pager.Place{File: comment.File, Old: comment.Last}
	}
	if last := comment.Code[strings.LastIndexByte(comment.Code, '\n')+1:]; last != "" {
		note.Code = last[1:] // It starts with its sign.
	}
	return note
}

func commentHeading(comment event.Comment) string {
	return "Your comment on " + comment.Place() + textIf(comment.Stage == event.Unsent, ", not sent yet")
}

// answerTo is "" while the agent may yet answer.
func answerTo(comment event.Comment, task *event.Task) string {
	if comment.Reply != "" {
		return "The agent: " + comment.Reply
	}
	return textIf(comment.Stage == event.Sent && hasHandedIn(task), "The agent gave no answer to this.")
}

// reference matches a file's name with its line, if it has one, in the forms that models write: a.go:12, a.go#L12 and a.go line 12.
var reference = regexp.MustCompile("([^\\s`'\"(),;:#\\[\\]*]+)`?(?:(?::L?|#L|,? \\(?lines? )(\\d+))?")

// placesIn lists the places in a diff that a text names. The end of a path is enough if only one file has it.
func placesIn(text string, view *diff.View) []pager.Place {
	var places []pager.Place
	for _, match := range reference.FindAllStringSubmatch(text, -1) {
		name := strings.TrimPrefix(strings.TrimRight(match[1], "."), "./")
		line, _ := strconv.Atoi(match[2]) // Without a number it is about the whole file.
		// A name without a dot or a slash could be any word.
		if line == 0 && !strings.ContainsAny(name, "./") {
			continue
		}
		place := pager.Place{File: fileNamed(name, view), New: line}
		if place.File != "" && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

func fileNamed(name string, view *diff.View) string {
	var ending []string
	for _, section := range view.Sections {
		if section.Path == name {
			return name
		}
		if strings.HasSuffix(section.Path, "/"+name) {
			ending = append(ending, section.Path)
		}
	}
	return textIf(len(ending) == 1, cmp.Or(ending...))
}

// evidenceFor is the block in a diff that shows the evidence for a criterion, or nil. The view may be nil.
func evidenceFor(judgement event.Judgement, view *diff.View) *pager.Block {
	if view == nil {
		return nil
	}
	return view.BlockOf(func(note diff.Note) bool {
		return note.Heading == evidenceHeading(judgement) && note.Text == judgement.Criterion
	})
}
