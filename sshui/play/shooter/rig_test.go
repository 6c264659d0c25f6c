package shooter

import (
	"cmp"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/shooter"
	"sallyport/match/shooter/bot"
	"sallyport/protocol"
	"sallyport/sshui/play"
	"sallyport/sshui/play/canvas"
	"sallyport/tools/simnet"
)

const frameTime = 2 * protocol.TickDuration

// A rig is a terminal in a room, on simulated time.
type rig struct {
	*game
	world  *simnet.World
	player *simnet.Player
	canvas canvas.Canvas
	scene  play.Scene
}

// newWorld opens a room whose bots' seeds are shifted by seed.
func newWorld(t testing.TB, settings lobby.Settings, seed uint64) *simnet.World {
	modes := []match.Mode{shooter.Deathmatch(arenas.Builtin()), shooter.GunRace(arenas.Builtin())}
	modes = append(modes, shooter.Teams(arenas.Builtin()))
	for i := range modes {
		modes[i].Bot = func(skill match.Skill, own uint64, scores *protocol.Scores) client.Game {
			return bot.New(skill, own+seed, scores)
		}
	}
	settings = settings.With("mode", cmp.Or(settings["mode"], "deathmatch")).With("delay", "0")
	return simnet.New(t, lobby.Config{Modes: modes, Open: settings})
}

// join comes in as g, which visit's Game may wrap.
func join(world *simnet.World, g *game, visit simnet.Visit) *rig {
	visit.Code, visit.Name, visit.Game = lobby.OpenCode, cmp.Or(visit.Name, "ann"), cmp.Or[client.Game](visit.Game, g)
	r := &rig{game: g, world: world, player: world.Join(visit)}
	r.canvas.Depth = canvas.TrueColor
	r.canvas.Resize(120, 40)
	r.frame()
	return r
}

func newGame() *game { return New().(*game) }

func watch() simnet.Visit { return simnet.Visit{Arrival: lobby.Arrival{Watch: true}, Name: "eve"} }

// frame lets a frame's time pass, and draws it.
func (r *rig) frame() {
	r.world.Run(frameTime)
	p, s := r.player, &r.scene
	s.Now, s.View, s.Seat, s.Frozen, s.Scores = r.world.Now(), p.View(), r.Seat(), p.Frozen(), &p.Scores
	s.Teams = len(p.People.Teams)
	for _, row := range rows(s.Scores) {
		s.Names[row.Seat] = string(row.Name)
	}
	r.Draw(&r.canvas, s)
}

func (r *rig) run(d time.Duration) {
	for range d / frameTime {
		r.frame()
	}
}

func (r *rig) press(name string) { r.Key(play.Key{Name: name, At: r.world.Now()}) }

// text returns the characters on the screen.
func (r *rig) text() string {
	var all []rune
	for _, cell := range r.canvas.Cells {
		all = append(all, cmp.Or(cell.Rune, ' '))
	}
	return string(all)
}

func (r *rig) score() (kills, deaths int) {
	for _, row := range rows(&r.player.Scores) {
		if row.Seat == r.Seat() {
			return int(row.Score), int(row.Deaths)
		}
	}
	return 0, 0
}
