package actors

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/nats-io/nats.go"

	"github.com/landfall-rtp/landfall/actors/permits"
	"github.com/landfall-rtp/landfall/messages"
)

// peerVersion is that of the messages between workers.
const peerVersion = 1

func governorSubject(server string) string { return "landfall.governor." + messages.Escape(server) }
func grantSubject(worker string) string    { return "landfall.grant." + messages.Escape(worker) }

// peerMessage is a pointer to a message between workers.
type peerMessage interface{ version() *int }

type versioned struct {
	V int `json:"v"`
}

func (v *versioned) version() *int { return &v.V }

// permitMessage asks a governor for a permit, or releases one.
type permitMessage struct {
	versioned
	Boot    string `json:"boot"`
	Release bool   `json:"release,omitempty"`
	permits.Ask
}

type grantMessage struct {
	versioned
	Server string `json:"server"`
	permits.Grant
}

// tell sends a message to another worker, or to this one by way of NATS.
func (e *env) tell(subject string, m peerMessage) {
	*m.version() = peerVersion
	data, err := json.Marshal(m)
	if err = errors.Join(err, e.nc.Publish(subject, data)); err != nil {
		e.noisy.Debug().Err(err).Str("subject", subject).Msg("a message was not sent")
	}
}

// subscribe sends an actor each *T that arrives on a subject.
func subscribe[T any, P interface {
	*T
	peerMessage
}](e *env, subject string, to *actor.PID) (*nats.Subscription, error) {
	return e.nc.Subscribe(subject, func(msg *nats.Msg) {
		m := P(new(T))
		if err := json.Unmarshal(msg.Data, m); err != nil {
			e.refuseMessage(subject, err)
		} else if v := *m.version(); v != peerVersion {
			e.refuseMessage(subject, fmt.Errorf("another worker speaks version %d, and this one speaks %d", v, peerVersion))
		} else {
			e.root.Send(to, m)
		}
	})
}
