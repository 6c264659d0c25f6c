package relayroom

import (
	"net/netip"

	"sallyport/protocol"
	"sallyport/protocol/relay"
)

// parcelBytes is charged for each message besides its size: its framing and its parcel, so that empty ones count.
const parcelBytes = 32

// maxShare is about one burst of the most bytes in the most messages. The host's backlog holds that of every guest.
var maxShare = relay.BurstSeconds * (relay.GuestRate.Bytes + parcelBytes*relay.GuestRate.Messages)

var errOverShare = protocol.Refuse(protocol.ReasonBacklog, "The room's host has not kept up with what you sent.")

// A hostBacklog knows whose messages wait for the host, so that who sends more than it takes is cut off, and not it.
type hostBacklog struct {
	parcels   []parcel // oldest first
	bytes     int
	leftovers map[netip.Prefix]int // the shares of those who have gone, since coming back brings a new burst
}

type parcel struct {
	from *share
	size int
}

// A share is one guest's part of a hostBacklog.
type share struct {
	address netip.Prefix
	charged int
	gone    bool
}

// settle forgets the messages that have left the host's line.
func (b *hostBacklog) settle(host Line) {
	unsent := host.Unsent()
	for len(b.parcels) > 0 && b.bytes-b.parcels[0].size >= unsent {
		p := b.parcels[0]
		b.parcels, b.bytes = b.parcels[1:], b.bytes-p.size
		p.from.charged -= p.size + parcelBytes
		if p.from.gone {
			b.addLeftover(p.from.address, -p.size-parcelBytes)
		}
	}
}

// charge reports whether a frame of this size fits into a guest's share, and counts it if so.
func (b *hostBacklog) charge(from *share, size int) bool {
	if from.charged+size+parcelBytes > maxShare {
		return false
	}
	from.charged += size + parcelBytes
	b.parcels, b.bytes = append(b.parcels, parcel{from, size}), b.bytes+size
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

// bars reports whether guests from an address have left so much behind that the next must wait.
func (b *hostBacklog) bars(address netip.Prefix) bool { return b.leftovers[address] > maxShare/2 }
