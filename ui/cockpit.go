package ui

import (
	"context"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
)

// cockpit is the scene that supervises a run. It wires the parts together, and hands
// each event and each key to the part that it is for.
type cockpit struct {
	theme    *look.Theme
	send     func(event.Command)
	dir      string // where a shell opens
	planFile string // what the editor opens

	run       *runState
	keys      keyTable
	browser   *browser
	controls  *controls
	review    diffReviewKeys
	questions *questionQueue
	exits     *exits
	search    *searchBar
	banners   *banners
	dialogs   *dialogStack
}

// newCockpit takes the context of the reads that it starts in the background.
func newCockpit(ctx context.Context, theme *look.Theme, run Run, view View, done *completion) *cockpit {
	c := &cockpit{
		theme:    theme,
		send:     run.Send,
		dir:      view.Dir,
		planFile: view.PlanFile,
		run:      newRunState(view.State, view.Checks),
		banners:  &banners{},
		dialogs:  &dialogStack{},
	}
	c.run.keymap = view.keymap
	c.browser = newBrowser(c.run, &mainPane{
		output:   newOutputTab(theme, run.Transcript, c.banners.warn),
		diff:     newDiffTab(theme, func(scope event.Scope) (string, error) { return run.Diff(ctx, scope) }),
		progress: newProgressTab(theme, run.Progress),
		card:     &cardTab{theme: theme},
	})
	c.controls = &controls{
		theme:        theme,
		run:          c.run,
		view:         c.browser,
		send:         run.Send,
		openDialog:   c.dialogs.push,
		listModels:   func() ([]event.Model, error) { return run.Models(ctx) },
		readPreview:  func(checkpoint int) ([]event.FileChange, error) { return run.Preview(ctx, checkpoint) },
		approvedTree: map[string]string{},
	}
	c.review = diffReviewKeys{
		diffKeys:   diffKeys{c.browser},
		theme:      theme,
		send:       run.Send,
		openDialog: c.dialogs.push,
		refuse:     c.banners.refuse,
		readFile:   func(task, path string) (event.SourceFile, error) { return run.SourceFile(ctx, task, path) },
		draftEdit:  func(edited event.SourceFile) (event.Amendment, error) { return run.DraftEdit(ctx, edited) },
		draftDrop:  func(drop event.Drop) (event.Amendment, error) { return run.DraftDrop(ctx, drop) },
	}
	c.questions = &questionQueue{theme: theme, run: c.run, dialogs: c.dialogs, send: run.Send, putAside: map[int]bool{}}
	c.search = &searchBar{theme: theme, target: c.browser, refuse: c.banners.refuse, openKey: c.run.key("search")}
	c.exits = &exits{run: c.run, tie: view.Tie, done: done, send: run.Send, openDialog: c.dialogs.push}
	c.keys = cockpitKeys(c)
	if view.ShowsNeeds && c.whyNoNeeds() == "" {
		c.showNeeds()
	}
	if view.Timeline {
		c.browser.selection.focusOn(paneTimeline)
	}
	return c
}

// apply folds in the run's next events. It returns the notification that they call for, or "".
func (c *cockpit) apply(events []event.Event) (alert string) {
	changed := false
	for _, e := range events {
		// The parts see each event while the state is still as it was before it.
		if text := alertFor(e, c.run); text != "" {
			alert = text
		}
		c.banners.observe(e, c.run, c.browser.selection)
		c.browser.observe(e)
		c.questions.observe(e)
		c.run.runningChecks.Observe(e)
		c.run.Apply(e)
		changed = changed || e.ChangesState()
	}
	if changed {
		c.run.reindex()
	}
	return alert
}

func (c *cockpit) sync() tea.Cmd {
	c.questions.withdrawSettled()
	if !c.search.isOpen() {
		c.questions.showNext()
	}
	return tea.Batch(c.browser.sync(), c.dialogs.fetch())
}

func (c *cockpit) status() sceneStatus {
	status := sceneStatus{windowTitle: "ralph · " + c.run.tally() + " · " + standingOf(c.theme, c.run).word}
	countsDown := c.run.Wait != nil || slices.ContainsFunc(c.run.Questions, hasDeadline)
	if c.run.Working() || countsDown {
		status.redrawAfter = time.Second
	}
	return status
}

func (c *cockpit) press(key tea.KeyMsg) tea.Cmd {
	c.banners.clearForKey()
	switch {
	case key.Type == tea.KeyCtrlC:
		c.dialogs.clear()
		c.search.close()
		c.exits.quit()
	case c.search.isOpen():
		c.search.press(key)
	case !c.dialogs.isEmpty() && !c.questions.letsThrough(key):
		c.dialogs.press(key)
	default:
		cmd, whyNot := c.keys.press(key)
		if whyNot != "" {
			c.banners.refuse(whyNot)
		}
		return cmd
	}
	return nil
}

func (c *cockpit) draw(cv *canvas) []string {
	cv.scripted = cv.scripted || c.run.Run.Scripted
	sel := c.browser.selection
	header := []string{drawRunHeader(cv, c.run, sel.task)}

	status := c.banners.draw(cv, c.run, bannerOmissions{
		question: c.questions.shown() != nil,
		notices:  sel.showsRunOutput(cv.size),
	})
	if !sel.wholeScreen {
		status = append(status, drawGauges(cv, c.run, sel.task)...)
	}
	status = look.Fill(status, cv.size.width, min(len(status), cv.size.maxStatusLines()))

	areas := layOutPanes(cv.size, len(status), len(c.run.Tasks), sel)
	body := append(c.browser.draw(cv, areas), status...)
	switch {
	case !c.dialogs.isEmpty():
		return append(header, c.dialogs.drawOver(cv, body, c.press)...)
	case c.search.isOpen():
		return slices.Concat(header, body, []string{c.search.draw(cv.size.width)})
	}
	return slices.Concat(header, body, []string{cv.footer(c.hints(), 2, c.press)})
}

// hints put the keys for reading first while a diff has the whole screen, where they would otherwise be the first to give way.
func (c *cockpit) hints() []hint {
	if !c.browser.selection.wholeScreen {
		return c.keys.hints()
	}
	return c.keys.withGroupFirst(changeGroup).withGroupFirst(diffGroup).withGroupFirst(commentGroup).hints()
}
