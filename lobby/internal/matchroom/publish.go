package matchroom

import (
	"slices"

	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/settings"
	"sallyport/match"
	"sallyport/protocol"
)

// sketchEvery is the ticks between two sketches: ten a second, more than a terminal needs.
const sketchEvery = 6

// Publish implements room.Kind.
func (r *Room) Publish() {
	r.announce()
	r.sendPeople()
	r.publishStatus()
	r.publishSketch()
}

// inForce returns the settings, with the mode and the arena that are in play.
func (r *Room) inForce() settings.Settings {
	values, playing := r.resolved.Values, r.match.Settings()
	values.Mode, values.Arena = playing.Mode.Name, playing.Arena.Name
	return values
}

func (r *Room) publishStatus() {
	m, host, values := r.match, r.hostSeat(), r.inForce()
	s := r.Shell.NewStatus()
	s.Mode, s.Arena, s.Frags, s.Minutes = values.Mode, values.Arena, values.Frags, values.Minutes
	s.Bots, s.Skill, s.Keep, s.Settings = values.Bots, values.Skill, values.Keep, values.Other
	s.Paused, s.Gathering, s.Over, s.SecondsLeft = m.Paused(), m.Gathering(), m.Over(), m.SecondsLeft()
	s.Goal, s.Objective, s.Spectators = m.Goal(), m.Objective(), m.Spectators()
	if !r.deserted {
		s.MatchID = r.Recorder.MatchID()
	}
	s.Winner, s.Teams, s.Standings = m.WinnerName(), m.Teams(), r.standings.Rows
	places := m.Places()
	s.Players = make([]room.Player, 0, m.Seated())
	for _, p := range r.people {
		if seat, score := p.Seat(), m.Score(&p.Member); seat != protocol.NoSeat {
			s.Players = append(s.Players, room.Player{
				Seat: int(seat), Name: p.Name, Alias: p.Alias, Score: score.Points, Deaths: score.Deaths, PingMs: p.PingMs(),
				Bot: p.Bot, Host: seat == host, Away: p.Away(), Ready: r.isReady(p), Muted: p.muted, Team: r.teamName(p),
				Place: int(places[seat]), Pings: p.Pings(), JitterMs: p.Pings().JitterMs(), LatePercent: m.LatePercent(&p.Member),
			})
		}
	}
	slices.SortFunc(s.Players, func(a, b room.Player) int { return a.Seat - b.Seat })
	r.Shell.SetStatus(s)

	counters := m.Counters()
	r.Totals.Repeated.Add(int64(counters.Repeated - r.counted.Repeated))
	r.Totals.Cut.Add(int64(counters.Cut - r.counted.Cut))
	r.counted = counters
}

func (r *Room) publishSketch() {
	if consoles, _ := r.Shell.Consoles(); consoles > 0 {
		ground, marks := r.match.Sketch()
		r.Shell.SetSketch(&room.Sketch{Ground: ground, Marks: marks})
	}
}

// An announcement is what the Room and Settings messages depend on. It is compared in each tick, so that no change can
// be forgotten.
type announcement struct {
	rules          rules
	host           protocol.Seat
	paused, locked bool
}

type rules struct {
	playing match.Settings
	changes int
}

// announce sends everybody whichever of those messages would differ from the last, and reports whether there was one.
func (r *Room) announce() bool {
	before := r.announced
	r.announced = announcement{rules{r.match.Settings(), r.changes}, r.hostSeat(), r.match.Paused(), r.Shell.Locked()}
	if r.announced == before {
		return false
	}
	r.broadcast(r.roomMessage())
	if r.announced.rules != before.rules {
		r.broadcast(r.settingsMessage())
	}
	return true
}

func (r *Room) roomMessage() []byte {
	a, values := &r.announced, r.inForce()
	offered := a.rules.playing.Mode.Arenas
	msg := protocol.Room{
		Code: []byte(r.Code), Host: a.host, Paused: a.paused, Locked: a.locked, Invite: []byte(r.Invite),
		Arena: []byte(values.Arena), Count: len(offered),
		Mode: []byte(values.Mode), ModeCount: min(len(r.Modes), protocol.MaxModes),
		Frags: uint16(values.Frags), Minutes: uint8(values.Minutes), Bots: uint8(values.Bots), Skill: []byte(values.Skill),
	}
	for i, arena := range offered {
		msg.Offers[i] = protocol.Offer{Name: []byte(arena.Name), Players: uint8(arena.Players)}
	}
	for i := range msg.ModeCount {
		msg.Modes[i] = []byte(r.Modes[i].Name)
	}
	return msg.Append(nil)
}

func (r *Room) settingsMessage() []byte {
	return settings.Message(r.inForce(), r.Modes, r.match.Settings().Mode)
}

func (r *Room) broadcast(msg []byte) {
	for _, p := range r.people {
		p.Peer.Send(msg)
	}
}

func (r *Room) notifyAll(kind protocol.NoticeKind, text string) {
	for _, p := range r.people {
		p.Notify(kind, text)
	}
}
