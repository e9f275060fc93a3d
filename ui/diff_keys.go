package ui

import "ralph/ui/diff"

// diffKeys handles the keys for reading a diff, on the Diff tab and under a review alike.
type diffKeys struct{ browser *browser }

func (k diffKeys) tab() *diffTab { return k.browser.main.diff }

func (k diffKeys) inView() bool { return showsDiff(k.browser.run, k.browser.selection) }

func (k diffKeys) whyNoDiff() string {
	return textIf(!k.inView(), "This is for a diff; "+k.browser.run.key("diff")+" shows one.")
}

// hintOnDiffTab keeps a key out of a review's footer, which is for the decision.
func (k diffKeys) hintOnDiffTab(text string) func() string {
	return func() string { return textIf(k.browser.selection.tab == tabDiff, text) }
}

func (k diffKeys) wholeScreenHint() string {
	if k.browser.selection.wholeScreen {
		return "panes"
	}
	return textIf(k.inView(), "whole screen")
}

// toggleWholeScreen takes the current line along, also between a review and the Diff tab.
func (k diffKeys) toggleWholeScreen() {
	current := k.browser.pager().Current()
	if sel := &k.browser.selection; sel.wholeScreen {
		sel.leaveWholeScreen()
	} else {
		sel.enterWholeScreen()
		k.tab().document.markStale()
	}
	if current != nil && current.Place.File != "" {
		k.browser.pager().Select(current)
	}
}

func (k diffKeys) whyNoFile() string {
	if !k.inView() {
		return k.whyNoDiff()
	}
	return textIf(k.tab().fileAt(k.browser.pager()) < 0, "Move to a file of the diff first.")
}

// toggleSeen goes on to the next file that is left, unless the tick was made in the list of files.
func (k diffKeys) toggleSeen() {
	p, view := k.browser.pager(), k.tab().view
	index := k.tab().fileAt(p)
	isInList := p.Current().Link != nil
	section := view.Sections[index]
	section.ToggleSeen()
	if isInList {
		p.Move(1)
		return
	}
	if next := view.NextUnseen(index); next != nil && section.IsSeen() {
		section = next
	}
	p.Show(section.Title)
}

func (k diffKeys) adjustContext(key string) {
	options := &k.tab().options
	options.contextStep = clamp(options.contextStep+direction(key, "["), 0, len(contextSteps)-1)
	k.tab().document.markStale()
}

func (k diffKeys) toggleWhitespace() {
	options := &k.tab().options
	options.ignoreSpace = !options.ignoreSpace
	k.tab().document.markStale()
}

func (k diffKeys) whyNotSwitchLayout() string {
	if !k.inView() {
		return k.whyNoDiff()
	}
	advice := textIf(!k.browser.selection.wholeScreen, "; "+k.browser.run.key("wholeScreen")+" gives it the whole screen")
	return textIf(k.tab().options.width < minTwoColumnsWidth, "The diff is too narrow for two columns"+advice+".")
}

func (k diffKeys) switchLayout() {
	options := &k.tab().options
	other := diff.TwoColumns
	if options.layout() == diff.TwoColumns {
		other = diff.OneColumn
	}
	options.chosen = &other
}
