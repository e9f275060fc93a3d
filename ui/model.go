package ui

import (
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
)

const (
	// frameTime is how long output is gathered before it is drawn.
	frameTime = time.Second / 60
	// eventsInFrame bounds the work between two keys when output floods in.
	eventsInFrame = 1000
)

// scene is what fills the screen: the spinner, a prompt, or the cockpit.
type scene interface {
	press(tea.KeyMsg) tea.Cmd
	// settle follows every message, and starts whatever work the scene now needs.
	settle() tea.Cmd
	view() []string
	// pulse is how soon the passing of time alone changes the view, or 0 for never.
	pulse() time.Duration
	title() string
	ending() *exit
}

// exit is how a scene tells the goroutine that waits for it that it is over.
type exit struct {
	done chan struct{}
	err  error
	over bool
}

func newExit() exit { return exit{done: make(chan struct{})} }

func (e *exit) ending() *exit { return e }

func (e *exit) finish(err error) {
	if !e.over {
		e.err, e.over = err, true
		close(e.done)
	}
}

// letter is work that another goroutine hands to the model.
type letter struct {
	events int
	do     func(*model)
}

type (
	mail   []letter
	tick   struct{ due time.Time }
	result func() tea.Cmd // what is left to do in Update once background work has ended
)

type model struct {
	*stage
	busy   *busy
	scenes []scene // the last is in front; busy is the first, and never ends

	inbox    chan letter
	closed   chan struct{}
	clock    func() time.Time
	after    func(time.Duration, func(time.Time) tea.Msg) tea.Cmd
	notify   func(text string, desktop bool)
	pacer    pacer
	backdrop *backdrop // nil if the terminal is not asked

	due         time.Time // of the tick that is on its way
	windowTitle string
	watched     bool // the terminal has said that it has the focus
}

func newModel(t *look.Theme, quit func()) *model {
	s := &stage{t: t, width: 80, height: 24, now: time.Now()}
	b := newBusy(s, quit)
	return &model{
		stage: s, busy: b, scenes: []scene{b},
		inbox: make(chan letter, 256), closed: make(chan struct{}), clock: time.Now, after: tea.Tick,
		pacer: pacer{drawn: make(chan struct{}, 1)},
	}
}

func (m *model) screen() *Screen { return &Screen{m.stage, m.inbox, m.closed} }

func (m *model) front() scene { return m.scenes[len(m.scenes)-1] }

func (m *model) open(s scene) {
	// After the planner has been at work, the user may well be in another window.
	if _, isRun := s.(*cockpit); !isRun && m.busy.worked {
		m.alert = "Ralph has something to ask you"
	}
	m.scenes, m.busy.worked = append(m.scenes, s), false
}

// listen waits for letters. After some output it lets a frame's worth gather first.
func (m *model) listen(gather bool) tea.Cmd {
	return func() tea.Msg {
		if gather {
			time.Sleep(frameTime)
		}
		select {
		case first := <-m.inbox:
			letters := mail{first}
			for events := first.events; events < eventsInFrame && len(m.inbox) > 0; {
				next := <-m.inbox
				letters, events = append(letters, next), events+next.events
			}
			return letters
		case <-m.closed:
			return nil
		}
	}
}

func (m *model) Init() tea.Cmd {
	go m.pacer.pace(m.pacer.ticker(), m.closed)
	if m.backdrop != nil {
		return tea.Batch(m.backdrop.ask(), m.listen(false))
	}
	return m.listen(false)
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.now = m.clock()
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case mail:
		for _, l := range msg {
			l.do(m)
		}
		cmd = m.listen(msg[len(msg)-1].events > 0 && len(m.inbox) < cap(m.inbox)/2)
	case result:
		cmd = msg()
	case tick:
		if msg.due.Equal(m.due) {
			m.due = time.Time{}
		}
	case tea.KeyMsg:
		cmd = m.press(msg)
	case tea.MouseMsg:
		cmd = m.point(msg)
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			m.width, m.height = msg.Width, msg.Height
		}
	case tea.ResumeMsg:
		cmd = tea.EnableMouseCellMotion
	case tea.FocusMsg:
		m.watched = true
	case tea.BlurMsg:
		m.watched = false
	}
	return m, tea.Batch(cmd, m.settle(), m.wake(), m.announce())
}

func (m *model) press(k tea.KeyMsg) tea.Cmd {
	if m.backdrop != nil && m.backdrop.hears(k) {
		return nil
	}
	if k.Type == tea.KeyCtrlZ {
		return tea.Suspend
	}
	if k.Type != tea.KeyRunes || k.Paste || len(k.Runes) == 1 {
		return m.front().press(k)
	}
	// Keys that are typed quickly, or over a slow link, arrive as one.
	var cmds []tea.Cmd
	for _, r := range k.Runes {
		cmds = append(cmds, m.front().press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}), m.settle())
	}
	return tea.Batch(cmds...)
}

func (m *model) settle() tea.Cmd {
	m.scenes = slices.DeleteFunc(m.scenes, func(s scene) bool { return s.ending().over })
	return m.front().settle()
}

// wake asks for a tick only while something on the screen moves, so a paused run costs nothing.
func (m *model) wake() tea.Cmd {
	pulse := m.front().pulse()
	due := m.now.Add(pulse)
	if pulse == 0 || !m.due.IsZero() && !due.Before(m.due) {
		return nil
	}
	m.due = due
	return m.after(pulse, func(time.Time) tea.Msg { return tick{due} })
}

// announce reaches the user outside the frame: in the window's title, and by notification.
func (m *model) announce() tea.Cmd {
	var cmds []tea.Cmd
	if title := m.front().title(); title != m.windowTitle {
		m.windowTitle = title
		cmds = append(cmds, tea.SetWindowTitle(title))
	}
	if text, desktop := m.alert, !m.watched; text != "" && m.notify != nil {
		cmds = append(cmds, func() tea.Msg {
			m.notify(text, desktop)
			return nil
		})
	}
	m.alert = ""
	return tea.Batch(cmds...)
}

func (m *model) View() string {
	defer m.pacer.drew()
	m.zones = m.zones[:0]
	if m.width < minWidth || m.height < minHeight {
		return strings.Join(look.Fill(look.Hang("", m.t.Dim, "Ralph needs a larger window.", m.width), m.width, m.height), "\n")
	}
	return strings.Join(m.front().view(), "\n")
}
