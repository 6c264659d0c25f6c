package sshd

import (
	"cmp"
	"errors"
	"net/netip"
	"time"

	"sallyport/lobby/address"
)

var errMadeWay = errors.New("the server is full, and your address had the most of it, so a newcomer got this place")

// makeWay frees a place for a newcomer whose address has no place, so that a few addresses cannot keep everybody out.
// It closes the longest idle connection of the address that has the most places, and reports whether it closed any.
// An address keeps its last connection. held says how many of the places in question a connection has.
func (s *Server) makeWay(newcomer netip.Addr, held func(*conn) int) bool {
	places := map[netip.Prefix]int{}
	var holders []*conn
	for c := range s.conns.all {
		if !c.operator && c.overLimit == nil && c.serving.Err() == nil && held(c) > 0 {
			places[address.Key(c.address)] += held(c)
			holders = append(holders, c)
		}
	}
	if places[address.Key(newcomer)] > 0 {
		return false
	}
	var chosen *conn
	for _, c := range holders {
		has := places[address.Key(c.address)]
		if has == held(c) || s.lifted(c.address) {
			continue
		}
		if chosen == nil ||
			cmp.Or(places[address.Key(chosen.address)]-has, c.lastActive.get().Compare(chosen.lastActive.get())) < 0 {
			chosen = c
		}
	}
	if chosen == nil {
		return false
	}
	s.conns.counted.Remove(chosen.address, chosen)
	chosen.endSessions(errMadeWay)
	if chosen.channels == 0 {
		chosen.cut()
	} else {
		time.AfterFunc(s.cfg.Limits.Goodbye, chosen.cut)
	}
	return true
}
