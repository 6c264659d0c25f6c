package bot_test

import (
	"math"
	"runtime/debug"
	"slices"
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	peer "sallyport/match/bot"
	"sallyport/match/client"
	"sallyport/match/shooter"
	"sallyport/match/shooter/bot"
	"sallyport/protocol"
)

const second = protocol.TickRate

// A rig is a bare match with its players, and a spectator who sees all.
type rig struct {
	*match.Match
	t       testing.TB
	tick    int
	members []*match.Member
	peers   []*peer.Peer
	input   protocol.Input
	watcher shooter.Predictor
}

func (*rig) Started(_ match.Settings, sheet *match.Scoresheet) match.Calls { return sheet }
func (*rig) Seed() uint64                                                  { return 0 }
func (*rig) Fed(match.Line)                                                {}
func (*rig) Ended(*match.Result)                                           {}

func newRig(t testing.TB, mode match.Mode, arena *arenas.Arena, goal int) *rig {
	r := &rig{t: t}
	r.Match = match.New(match.Settings{Mode: &mode, Arena: arena, Goal: goal, Minutes: 10}, r)
	r.add(protocol.NoSeat, false, func(*protocol.Scores) client.Game { return &r.watcher })
	return r
}

func deathmatch(t testing.TB, arena *arenas.Arena, goal int) *rig {
	return newRig(t, shooter.Deathmatch(arenas.Builtin()), arena, goal)
}

func (r *rig) add(seat protocol.Seat, isBot bool, think func(*protocol.Scores) client.Game) {
	p := peer.New(think)
	member := &match.Member{Name: "player", ID: uint16(len(r.peers) + 1), Bot: isBot, To: p}
	r.members, r.peers = append(r.members, member), append(r.peers, p)
	r.Join(member, seat)
}

func (r *rig) addBots(seed int, skills ...match.Skill) {
	for _, skill := range skills {
		seat := r.Seated()
		r.add(protocol.Seat(seat), true, func(scores *protocol.Scores) client.Game {
			return bot.New(skill, uint64(seed*protocol.MaxSeats+seat), scores)
		})
	}
}

func (r *rig) addPerson(game *shooter.Predictor) {
	r.add(protocol.Seat(r.Seated()), false, func(*protocol.Scores) client.Game { return game })
}

// step plays a tick, and fails the test on anything that a room would throw a player out for.
func (r *rig) step() {
	for i, p := range r.peers {
		for {
			msg, err := p.Receive()
			if err != nil {
				r.t.Fatal(err)
			}
			if msg == nil {
				break
			}
			if protocol.TypeOf(msg) != protocol.TypeInput {
				continue
			}
			if err := r.input.Decode(msg); err != nil {
				r.t.Fatal(err)
			}
			if refusal := r.Input(r.members[i], &r.input); refusal != nil {
				r.t.Fatal(refusal)
			}
		}
	}
	r.Step()
	r.tick++
	for _, p := range r.peers {
		p.Flush()
	}
}

func (r *rig) run(ticks int) {
	for range ticks {
		r.step()
	}
}

func (r *rig) figure(seat int) *shooter.Figure { return &r.watcher.Latest().Figures[seat] }

func (r *rig) points(seat int) int { return r.Score(r.Player(protocol.Seat(seat))).Points }

func fired(e *shooter.Event) bool {
	return e.Kind == shooter.EventShot || e.Kind == shooter.EventLaunch
}

// draw makes an arena of rows in which # is wall. The players are to start at spawns.
func draw(spawns []arenas.Point, rows ...string) *arenas.Arena {
	a := &arenas.Arena{Name: "test", Width: len(rows[0]), Height: len(rows), Spawns: spawns}
	for _, row := range rows {
		for _, c := range row {
			a.Cells = append(a.Cells, map[rune]arenas.Cell{'#': arenas.Wall}[c])
		}
	}
	return a
}

// bearing returns how far one player would have to turn to face another.
func bearing(from shooter.Place, yaw shooter.Angle, to shooter.Place) (degrees float64) {
	toward := math.Atan2(float64(to.Y-from.Y), float64(to.X-from.X)) * 180 / math.Pi
	return math.Remainder(toward-float64(yaw)*360/(1<<16), 360)
}

// faces reports whether a player has another in line of sight, and near the crosshair.
func (r *rig) faces(seat, other int) bool {
	a, b := r.figure(seat), r.figure(other)
	return math.Abs(bearing(a.Place, a.Yaw, b.Place)) < 15 && r.watcher.Setup().Sees(a.Place, b.Place)
}

// long marks a test that plays many minutes on one goroutine. The race detector would find nothing in it, and take
// fifteen times as long.
func long(t *testing.T) {
	t.Helper()
	race := debug.BuildSetting{Key: "-race", Value: "true"}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, race) {
		t.Skip("too long for the race detector")
	}
}
