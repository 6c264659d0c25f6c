package simnet

import (
	"maps"
	"slices"

	"sallyport/lobby"
)

// A Store is a lobby.Store in memory, for one goroutine. The zero value is empty.
type Store struct {
	// Err, if set, is what every Save fails with: before it has done anything or, with Late, after.
	Err  error
	Late bool

	rooms, bans, matches lobby.Records
	replays              map[string][]byte
	index                lobby.MatchIndex
}

// Load implements lobby.Store.
func (s *Store) Load() (rooms, bans lobby.Records, err error) {
	return maps.Clone(s.rooms), maps.Clone(s.bans), nil
}

// Matches implements lobby.Store.
func (s *Store) Matches(keys ...string) (lobby.Records, error) {
	if len(keys) == 0 {
		return maps.Clone(s.matches), nil
	}
	found := lobby.Records{}
	for _, id := range s.index.Find(keys...) {
		found[id] = s.matches[id]
	}
	return found, nil
}

// Replay implements lobby.Store.
func (s *Store) Replay(id string) ([]byte, error) { return slices.Clone(s.replays[id]), nil }

// Save implements lobby.Store.
func (s *Store) Save(changes *lobby.Changes) error {
	if s.Err != nil && !s.Late {
		return s.Err
	}
	if s.rooms == nil {
		s.rooms, s.bans, s.matches, s.replays = lobby.Records{}, lobby.Records{}, lobby.Records{}, lobby.Records{}
	}
	for i, records := range []lobby.Records{s.rooms, s.bans, s.matches} {
		maps.Copy(records, []lobby.Records{changes.Rooms, changes.Bans, changes.Matches}[i])
		maps.DeleteFunc(records, func(_ string, record []byte) bool { return record == nil })
	}
	for id, record := range changes.Matches {
		s.index.Put(id, record)
	}
	for _, part := range changes.Parts {
		s.replays[part.ID] = append(s.replays[part.ID][:part.Offset], part.Data...)
	}
	return s.Err
}
