package acp

import (
	"sync"

	"ralph/loop/mailbox"
)

// inboxItem is an update, a permissionRequest, a toolCall or a turnEnd.
type inboxItem interface{ inboxItem() }

func (update) inboxItem()            {}
func (permissionRequest) inboxItem() {}
func (*toolCall) inboxItem()         {}
func (turnEnd) inboxItem()           {}

// inbox queues all that arrives for one session. It has no bound, so that a session which waits holds up no other.
type inbox struct {
	*mailbox.Box[inboxItem]
	taken []inboxItem
	// closed is closed with the session.
	closed    chan struct{}
	closeOnce sync.Once
}

func newInbox() *inbox { return &inbox{Box: mailbox.New[inboxItem](), closed: make(chan struct{})} }

// next is nil if the inbox is empty.
func (b *inbox) next() inboxItem {
	if len(b.taken) == 0 {
		b.taken, _ = b.Take()
	}
	if len(b.taken) == 0 {
		return nil
	}
	item := b.taken[0]
	b.taken = b.taken[1:]
	return item
}
