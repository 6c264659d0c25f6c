package address

import (
	"net/netip"
	"slices"
	"testing"
)

func TestAKeyIsOneSubscriber(t *testing.T) {
	for from, want := range map[string]string{
		"192.0.2.1": "192.0.2.1/32", "::ffff:192.0.2.1": "192.0.2.1/32",
		"2001:db8:1:2:3:4:5:6": "2001:db8:1:2::/64", "fe80::1%eth0": "fe80::/64",
	} {
		if got := Key(netip.MustParseAddr(from)); got != netip.MustParsePrefix(want) {
			t.Errorf("Key(%s) = %s, want %s", from, got, want)
		}
	}
	if got := Key(netip.Addr{}); got.IsValid() {
		t.Errorf("no address has the key %s", got)
	}
}

func TestASetCountsByKeyAndKeepsNothingForThoseWhoLeft(t *testing.T) {
	home, sameHome := netip.MustParseAddr("2001:db8::1"), netip.MustParseAddr("2001:db8::2")
	other := netip.MustParseAddr("2001:db8:0:1::1")
	var s Set[string]
	want := func(when string, all int, fromHome ...string) {
		t.Helper()
		if s.Len() != all || !slices.Equal(s.From(home), fromHome) {
			t.Errorf("%s: %d in all and %q from home, want %d and %q", when, s.Len(), s.From(home), all, fromHome)
		}
	}
	s.Remove(home, "a")
	want("at first", 0)
	s.Add(home, "a")
	s.Add(sameHome, "b")
	s.Add(home, "a")
	s.Add(other, "c")
	want("once added", 4, "a", "b", "a")
	s.Remove(home, "c")
	want("after removing another address's", 4, "a", "b", "a")
	s.Remove(sameHome, "a")
	want("after removing one of two", 3, "b", "a")
	s.Remove(home, "a")
	s.Remove(home, "b")
	s.Remove(other, "c")
	want("at last", 0)
	if len(s.byKey) != 0 {
		t.Errorf("it still holds %v", s.byKey)
	}
}
