package bans

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sallyport/lobby/internal/record"
)

// Server has the lists of the whole server. Both are stored among a store's bans.
type Server struct {
	Bans       List
	Allowances Allowances
}

// Load fills the lists from their records.
func (s *Server) Load(records map[string][]byte) error {
	var bans []Ban
	var allowances []Allowance
	for _, key := range slices.Sorted(maps.Keys(records)) {
		ban, allowance, err := decode(key, records[key])
		switch {
		case err != nil:
			return fmt.Errorf("the stored ban %.64q is damaged: %w", key, err)
		case ban != nil:
			bans = append(bans, *ban)
		default:
			allowances = append(allowances, *allowance)
		}
	}
	slices.SortStableFunc(bans, func(a, b Ban) int { return a.Until.Compare(b.Until) })
	s.Bans.Set(bans)
	s.Allowances.Set(allowances)
	return nil
}

// decode returns a record as a ban or as an allowance, as its key says.
func decode(key string, encoded []byte) (*Ban, *Allowance, error) {
	if strings.HasPrefix(key, allowancePrefix) {
		stored := new(record.Allowance)
		return nil, (*Allowance)(&stored.Allow), json.Unmarshal(encoded, stored)
	}
	stored := new(record.Ban)
	return (*Ban)(stored), nil, json.Unmarshal(encoded, stored)
}

// TakeRecords returns all the records, or nil if they are as at the last call.
func (s *Server) TakeRecords(now time.Time) map[string][]byte {
	bans, allowances := s.Bans.takeChange(now), s.Allowances.takeChange(now)
	if !bans && !allowances {
		return nil
	}
	records := map[string][]byte{}
	for _, ban := range s.Bans.InForce(now) {
		records[ban.key()] = record.Encode(record.Ban(ban))
	}
	for _, a := range s.Allowances.InForce(now) {
		records[a.key()] = record.Encode(record.Allowance{Allow: record.Allowed(a)})
	}
	return records
}

// Adopt takes a record that another node has stored, or nil for a record that it has deleted. If the record is a ban in
// force, Adopt returns the ban.
func (s *Server) Adopt(key string, encoded []byte, now time.Time) *Ban {
	s.Bans.drop(key)
	s.Allowances.drop(key)
	// The limits are doubled, since two nodes may each have filled a list before hearing of the other's entries.
	switch ban, allowance, err := decode(key, encoded); {
	case err != nil:
	case allowance != nil:
		s.Allowances.add(*allowance, now, 2*MaxAllowances)
	default:
		added := s.Bans.add(*ban, now, 2*MaxOfServer)
		if added && inForce(ban, now) {
			return ban
		}
	}
	return nil
}
