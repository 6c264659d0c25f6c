package relayroom

import (
	"slices"

	"sallyport/protocol"
	"sallyport/protocol/relay"
)

func (r *Room) fromGuest(guest *End, msg []byte) {
	r.backlog.forgetSent(r.host.line)
	fits := r.backlog.charge(guest.share, relay.HeaderBytes+len(msg))
	if !fits {
		r.drop(guest, errOverShare)
		return
	}
	r.shell.Used()
	guest.traffic.ToHost += int64(len(msg))
	r.meter.total.ToHost += int64(len(msg))
	r.tellHost(relay.Frame{Kind: relay.Data, Peer: guest.number, Body: msg})
}

// fromHost ignores a peer that is not there: it may have left while the frame was on its way.
func (r *Room) fromHost(msg []byte) {
	var frame relay.Frame
	switch err := frame.Decode(msg); {
	case err != nil:
		r.loseHost(protocol.Malformed("host's", err))
	case frame.Kind == relay.Data:
		r.forward(frame)
	case frame.Kind != relay.Left || len(frame.Body) > 0:
		r.loseHost(protocol.Refuse(protocol.ReasonMalformed,
			"A host sends kind 3 with a message, or kind 4 with nothing after the peer number."))
	default:
		if i := slices.IndexFunc(r.guests, func(g *End) bool { return g.number == frame.Peer }); i >= 0 {
			r.drop(r.guests[i], errDropped)
		}
	}
}

func (r *Room) forward(frame relay.Frame) {
	var present [relay.MaxGuests]*End // a copy, since a guest who is too slow is removed on the way
	for _, guest := range present[:copy(present[:], r.guests)] {
		if guest.gone || frame.Peer != relay.Everybody && frame.Peer != guest.number {
			continue
		}
		if refusal := guest.line.Send(frame.Body); refusal != nil {
			r.drop(guest, refusal)
			continue
		}
		r.shell.Used()
		guest.traffic.FromHost += int64(len(frame.Body))
		r.meter.total.FromHost += int64(len(frame.Body))
	}
}
