package bans

import (
	"net/netip"
	"testing"
	"time"

	"sallyport/lobby/address"
)

func TestABanHoldsItsPlaceInTheListUntilItEnds(t *testing.T) {
	pest, other := netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("192.0.2.2")
	start := time.Unix(0, 0)
	end := start.Add(time.Hour)
	first, second := Ban{Address: address.Key(pest), Until: end}, Ban{Address: address.Key(other), Until: end.Add(1)}
	var l List
	once := l.Add(first, start, 1)
	if once != nil || l.Add(first, start, 1) != nil || l.Add(second, start, 1) == nil {
		t.Fatal("a list for one should take the same ban twice, and no other")
	}
	if l.Check(pest, end.Add(-1)) == nil || l.Check(other, start) != nil || l.Check(pest, end) != nil {
		t.Error("only the banned address should be refused, and only until the end")
	}
	if !l.TakeChange(start) || l.TakeChange(end.Add(-1)) || !l.TakeChange(end) || l.TakeChange(end) {
		t.Error("the ban and its end should each be one change")
	}
	if refusal := l.Add(second, end, 1); refusal != nil {
		t.Errorf("a ban that has ended still takes a place: %v", refusal)
	}
}
