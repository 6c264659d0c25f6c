package record

import (
	"bytes"
	"cmp"
	"net/netip"
	"slices"
	"time"
)

const (
	// VisitorAddressLife is how long a room keeps the address of somebody who has left, so that they can still be
	// banned.
	VisitorAddressLife = time.Hour
	// makerAddressLife is how long a record says where its room was made, for the limit on rooms from one address.
	makerAddressLife = 24 * time.Hour
)

// ForgetMaker removes the address that the room was made from, once makerAddressLife has passed.
func (r *Room) ForgetMaker(now time.Time) {
	if now.Sub(r.MadeAt) >= makerAddressLife {
		r.MadeFrom = netip.Prefix{}
	}
}

// MakerOf returns where the room in a record was made, if the record still says.
func MakerOf(encoded []byte) netip.Prefix {
	room, err := DecodeRoom(encoded)
	if err != nil {
		return netip.Prefix{}
	}
	return room.MadeFrom
}

// WithoutOldAddresses returns the record of a room that has not run since some time, without the addresses whose life
// is over. If no address is that old, the bytes are the same.
func WithoutOldAddresses(encoded []byte, stopped, now time.Time) []byte {
	room, err := DecodeRoom(encoded)
	if err != nil {
		return encoded
	}
	before := Encode(room)
	room.ForgetMaker(now)
	room.Bans = slices.DeleteFunc(room.Bans, func(ban Ban) bool { return !now.Before(ban.Until) })
	if room.Relay != nil && now.Sub(stopped) >= VisitorAddressLife {
		room.Relay.Guests = nil
	}
	people := cmp.Or(room.Match, &Checkpoint{}).People
	for i, p := range people {
		if now.Sub(cmp.Or(p.LeftAt, stopped)) >= VisitorAddressLife {
			people[i].Address = netip.Prefix{}
		}
	}
	if after := Encode(room); !bytes.Equal(before, after) {
		return after
	}
	return encoded
}
