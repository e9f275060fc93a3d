package ui

import (
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/config"
	"ralph/ui/look"
)

// model is the screen's one tea.Model. It owns what all scenes have in common, which is
// the terminal, and hands each key to the scene in front.
type model struct {
	theme      *look.Theme
	themeProbe *themeProbe // nil if the terminal is not asked for its background
	inbox      *inbox
	scripted   bool
	keymap     config.Keymap

	busy   *busyScene  // shown while no other scene is open
	scenes []openScene // the last is in front

	size    size
	now     time.Time
	zones   mouseZones // of the last frame
	focused bool       // the terminal has said that it has the focus

	nextTick    time.Time // when the tick that is on its way is due
	windowTitle string
	alert       string // the notification that is yet to be sent

	clock  func() time.Time
	tick   func(time.Duration, func(time.Time) tea.Msg) tea.Cmd
	notify func(text string, desktop bool) // nil if notifications are off
}

type openScene struct {
	scene scene
	done  *completion
}

// tickMsg has the frame drawn again, because time has passed.
type tickMsg struct{ due time.Time }

func newModel(theme *look.Theme, quit func()) *model {
	return &model{
		theme: theme,
		inbox: newInbox(),
		busy:  newBusyScene(theme, quit),
		size:  size{width: 80, height: 24},
		now:   time.Now(),
		clock: time.Now,
		tick:  tea.Tick,
	}
}

func (m *model) screen() *Screen { return &Screen{theme: m.theme, inbox: m.inbox, keymap: m.keymap} }

// waitForTheme blocks until the theme changes no more, after which any goroutine may read it.
func (m *model) waitForTheme() {
	if m.themeProbe == nil {
		return
	}
	select {
	case <-m.themeProbe.done.signal:
	case <-m.inbox.closed:
	}
}

func (m *model) front() scene {
	if len(m.scenes) == 0 {
		return m.busy
	}
	return m.scenes[len(m.scenes)-1].scene
}

// open puts a scene in front until done is finished.
func (m *model) open(s scene, done *completion) {
	m.scenes = append(m.scenes, openScene{scene: s, done: done})
	m.busy.plannerWorked = false
}

// ask opens a scene that needs an answer. After the planner has been at work the user
// may well be in another window, so they are notified.
func (m *model) ask(s scene, done *completion) {
	if m.busy.plannerWorked {
		m.raiseAlert("Ralph has something to ask you")
	}
	m.open(s, done)
}

// raiseAlert notifies the user, unless text is empty. The text is handed to the desktop,
// so it must be Ralph's own words and never the agent's.
func (m *model) raiseAlert(text string) {
	if text != "" {
		m.alert = text
	}
}

func (m *model) Init() tea.Cmd {
	if m.themeProbe != nil {
		return tea.Batch(m.themeProbe.ask(), m.inbox.receive)
	}
	return m.inbox.receive
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.now = m.clock()
	handled := m.handle(msg)
	synced := m.syncScenes()
	status := m.front().status()
	return m, tea.Batch(handled, synced, m.scheduleTick(status.redrawAfter), m.setWindowTitle(status.windowTitle), m.sendAlert())
}

func (m *model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case requestsMsg:
		for _, r := range msg {
			r.apply(m)
		}
		return m.inbox.receiveAfter(msg)
	case resultMsg:
		return msg()
	case tickMsg:
		if msg.due.Equal(m.nextTick) {
			m.nextTick = time.Time{}
		}
	case tea.KeyMsg:
		return m.press(msg)
	case tea.MouseMsg:
		return m.zones.handle(msg)
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			m.size = size{width: msg.Width, height: msg.Height}
		}
	case tea.ResumeMsg:
		return tea.EnableMouseCellMotion
	case tea.FocusMsg:
		m.focused = true
	case tea.BlurMsg:
		m.focused = false
	}
	return nil
}

func (m *model) press(key tea.KeyMsg) tea.Cmd {
	if m.themeProbe != nil && m.themeProbe.consume(key) {
		return nil
	}
	if key.Type == tea.KeyCtrlZ {
		return tea.Suspend
	}
	if key.Type != tea.KeyRunes || key.Paste || len(key.Runes) == 1 {
		return m.front().press(key)
	}
	// Keys that are typed quickly, or over a slow link, arrive as one message.
	var cmds []tea.Cmd
	for _, r := range key.Runes {
		cmds = append(cmds, m.front().press(runeKey(r)))
		cmds = append(cmds, m.syncScenes())
	}
	return tea.Batch(cmds...)
}

// syncScenes drops the scenes that have finished, and syncs the one in front.
func (m *model) syncScenes() tea.Cmd {
	m.scenes = slices.DeleteFunc(m.scenes, func(s openScene) bool { return s.done.finished })
	return m.front().sync()
}

// scheduleTick asks for a tick only while something on the screen moves, so a paused run is not drawn again.
func (m *model) scheduleTick(after time.Duration) tea.Cmd {
	due := m.now.Add(after)
	oneComesSooner := !m.nextTick.IsZero() && !due.Before(m.nextTick)
	if after == 0 || oneComesSooner {
		return nil
	}
	m.nextTick = due
	return m.tick(after, func(time.Time) tea.Msg { return tickMsg{due: due} })
}

func (m *model) setWindowTitle(title string) tea.Cmd {
	if title == m.windowTitle {
		return nil
	}
	m.windowTitle = title
	return tea.SetWindowTitle(title)
}

func (m *model) sendAlert() tea.Cmd {
	text := m.alert
	m.alert = ""
	if text == "" || m.notify == nil {
		return nil
	}
	desktop := !m.focused
	return func() tea.Msg {
		m.notify(text, desktop)
		return nil
	}
}

func (m *model) View() string {
	cv := &canvas{theme: m.theme, size: m.size, now: m.now, scripted: m.scripted}
	var lines []string
	if m.size.tooSmall() {
		lines = look.Hang("", m.theme.Dim, "Ralph needs a larger window.", m.size.width)
		lines = look.Fill(lines, m.size.width, m.size.height)
	} else {
		lines = m.front().draw(cv)
	}
	m.zones = cv.zones
	return strings.Join(lines, "\n")
}
