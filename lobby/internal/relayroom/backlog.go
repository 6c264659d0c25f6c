package relayroom

import (
	"net/netip"

	"sallyport/protocol"
	"sallyport/protocol/relay"
)

// frameOverhead is charged for each message besides its size: its framing and its bookkeeping, so that empty messages
// count.
const frameOverhead = 32

// maxShare is about one burst of the most bytes in the most messages. The host's backlog holds that much for every
// guest.
var maxShare = relay.BurstSeconds * (relay.GuestRate.Bytes + frameOverhead*relay.GuestRate.Messages)

var errOverShare = protocol.Refuse(protocol.ReasonBacklog, "The room's host has not kept up with what you sent.")

// A hostBacklog knows whose messages wait for the host, so that a guest who sends too much is disconnected, and not the
// host.
type hostBacklog struct {
	frames    []queuedFrame // oldest first
	bytes     int
	leftovers map[netip.Prefix]int // what departed guests still have queued, since a return brings a new burst
}

type queuedFrame struct {
	from *share
	size int
}

// A share is one guest's part of a hostBacklog.
type share struct {
	address netip.Prefix
	charged int
	gone    bool
}

// forgetSent forgets the messages that have left the host's line.
func (b *hostBacklog) forgetSent(host Line) {
	unsent := host.Unsent()
	for len(b.frames) > 0 && b.bytes-b.frames[0].size >= unsent {
		p := b.frames[0]
		b.frames, b.bytes = b.frames[1:], b.bytes-p.size
		p.from.charged -= p.size + frameOverhead
		if p.from.gone {
			b.addLeftover(p.from.address, -p.size-frameOverhead)
		}
	}
}

// charge reports whether a frame of this size fits into a guest's share, and counts it if so.
func (b *hostBacklog) charge(from *share, size int) bool {
	if from.charged+size+frameOverhead > maxShare {
		return false
	}
	from.charged += size + frameOverhead
	b.frames, b.bytes = append(b.frames, queuedFrame{from, size}), b.bytes+size
	return true
}

func (b *hostBacklog) leave(s *share) {
	s.gone = true
	b.addLeftover(s.address, s.charged)
}

func (b *hostBacklog) addLeftover(address netip.Prefix, bytes int) {
	if b.leftovers == nil {
		b.leftovers = map[netip.Prefix]int{}
	}
	b.leftovers[address] += bytes
	if b.leftovers[address] == 0 {
		delete(b.leftovers, address)
	}
}

// mustWait reports whether guests from an address have left so much behind that the next must wait.
func (b *hostBacklog) mustWait(address netip.Prefix) bool { return b.leftovers[address] > maxShare/2 }
