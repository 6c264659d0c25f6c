package store_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/lobby/store"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/tools/simnet"
)

var operator = lobby.Actor{ID: "operator", Operator: true}

// A loaded is a lobby on a store with many rooms and past matches.
type loaded struct {
	b     *testing.B
	dir   string
	store *store.Store
	lobby *lobby.Lobby
	now   time.Time
	room  *lobby.Room // one of them
}

func (l *loaded) check(err error) {
	if err != nil {
		l.b.Fatal(err)
	}
}

func (l *loaded) start() {
	var err error
	l.store, err = store.Open(l.dir, 1<<30)
	l.check(err)
	l.lobby, err = lobby.New(lobby.Config{
		Modes: []match.Mode{shooter.Deathmatch(arenas.Builtin())}, MaxRooms: 1000, Store: l.store,
	}, l.now)
	l.check(err)
}

// load makes the rooms, and shares the matches out among them.
func load(b *testing.B, rooms, matches int) *loaded {
	l := &loaded{b: b, dir: b.TempDir(), now: time.Date(2030, 1, 2, 15, 4, 5, 0, time.UTC)}
	l.start()
	b.Cleanup(func() { l.check(l.store.Close()) })
	var codes []string
	for i := range rooms {
		created, err := l.lobby.Create(lobby.Actor{ID: fmt.Sprint("owner", i), Operator: true}, lobby.Settings{"keep": "on"})
		l.check(err)
		codes = append(codes, created.Code)
	}
	saved, _, err := l.store.Load()
	l.check(err)
	past := lobby.Changes{Matches: lobby.Records{}}
	for i := range matches {
		id, code := fmt.Sprintf("%016d", i), codes[i%rooms]
		var room struct{ Deed json.RawMessage }
		l.check(json.Unmarshal(saved[code], &room))
		past.Matches[id], err = json.Marshal(map[string]any{
			"id": id, "room": code, "room_made_at": l.now, "deed": room.Deed, "players": make([]match.Player, 8),
		})
		l.check(err)
		past.Parts = append(past.Parts, lobby.Part{ID: id, Data: []byte("replay")})
	}
	l.check(l.store.Save(&past))
	l.restart()
	l.room, err = l.lobby.Find(operator, codes[0])
	l.check(err)
	return l
}

// restart ends with the first save.
func (l *loaded) restart() {
	l.check(l.store.Close())
	l.start()
	_, err := l.lobby.BanNetwork(operator, "192.0.2.1", time.Hour, "")
	l.check(err)
}

func (l *loaded) listHistory(by lobby.Actor, want int) {
	played, err := l.lobby.History(by)
	if err != nil || len(played) != want {
		l.b.Fatalf("%d matches, not %d: %v", len(played), want, err)
	}
}

// BenchmarkSaving shows how the work grows with what is stored, when little has changed or is asked for.
func BenchmarkSaving(b *testing.B) {
	for _, size := range []struct{ rooms, matches int }{{16, 500}, {16, 5000}, {160, 500}, {160, 5000}} {
		b.Run(fmt.Sprint(size.rooms, "rooms/", size.matches, "matches"), func(b *testing.B) {
			l := load(b, size.rooms, size.matches)
			b.Run("action", func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					l.check(simnet.Err(l.room.Do(operator, lobby.Action{Verb: []lobby.Verb{lobby.Lock, lobby.Unlock}[i%2]})))
				}
			})
			for name, want := range map[string]int{"stranger": 0, "owner0": (size.matches-1)/size.rooms + 1} {
				b.Run("history/"+name, func(b *testing.B) {
					for b.Loop() {
						b.StopTimer()
						l.now = l.now.Add(time.Second) // for the limit on how often one may ask
						l.lobby.Step(l.now)
						b.StartTimer()
						l.listHistory(lobby.Actor{ID: name}, want)
					}
				})
			}
			b.Run("restart", func(b *testing.B) {
				for b.Loop() {
					l.restart()
				}
			})
		})
	}
}
