package notify

import "sync"

// queue runs functions one after another, in the background. Its zero value is ready.
type queue struct {
	mu   sync.Mutex
	last chan struct{} // closed when the function that was added last has run
}

// add never blocks. The channel is closed once the function has run.
func (q *queue) add(do func()) <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	previous := q.last
	done := make(chan struct{})
	q.last = done
	go func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		do()
	}()
	return done
}

func (q *queue) wait() { <-q.add(func() {}) }
