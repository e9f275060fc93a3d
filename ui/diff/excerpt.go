package diff

import (
	"fmt"
	"slices"
	"strings"

	"ralph/loop/event"
	"ralph/ui/pager"
)

const (
	// quotedLines and quotedLineLength bound what a comment adds to each prompt of its task.
	quotedLines      = 30
	quotedLineLength = 300
	// hunkGap is the most unchanged lines that lie inside one hunk, as git has it by default.
	hunkGap = 6
)

// between is the indexes of the first and the last line on some rows. It is false if those have none, as a title has not.
func (s *Section) between(first, last pager.Place) (from, to int, found bool) {
	from = -1
	for i, line := range s.lines {
		if !line.isOn(first) && !line.isOn(last) {
			continue
		}
		if from < 0 {
			from = i
		}
		to = i
	}
	return from, to, from >= 0
}

// CommentOn is a comment without text on the rows from one place to another, or on the whole file if they have no lines.
func (s *Section) CommentOn(first, last pager.Place) event.Comment {
	comment := event.Comment{File: s.Path}
	from, to, found := s.between(first, last)
	if !found {
		return comment
	}
	lines := slices.DeleteFunc(slices.Clone(s.lines[from:to+1]), func(line *sourceLine) bool {
		// Side by side, a row's two lines may have others between them, which are on other rows.
		return line.Sign == '@' || first == last && !line.isOn(first)
	})
	numbered := slices.DeleteFunc(slices.Clone(lines), func(line *sourceLine) bool { return line.New == 0 })
	if len(numbered) > 0 {
		comment.Line, comment.Last = numbered[0].New, numbered[len(numbered)-1].New
	} else {
		comment.Line, comment.Last = lines[0].Old, lines[len(lines)-1].Old
		comment.OnRemoved = true
	}
	comment.Code = quote(lines)
	return comment
}

// quote leaves out the middle of a long passage, and keeps its last line, by which the comment finds its place again.
func quote(lines []*sourceLine) string {
	var quoted []string
	for _, line := range lines {
		text := line.Text
		if len(text) > quotedLineLength {
			text = strings.ToValidUTF8(text[:quotedLineLength], "") + "…"
		}
		quoted = append(quoted, string(line.Sign)+text)
	}
	if excess := len(quoted) - quotedLines; excess > 1 {
		quoted = slices.Replace(quoted, quotedLines/2, quotedLines/2+excess, fmt.Sprintf(" [%d more lines]", excess))
	}
	return strings.Join(quoted, "\n")
}

// hunk is changes that lie close together, with the indexes of their first and last line.
type hunk struct {
	event.Hunk
	first, last int
}

// hunks are the same whatever context the diff is shown with.
func (s *Section) hunks() []hunk {
	var hunks []hunk
	oldLine, newLine := 0, 0 // how many lines of each file lie before
	for i, line := range s.lines {
		if line.Sign == ' ' {
			oldLine, newLine = line.Old, line.New
		}
		if !line.isChange() {
			continue
		}
		if len(hunks) == 0 || newLine-hunks[len(hunks)-1].New.To > hunkGap {
			hunks = append(hunks, hunk{first: i, Hunk: event.Hunk{Old: event.Lines{From: oldLine}, New: event.Lines{From: newLine}}})
		}
		oldLine, newLine = max(oldLine, line.Old), max(newLine, line.New)
		open := &hunks[len(hunks)-1]
		open.Old.To, open.New.To, open.last = oldLine, newLine, i
	}
	return hunks
}

// DropOf is what goes with the rows from one place to another: every hunk that they touch, or the whole file if they have no lines.
// It is false if they are unchanged lines far from any change.
func (s *Section) DropOf(first, last pager.Place) (drop event.Drop, found bool) {
	drop = event.Drop{File: s.Path, From: s.From, Blobs: s.Blobs}
	from, to, hasLines := s.between(first, last)
	if !hasLines || s.Status == "added" || s.Status == "deleted" {
		return drop, true
	}
	const context = hunkGap / 2
	touched := slices.DeleteFunc(s.hunks(), func(h hunk) bool { return h.last+context < from || h.first-context > to })
	if len(touched) == 0 {
		return drop, false
	}
	all := touched[0].Hunk
	end := touched[len(touched)-1]
	all.Old.To, all.New.To = end.Old.To, end.New.To
	drop.Hunk = &all
	return drop, true
}

// NewLineAt is the number in the new file of the line on a row, or for a removed line of the one that follows it.
func (s *Section) NewLineAt(row pager.Place) int {
	before := 0
	for _, line := range s.lines {
		if line.isOn(row) {
			return max(row.New, before+1)
		}
		before = max(before, line.New)
	}
	return 1
}
