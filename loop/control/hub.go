package control

import (
	"maps"
	"sync"
	"time"

	"ralph/loop/event"
	"ralph/loop/mailbox"
)

// hub hands a run's one stream of events to any number of readers, and never waits for one.
type hub struct {
	setWatched func(bool)

	mu     sync.Mutex
	state  event.State
	checks event.RunningChecks
	feeds  map[*feed]bool
	// first has gathered the events since the start, until a reader claims it.
	first    *feed
	watchers int
	closed   bool
}

// longestBacklog is how many events a reader may fall behind before it is spared mere output.
const longestBacklog = 20_000

// feed is one reader's share of the stream. The hub's lock guards all but the box.
type feed struct {
	snapshot Snapshot
	box      *mailbox.Box[event.Event]
	watches  bool
	// keepsAll is for a reader that writes a log.
	keepsAll bool
	backlog  int
}

// newHub counts its caller as a watcher, until that calls unwatch.
func newHub(initial event.State, setWatched func(bool)) *hub {
	h := &hub{setWatched: setWatched, state: initial, checks: event.RunningChecks{}, feeds: map[*feed]bool{}, watchers: 1}
	h.first = h.newFeed()
	return h
}

func (h *hub) newFeed() *feed {
	made := &feed{snapshot: Snapshot{State: h.state.Clone(), Checks: maps.Clone(h.checks)}, box: mailbox.New[event.Event]()}
	h.feeds[made] = true
	return made
}

func (h *hub) subscribe(wanted Subscription) *feed {
	h.mu.Lock()
	defer h.mu.Unlock()
	subscribed := h.first
	if wanted.FromStart && subscribed != nil {
		h.first = nil
	} else {
		subscribed = h.newFeed()
	}
	subscribed.watches = wanted.Watches
	if wanted.Watches {
		h.watchers++
		h.setWatched(true)
	}
	h.endFeeds()
	return subscribed
}

// claimFirst gives a reader in this process every event, however far it falls behind.
func (h *hub) claimFirst() *feed {
	h.mu.Lock()
	defer h.mu.Unlock()
	claimed := h.first
	claimed.keepsAll = true
	h.first = nil
	return claimed
}

func (h *hub) unsubscribe(gone *feed) {
	h.mu.Lock()
	delete(h.feeds, gone)
	h.mu.Unlock()
	gone.box.Close()
	if gone.watches {
		h.unwatch()
	}
}

func (h *hub) unwatch() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.watchers--
	h.setWatched(h.watchers > 0)
}

func (h *hub) publish(events []event.Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, e := range events {
		h.state.Apply(e)
		h.checks.Observe(e)
		for each := range h.feeds {
			each.post(e)
		}
	}
	h.endFeeds()
}

// post keeps every change of the state, so that a reader who catches up is still right about the run.
func (f *feed) post(e event.Event) {
	f.backlog++
	if f.backlog == longestBacklog && !f.keepsAll {
		const text = "This terminal fell behind, so some output is left out. The transcripts have it."
		f.box.Post(event.Event{Time: time.Now(), Body: event.Notice{Warning: true, Text: text}})
	}
	if f.backlog < longestBacklog || f.keepsAll || e.ChangesState() {
		f.box.Post(e)
	}
}

// endFeeds ends those that have nothing to wait for. A run that nobody watches is closed soon after its
// end, and its readers wait for that, so that whatever they do next finds the run free.
func (h *hub) endFeeds() {
	staysOpen := false
	for each := range h.feeds {
		staysOpen = staysOpen || each.watches
	}
	for each := range h.feeds {
		waitsForEnd := !each.watches && !each.keepsAll && each != h.first
		if h.closed || waitsForEnd && staysOpen && h.state.End != nil {
			each.box.Close()
		}
	}
}

func (h *hub) close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	h.endFeeds()
}

// next waits for a feed's next events.
func (h *hub) next(from *feed) Batch {
	<-from.box.Arrived()
	h.mu.Lock()
	defer h.mu.Unlock()
	from.backlog = 0
	events, last := from.box.Take()
	if last {
		from.box.Close() // A further call must not wait.
	}
	return Batch{Events: events, Last: last}
}
