package secret

import "ralph/loop/event"

// Masker cleans events. Of streamed text it holds back an end that may be the start of a secret.
// One goroutine uses it at a time.
type Masker struct {
	Set  *Set
	held map[string]event.Body // by stream
}

// Pass gives next what may be shown of the stream now.
func (m *Masker) Pass(stream string, body event.Body, next func(event.Body)) {
	if held, ok := m.held[stream]; ok && !event.ComesBetweenPieces(body) {
		delete(m.held, stream)
		if joined, ok := event.Join(held, body); ok {
			body = joined
		} else {
			next(event.Scrub(held, m.Set.Clean))
		}
	}
	text, streamed := event.Delta(body)
	if !streamed {
		next(event.Scrub(body, m.Set.Clean))
		return
	}
	safe, held := m.Set.Split(text)
	if held != "" {
		if m.held == nil {
			m.held = map[string]event.Body{}
		}
		m.held[stream] = event.WithDelta(body, held)
	}
	if safe != "" {
		next(event.WithDelta(body, safe))
	}
}
