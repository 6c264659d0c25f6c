package soak

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/shooter/bot"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// snapshotEvery is the ticks from one snapshot to the next.
const snapshotEvery = 2

type score struct{ points, deaths int }

// An honestMatch is a full private room of real clients, with bots' minds.
type honestMatch struct {
	*server
	room    *lobby.Room
	feed    *lobby.Tail
	players []*player
	leave   func()

	kills int
	tally map[string]score // what the kills add up to
}

func startMatch(s *server) *honestMatch {
	created, err := s.lobby.Create(operator, lobby.Settings{"frags": "999", "minutes": "120"})
	must(s.t, err)
	m := &honestMatch{server: s, tally: map[string]score{}}
	m.room, err = s.lobby.Find(operator, created.Code)
	must(s.t, err)
	m.feed, err = m.room.Tail(operator)
	must(s.t, err)

	var playing sync.WaitGroup
	ctx, cancel := context.WithCancel(s.t.Context())
	m.leave = func() { cancel(); playing.Wait() }
	s.t.Cleanup(m.leave)
	for seat := range protocol.MaxSeats {
		ws, _, err := s.knock(ctx, "/room/"+created.Code, from("203.0.113.1"))
		must(s.t, err)
		p, name := &player{}, fmt.Sprint("honest", seat)
		p.client = client.New(protocol.Hello{Name: []byte(name)}, p, func(msg []byte) {
			_ = ws.WriteMessage(websocket.BinaryMessage, msg) // a broken connection fails the next read too
		})
		p.Game = bot.New(match.Hard, uint64(seat), &p.client.Scores)
		m.players, m.tally[name] = append(m.players, p), score{}
		playing.Go(func() {
			if err := p.play(ws); ctx.Err() == nil {
				s.t.Errorf("%s was dropped: %v", name, err)
			}
		})
	}
	return m
}

// countKills brings the tally up to date.
func (m *honestMatch) countKills() int {
	events, _ := m.feed.Events() // any that were missed will show in the scores
	for _, e := range events {
		if e.Type != "kill" {
			continue
		}
		m.kills++
		victim := m.tally[e.Victim]
		m.tally[e.Victim] = score{victim.points, victim.deaths + 1}
		killer := m.tally[e.Name]
		if e.Name == e.Victim {
			killer.points--
		} else {
			killer.points++
		}
		m.tally[e.Name] = killer
	}
	return m.kills
}

// finish stops the match, checks every player's scoreboard against the kills, and closes the room.
func (m *honestMatch) finish() {
	must(m.t, simnet.Err(m.room.Do(operator, lobby.Action{Verb: lobby.Pause})))
	m.countKills()
	slowest := math.Inf(1)
	for _, p := range m.players {
		eventually(m.t, fmt.Sprint("a scoreboard shows ", m.tally), func() bool { return maps.Equal(p.scores(), m.tally) })
	}
	m.leave()
	for _, p := range m.players {
		rate := float64(p.snapshots-1) / p.lastAt.Sub(p.firstAt).Seconds()
		if slowest = min(slowest, rate); p.snapshots < 2 || rate < *leastRate {
			m.t.Errorf("%s got %d snapshots, %.1f a second", p.client.Welcome.Name, p.snapshots, rate)
		}
	}
	must(m.t, simnet.Err(m.room.Do(operator, lobby.Action{Verb: lobby.Close})))
	m.t.Logf("the honest match: at least %.2f snapshots a second, %d kills", slowest, m.kills)
}

// A player is a mind that insists on every snapshot.
type player struct {
	client.Game

	mu        sync.Mutex
	client    *client.Client
	newest    protocol.Tick
	snapshots int

	firstAt, lastAt time.Time
}

func (p *player) Snapshot(snapshot *protocol.Snapshot) error {
	if p.snapshots > 0 && snapshot.Tick != p.newest+snapshotEvery {
		return fmt.Errorf("the snapshot of tick %d followed that of %d", snapshot.Tick, p.newest)
	}
	p.lastAt = time.Now()
	p.firstAt = cmp.Or(p.firstAt, p.lastAt)
	p.newest, p.snapshots = snapshot.Tick, p.snapshots+1
	return p.Game.Snapshot(snapshot)
}

// play draws a frame for every message, until the connection ends.
func (p *player) play(ws *websocket.Conn) error {
	for start := time.Now(); ; {
		_, msg, err := ws.ReadMessage()
		if err == nil {
			err = p.frame(time.Since(start), msg)
		}
		if err != nil {
			return err
		}
	}
}

func (p *player) frame(now time.Duration, msg []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	err := p.client.Receive(now, msg)
	if err == nil {
		p.client.Advance(now)
	}
	return err
}

func (p *player) scores() map[string]score {
	p.mu.Lock()
	defer p.mu.Unlock()
	scores := map[string]score{}
	for _, row := range p.client.Scores.Rows[:p.client.Scores.Count] {
		scores[string(row.Name)] = score{int(row.Score), int(row.Deaths)}
	}
	return scores
}
