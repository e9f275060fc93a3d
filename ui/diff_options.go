package ui

import (
	"fmt"

	"ralph/loop/event"
	"ralph/ui/diff"
	"ralph/ui/look"
)

const (
	// twoColumnsFromWidth is the width of a pane from which a diff is side by side unasked. Each side then has some 60 cells for code.
	twoColumnsFromWidth = 136
	// minTwoColumnsWidth is the least at which it can be asked for.
	minTwoColumnsWidth = 60
	// wholeFile is more context than a file has lines.
	wholeFile = 1 << 24
)

const whitespaceHidden = "whitespace hidden"

// contextSteps are the amounts of context to choose from. The first is git's default.
var contextSteps = []int{0, 10, 30, wholeFile}

// diffOptions is how the user wants diffs shown. It holds for every diff until the screen closes.
type diffOptions struct {
	contextStep int
	ignoreSpace bool
	width       int          // of the pane
	chosen      *diff.Layout // nil leaves it to the width
}

func (o diffOptions) applyTo(scope event.Scope) event.Scope {
	scope.Context = contextSteps[o.contextStep]
	scope.IgnoreSpace = o.ignoreSpace
	return scope
}

func (o diffOptions) layout() diff.Layout {
	switch {
	case o.chosen != nil && o.width >= minTwoColumnsWidth:
		return *o.chosen
	case o.width >= twoColumnsFromWidth:
		return diff.TwoColumns
	}
	return diff.OneColumn
}

// note says how the diff differs from the usual one, so that nobody forgets that it hides something.
func (o diffOptions) note() string {
	context := ""
	if lines := contextSteps[o.contextStep]; lines == wholeFile {
		context = "whole files"
	} else if lines > 0 {
		context = fmt.Sprintf("%d lines of context", lines)
	}
	return look.Join(" · ", textIf(o.ignoreSpace, whitespaceHidden), context)
}
