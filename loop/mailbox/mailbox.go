// Package mailbox is a queue without a bound, for senders that must neither block nor lose anything.
// It imports no other part of Ralph.
package mailbox

import "sync"

// Box holds items in the order that they were posted. Any goroutine may post, and one takes.
type Box[T any] struct {
	arrived chan struct{}

	mu     sync.Mutex
	items  []T
	closed bool
}

// New returns an empty box.
func New[T any]() *Box[T] { return &Box[T]{arrived: make(chan struct{}, 1)} }

// Post adds an item. It never blocks.
func (b *Box[T]) Post(item T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.items = append(b.items, item)
	b.signal()
}

// Close tells the taker that nothing more will come.
func (b *Box[T]) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	b.signal()
}

func (b *Box[T]) signal() {
	select {
	case b.arrived <- struct{}{}:
	default:
	}
}

// Arrived is ready when Take may have something new to return.
func (b *Box[T]) Arrived() <-chan struct{} { return b.arrived }

// Take empties the box, and reports whether it is closed.
func (b *Box[T]) Take() (items []T, closed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	items = b.items
	b.items = nil
	return items, b.closed
}
