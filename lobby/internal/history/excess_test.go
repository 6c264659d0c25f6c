package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// A shelf is a history that is kept within a size.
type shelf struct {
	Index
	matches  []Stored
	maxBytes int64
}

func (s *shelf) add(id, from string, bytes int64) {
	s.Put(id, fmt.Appendf(nil, `{"room": "K7QX2", "share": %q}`, from))
	s.matches = append(s.matches, Stored{id, bytes})
}

func (s *shelf) trim() {
	gone := s.Excess(s.matches, s.maxBytes)
	s.matches = slices.DeleteFunc(s.matches, func(m Stored) bool { return slices.Contains(gone, m.ID) })
}

func (s *shelf) count(prefix string) (n int) {
	for _, m := range s.matches {
		if strings.HasPrefix(m.ID, prefix) {
			n++
		}
	}
	return n
}

func TestOneAddressPushesOutAQuarterAtMost(t *testing.T) {
	for what, c := range map[string]struct {
		maxBytes int64
		fit      int
	}{"by size": {1000, 100}, "by number": {1 << 40, MaxMatches}} {
		s := &shelf{maxBytes: c.maxBytes}
		for i := range c.fit {
			s.add(fmt.Sprint("honest", i), fmt.Sprint("address", i), 10)
		}
		for i := range c.fit {
			s.add(fmt.Sprint("mal", i), "mal's", 10)
			if i%(c.fit/100) == 0 {
				s.trim()
			}
		}
		s.trim()
		if s.count("honest") != c.fit*3/4 || s.count("mal") != c.fit/4 || s.count("honest0") != 0 {
			t.Errorf("%s: %d and %d are left, from %s on", what, s.count("honest"), s.count("mal"), s.matches[0].ID)
		}
	}
}

func TestAnAddressMayUseWhatIsFreeAndKeepsOneLongMatch(t *testing.T) {
	s := &shelf{maxBytes: 100}
	for i := range 10 {
		s.add(fmt.Sprint("ann", i), "ann's", 10)
	}
	s.trim()
	if len(s.matches) != 10 {
		t.Errorf("%v are left", s.matches)
	}
	s.add("long", "bo's", 90)
	s.trim()
	if fmt.Sprint(s.matches) != "[{ann9 10} {long 90}]" {
		t.Errorf("%v are left", s.matches)
	}
}
