package ui

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
)

// Interview puts the planner's questions and returns an answer to each: an option's text, or the user's words.
// It starts from the answers given so far, where "" is none, and calls save with all of them as they change.
func (s *Screen) Interview(ctx context.Context, questions []event.Inquiry, answers []string, save func([]string)) ([]string, error) {
	p, changes, played := s.prompt(), make(chan []string, 1), make(chan struct{})
	in := &interview{t: p.t, questions: questions, answers: make([]string, len(questions))}
	if copy(in.answers, answers); !in.advance() {
		return in.answers, nil
	}
	in.changed = func(complete bool) {
		select { // newer answers replace those that are still waiting to be saved
		case <-changes:
		default:
		}
		if changes <- slices.Clone(in.answers); complete {
			p.finish(nil)
		}
	}
	p.dialog = in
	var err error
	go func() {
		err = s.play(ctx, p)
		close(played)
	}()
	for playing := true; playing || len(changes) > 0; {
		select {
		case given := <-changes:
			if save != nil {
				save(given)
			}
		case <-played:
			playing = false
		}
	}
	if err != nil {
		return nil, err
	}
	return in.answers, nil
}

// interview shows all the questions at once, so that one line such as "1A, 2C" can answer several.
type interview struct {
	t               *look.Theme
	questions       []event.Inquiry
	answers         []string
	current, cursor int
	field           *field
	problem         string
	window          window
	changed         func(complete bool)
}

var (
	codeLine = regexp.MustCompile(`^(?:\d+[.:)]? ?[A-Za-z][\s,;]*)+$`)
	code     = regexp.MustCompile(`(\d+)[.:)]? ?([A-Za-z])`)
)

// advance goes to the first question without an answer, and reports whether there is one.
func (in *interview) advance() bool {
	open := slices.Index(in.answers, "")
	if open >= 0 {
		in.field = newField("", "or type 1A, 2C, or your own words")
		in.turnTo(open)
	}
	return open >= 0
}

func (in *interview) turnTo(question int) {
	in.current = (question + len(in.questions)) % len(in.questions)
	in.cursor = max(slices.Index(in.questions[in.current].Options, in.answers[in.current]), 0)
}

func (in *interview) press(k tea.KeyMsg) bool {
	in.problem = ""
	switch name := k.String(); name {
	case "esc":
		return true
	case "up", "down":
		in.cursor = clamp(in.cursor+stride(name, 1), 0, len(in.questions[in.current].Options)-1)
	case "tab", "pgdown":
		in.turnTo(in.current + 1)
	case "shift+tab", "pgup":
		in.turnTo(in.current - 1)
	case "enter":
		if in.problem = in.answer(in.field.text()); in.problem == "" {
			in.changed(!in.advance())
		}
	default:
		in.field.press(k)
	}
	return false
}

// answer takes what was typed, or says what is wrong with it and takes nothing.
func (in *interview) answer(typed string) (problem string) {
	options := in.questions[in.current].Options
	if own := strconv.Itoa(in.current+1) + typed; len(typed) == 1 && len(options) > 0 && codeLine.MatchString(own) {
		typed = own
	}
	switch {
	case typed == "" && len(options) == 0:
		return "This one needs your own words."
	case typed == "":
		in.answers[in.current] = options[in.cursor]
	case !codeLine.MatchString(typed):
		in.answers[in.current] = typed
	default:
		answers := slices.Clone(in.answers)
		for _, found := range code.FindAllStringSubmatch(typed, -1) {
			n, _ := strconv.Atoi(found[1]) // too many digits give a number that is out of range
			letter := strings.ToUpper(found[2])
			if n < 1 || n > len(answers) {
				return fmt.Sprintf("There is no question %s.", found[1])
			}
			if int(letter[0]-'A') >= len(in.questions[n-1].Options) {
				return fmt.Sprintf("Question %d has no option %s.", n, letter)
			}
			answers[n-1] = in.questions[n-1].Options[letter[0]-'A']
		}
		in.answers = answers
	}
	return ""
}

func (in *interview) draw(width, height int) sheet {
	t := in.t
	foot := look.Indent(" ", in.field.draw(t, width-2, height/3))
	if in.problem != "" {
		foot = append(foot, " "+t.Warn.On(in.problem))
	}
	if height > 8 {
		foot = slices.Insert(foot, 0, "")
	}
	lines, spots := in.list(width)
	// Later wishes win: the question's end, its start, then the cursor.
	room := max(height-len(foot), 1)
	in.window.over(len(lines), slices.Index(spots, spot{in.current, len(in.questions[in.current].Options) - 1}), room)
	in.window.over(len(lines), slices.Index(spots, spot{in.current, -1}), room)
	from, to := in.window.over(len(lines), slices.Index(spots, spot{in.current, in.cursor}), room)
	return sheet{
		title: "A few questions first", note: t.Dim.On(fmt.Sprintf("%d of %d", in.current+1, len(in.questions))),
		lines: append(lines[from:to], foot...),
		hints: []hint{{"enter", "answer"}, {"↑↓", "option"}, {"tab", "question"}, {"esc", "quit"}},
		click: func(line int) bool {
			if from+line >= to {
				return false
			}
			was, at := spot{in.current, in.cursor}, spots[from+line]
			in.current, in.cursor = at.question, max(at.option, 0)
			return at == was
		},
	}
}

// spot is what a line belongs to; an option of -1 is the question itself.
type spot struct{ question, option int }

func (in *interview) list(width int) (lines []string, spots []spot) {
	t := in.t
	add := func(at spot, more ...string) {
		for _, line := range more {
			lines, spots = append(lines, t.Row(line, at == spot{in.current, in.cursor}, true, width)), append(spots, at)
		}
	}
	for i, q := range in.questions {
		heading, plain := t.Title, look.Ink("")
		if i != in.current {
			heading, plain = "", t.Dim
		}
		if i > 0 {
			add(spot{i - 1, -1}, "")
		}
		add(spot{i, -1}, look.Hang(heading.On(strconv.Itoa(i+1)+". "), heading, event.Printable(q.Question), width-2)...)
		for j, option := range q.Options {
			mark, ink := "   ", plain
			if option == in.answers[i] {
				mark, ink = t.Good.On(" ✓ "), t.Good
			}
			add(spot{i, j}, look.Hang(mark+t.Info.On(string(rune('A'+j)))+" ", ink, event.Printable(option), width-2)...)
		}
		if words := in.answers[i]; words != "" && !slices.Contains(q.Options, words) {
			add(spot{i, -1}, look.Hang(t.Good.On(" ✓ "), t.Good, event.Printable(words), width-2)...)
		}
	}
	return lines, spots
}
