package ui

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
)

// A code is a question's number and an option's letter, such as 1A or "2) c".
var (
	answerCode      = regexp.MustCompile(`(\d+)[.:)]? ?([A-Za-z])`)
	onlyAnswerCodes = regexp.MustCompile(`^(?:\d+[.:)]? ?[A-Za-z][\s,;]*)+$`)
)

// interviewDialog shows all the planner's questions at once, so that one line such as "1A, 2C" can answer several.
type interviewDialog struct {
	theme     *look.Theme
	questions []event.Inquiry
	answers   []string // "" is no answer yet
	onAnswer  func(answers []string)

	cursor  interviewPosition
	field   *textArea
	problem string // what is wrong with what was typed
	window  scrollWindow
}

// interviewPosition is an option of a question, or with noOption the question itself.
type interviewPosition struct{ question, option int }

const noOption = -1

func isComplete(answers []string) bool { return !slices.Contains(answers, "") }

// goToFirstUnanswered does nothing once every question has an answer.
func (d *interviewDialog) goToFirstUnanswered() {
	if open := slices.Index(d.answers, ""); open >= 0 {
		d.field = newTextArea(d.theme, "", "or type 1A, 2C, or your own words")
		d.goToQuestion(open)
	}
}

func (d *interviewDialog) goToQuestion(question int) {
	d.cursor.question = wrapIndex(question, len(d.questions))
	d.cursor.option = max(slices.Index(d.options(), d.answers[d.cursor.question]), 0)
}

// options are those of the current question.
func (d *interviewDialog) options() []string { return d.questions[d.cursor.question].Options }

func (d *interviewDialog) press(key tea.KeyMsg) (closed bool) {
	d.problem = ""
	switch name := key.String(); name {
	case "esc":
		return true
	case "up", "down":
		d.cursor.option = clamp(d.cursor.option+direction(name, "up"), 0, len(d.options())-1)
	case "tab", "pgdown":
		d.goToQuestion(d.cursor.question + 1)
	case "shift+tab", "pgup":
		d.goToQuestion(d.cursor.question - 1)
	case "enter":
		d.problem = d.takeAnswer(d.field.text())
		if d.problem == "" {
			d.goToFirstUnanswered()
			d.onAnswer(slices.Clone(d.answers))
		}
	default:
		d.field.press(key)
	}
	return false
}

// takeAnswer takes what was typed, or says what is wrong with it and takes nothing.
func (d *interviewDialog) takeAnswer(typed string) (problem string) {
	current, options := d.cursor.question, d.options()
	// A letter alone is an option of the current question.
	asCode := strconv.Itoa(current+1) + typed
	switch {
	case typed == "" && len(options) == 0:
		return "This one needs your own words."
	case typed == "":
		d.answers[current] = options[d.cursor.option]
	case len(typed) == 1 && len(options) > 0 && onlyAnswerCodes.MatchString(asCode):
		return d.takeCodes(asCode)
	case onlyAnswerCodes.MatchString(typed):
		return d.takeCodes(typed)
	default:
		d.answers[current] = typed
	}
	return ""
}

func (d *interviewDialog) takeCodes(codes string) (problem string) {
	answers := slices.Clone(d.answers)
	for _, match := range answerCode.FindAllStringSubmatch(codes, -1) {
		number, err := strconv.Atoi(match[1])
		if err != nil || number < 1 || number > len(answers) {
			return fmt.Sprintf("There is no question %s.", match[1])
		}
		letter := strings.ToUpper(match[2])
		option := int(letter[0] - 'A')
		options := d.questions[number-1].Options
		if option >= len(options) {
			return fmt.Sprintf("Question %d has no option %s.", number, letter)
		}
		answers[number-1] = options[option]
	}
	d.answers = answers
	return ""
}

func (d *interviewDialog) draw(space dialogSpace) dialogView {
	theme := space.theme
	var below []string
	if space.height > 8 {
		below = append(below, "")
	}
	below = append(below, look.Indent(" ", d.field.draw(space.width-2, space.height/3))...)
	if d.problem != "" {
		below = append(below, " "+theme.Warn.On(d.problem))
	}

	lines, positions := d.drawQuestions(space.width)
	from, to := d.scrollToCursor(positions, max(space.height-len(below), 1))
	return dialogView{
		title: "A few questions first",
		note:  theme.Dim.On(fmt.Sprintf("%d of %d", d.cursor.question+1, len(d.questions))),
		lines: slices.Concat(lines[from:to], below),
		hints: []hint{{"enter", "answer"}, {"↑↓", "option"}, {"tab", "question"}, {"esc", "quit"}},
		click: func(line int) bool {
			if from+line >= to {
				return false
			}
			clicked := positions[from+line]
			again := clicked == d.cursor
			d.cursor = interviewPosition{clicked.question, max(clicked.option, 0)}
			return again
		},
	}
}

// scrollToCursor reveals the current question's last option, then its start, then the cursor.
// When they do not all fit, the later wins.
func (d *interviewDialog) scrollToCursor(positions []interviewPosition, height int) (from, to int) {
	for _, option := range []int{len(d.options()) - 1, noOption, d.cursor.option} {
		line := slices.Index(positions, interviewPosition{d.cursor.question, option})
		from, to = d.window.reveal(line, len(positions), height)
	}
	return from, to
}

// drawQuestions returns every line, and for each what it belongs to.
func (d *interviewDialog) drawQuestions(width int) (lines []string, positions []interviewPosition) {
	theme := d.theme
	add := func(at interviewPosition, prefix string, ink look.Ink, text string) {
		for _, line := range look.Hang(prefix, ink, event.Printable(text), width-2) {
			lines = append(lines, theme.Row(line, at == d.cursor, true, width))
			positions = append(positions, at)
		}
	}
	tick := theme.Good.On(" ✓ ")
	for i, question := range d.questions {
		if i > 0 {
			add(interviewPosition{i - 1, noOption}, "", "", "")
		}
		var questionInk, optionInk look.Ink
		if i == d.cursor.question {
			questionInk = theme.Title
		} else {
			optionInk = theme.Dim
		}
		add(interviewPosition{i, noOption}, questionInk.On(strconv.Itoa(i+1)+". "), questionInk, question.Question)
		for j, option := range question.Options {
			letter := theme.Info.On(string(rune('A'+j))) + " "
			if option == d.answers[i] {
				add(interviewPosition{i, j}, tick+letter, theme.Good, option)
			} else {
				add(interviewPosition{i, j}, "   "+letter, optionInk, option)
			}
		}
		if words := d.answers[i]; words != "" && !slices.Contains(question.Options, words) {
			add(interviewPosition{i, noOption}, tick, theme.Good, words)
		}
	}
	return lines, positions
}
