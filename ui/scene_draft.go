package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/config"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/plan"
	"ralph/ui/look"
	"ralph/ui/pager"
)

// draftScene shows a proposed plan: its tasks in a list, and the selected one's text.
type draftScene struct {
	theme   *look.Theme
	keys    keyTable
	editor  *draftEditor
	dialogs dialogStack
	done    *completion

	list    listBox
	text    *pager.Pager
	textOf  storyVersion
	problem string // why the last key or edit did nothing
	change  string // what the user asks of the planner, or "" if they accept the plan
}

// storyVersion is what a story's text was built from.
type storyVersion struct{ selected, draftVersion int }

func newDraftScene(theme *look.Theme, keymap config.Keymap, draft plan.Draft, done *completion) *draftScene {
	s := &draftScene{theme: theme, editor: newDraftEditor(draft, keymap), done: done, list: listBox{title: "Proposed plan"}}
	s.keys = draftKeys(s, keymap)
	return s
}

func (s *draftScene) status() sceneStatus { return waitingForUser }

func (s *draftScene) sync() tea.Cmd {
	wanted := storyVersion{selected: s.editor.selected, draftVersion: s.editor.version}
	if s.textOf != wanted {
		s.textOf = wanted
		s.text = pager.New(s.theme, false)
		if stories := s.editor.stories(); len(stories) > 0 {
			s.text.Set(storyBlocks(s.theme, stories[wanted.selected]))
		}
	}
	return s.dialogs.fetch()
}

func (s *draftScene) press(key tea.KeyMsg) tea.Cmd {
	if !s.dialogs.isEmpty() && key.Type != tea.KeyCtrlC {
		s.dialogs.press(key)
		return nil
	}
	cmd, whyNot := s.keys.press(key)
	s.problem = whyNot
	return cmd
}

func (s *draftScene) accept()               { s.done.finish(nil) }
func (s *draftScene) quit()                 { s.done.finish(ErrQuit) }
func (s *draftScene) showHelp()             { s.dialogs.push(newHelpDialog(s.theme, s.keys)) }
func (s *draftScene) scrollText(key string) { scrollPager(s.text, key) }

func (s *draftScene) askForChange() {
	s.dialogs.push(&noteDialog{
		text:       dialogText{title: "What should change?"},
		field:      newTextArea(s.theme, "", "Split the second task, and leave the docs out"),
		enterLabel: "ask the planner",
		escLabel:   "cancel",
		onSubmit: func(change string) {
			s.change = change
			s.done.finish(nil)
		},
	})
}

func (s *draftScene) openEditor(string) tea.Cmd {
	text := s.editor.textToEdit()
	var edited []byte
	edit := func(c console) (err error) {
		edited, err = c.editText("ralph-plan-*.json", text)
		return err
	}
	return runExternal(edit, func(err error) {
		if err != nil {
			s.problem = errorSentence(err)
			return
		}
		s.applyEdit(edited)
	})
}

func (s *draftScene) applyEdit(text []byte) {
	s.problem = ""
	if err := s.editor.applyEdit(text); err != nil {
		s.problem = "Your edit is not taken yet; " + keyFor(s.editor.keymap, "editDraft") + " opens it again. " + errorSentence(err)
	}
}

func (s *draftScene) draw(cv *canvas) []string {
	theme, draft := cv.theme, s.editor.draft
	name := theme.Bold.On(event.Printable(draft.ProjectName))
	branch := theme.Dim.On(event.Printable(draft.BranchName))
	count := theme.Dim.On(phrase.Count(len(draft.UserStories), "task"))
	header := []string{cv.header(look.Join(separator(theme), name, branch), count)}

	body := s.drawBody(cv)
	if !s.dialogs.isEmpty() {
		return append(header, s.dialogs.drawOver(cv, body, s.press)...)
	}
	return slices.Concat(header, body, []string{cv.footer(s.keys.hints(), 2, s.press)})
}

func (s *draftScene) drawBody(cv *canvas) []string {
	theme, stories := cv.theme, s.editor.stories()
	var problem []string
	if s.problem != "" {
		problem = look.Hang(theme.Warn.On(" ! "), theme.Warn, s.problem, cv.size.width-1)
		problem = look.Fill(problem, cv.size.width, min(len(problem), cv.size.height/4))
	}
	listArea, textArea := layOutDraft(cv.size, len(problem), len(stories))
	list := s.list.draw(cv, listArea, listContent{
		rows:     len(stories),
		selected: s.editor.selected,
		focused:  true,
		onSelect: s.editor.selectStory,
		drawRow: func(row, _ int) string {
			return theme.Dim.On(paddedNumber(row+1, len(stories))+" ") + event.Printable(stories[row].Title)
		},
	})
	text := cv.pagerBox(look.Box{Title: theme.Dim.On("Task")}, s.text, textArea)
	if cv.size.narrow() {
		return slices.Concat(list, text, problem)
	}
	return slices.Concat(look.Beside(list, text), problem)
}

func storyBlocks(theme *look.Theme, story plan.Story) []*pager.Block {
	p := page{theme: theme}
	p.line("", theme.Title, event.Printable(story.Title))
	order := look.Join(" · after ", story.ID, strings.Join(story.DependsOn, ", "))
	p.line("", theme.Dim, event.Printable(order))
	p.markdown(story.Description)
	p.heading("Done when")
	for _, criterion := range story.AcceptanceCriteria {
		p.judgement(event.Judgement{Criterion: event.Printable(criterion)}, nil)
	}
	p.heading("Notes")
	p.markdown(story.Notes)
	return p.blocks
}
