package sandbox

import (
	"context"
	"fmt"
	"time"

	"github.com/landfall-rtp/landfall/messages"
)

// moreReplies is how long [Server.Control] waits for a reply after another.
const moreReplies = 100 * time.Millisecond

// Control types a staff command, of which the id is filled in, and returns the
// replies: the first, and all that follow closely.
func (s *Server) Control(ctx context.Context, m messages.Control) ([]messages.Reply, error) {
	inbox := make(chan *messages.Reply, messages.MaxWorlds+1)
	s.mu.Lock()
	b := s.boot
	m.ID = b.newID()
	b.controls[m.ID] = inbox
	s.publish(&m)
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(b.controls, m.ID)
	}()

	var replies []messages.Reply
	var quiet <-chan time.Time
	for {
		select {
		case reply := <-inbox:
			replies, quiet = append(replies, *reply), time.After(moreReplies)
		case <-quiet:
			return replies, nil
		case <-ctx.Done():
			if replies != nil {
				return replies, nil
			}
			return nil, fmt.Errorf("no worker answered %s: %w", m.Verb, ctx.Err())
		}
	}
}

func (s *Server) onReply(m *messages.Reply) {
	select {
	case s.boot.controls[m.Answers] <- m:
	default: // nobody is waiting
	}
}
