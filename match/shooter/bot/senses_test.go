package bot_test

import (
	"slices"
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/shooter"
	"sallyport/match/shooter/bot"
	"sallyport/protocol"
)

// A recorder keeps a bot's commands.
type recorder struct {
	client.Game
	commands []protocol.Command
}

func (r *recorder) Command(number uint32, view protocol.Moment) protocol.Command {
	r.commands = append(r.commands, r.Game.Command(number, view))
	return r.commands[len(r.commands)-1]
}

// A hideout has a bot in the middle hall, and a player out of its sight in one of two dens, each with a gun.
type hideout struct {
	seed    uint64
	den     int
	company bool // somebody is in the hall too, which keeps the corner map from showing everybody
	noisy   bool // the hidden player fires
}

var dens = [...]arenas.Point{{X: 1, Y: 1}, {X: 29, Y: 1}}

// play returns the bot's commands until just before it would have been alone for three seconds.
func (h hideout) play(t *testing.T) []protocol.Command {
	arena := draw([]arenas.Point{{X: 15, Y: 5}, dens[h.den], {X: 15, Y: 1}},
		"###############################",
		"#.#...#...#.........#...#...#.#",
		"#.#.#.#.#.#.........#.#.#.#.#.#",
		"#.#.#.#.#.#.........#.#.#.#.#.#",
		"#.#.#.#.#.#.........#.#.#.#.#.#",
		"#...#...#.............#...#...#",
		"###############################",
	)
	for _, den := range dens {
		arena.Pickups = append(arena.Pickups, arenas.Pickup{Point: den, Item: arenas.Shotgun})
	}
	r, mind, end := deathmatch(t, arena, 20), new(recorder), 3*second
	r.add(0, true, func(scores *protocol.Scores) client.Game {
		mind.Game = bot.New(match.Normal, h.seed, scores)
		return mind
	})
	r.addPerson(&shooter.Predictor{Steer: func(protocol.Moment) (c shooter.Command) {
		if h.noisy {
			c.Buttons = shooter.Trigger
		}
		return c
	}})
	if h.company {
		r.addPerson(new(shooter.Predictor))
	}
	for r.tick < end {
		r.step()
		if r.figure(2).Alive() && r.figure(2).Life == 1 && r.tick < 20*second {
			end = r.tick + 3*second - 10
		}
	}
	if h.company && r.points(0) != 1 {
		t.Fatal("the bot did not kill its company, so it never had to choose where to go next")
	}
	return mind.commands
}

func TestAMindKnowsOnlyWhatAPlayerWould(t *testing.T) {
	for _, c := range []struct {
		name string
		hideout
		knows bool
	}{
		{"an unseen player, and the gun that they took, are unknown", hideout{company: true}, false},
		{"the map shows who fires", hideout{company: true, noisy: true}, true},
		{"the map shows everybody to one who is alone", hideout{}, true},
	} {
		for c.seed = range uint64(3) {
			west, east := c.hideout, c.hideout
			east.den = 1
			if knows := !slices.Equal(west.play(t), east.play(t)); knows != c.knows {
				t.Errorf("%s: with seed %d, the den made a difference: %t", c.name, c.seed, knows)
			}
		}
	}
}

// fight returns the commands of eight bots, one after another, in a room of their own.
func fight(t *testing.T, seed int) (commands []protocol.Command) {
	r := deathmatch(t, arenas.Builtin()[0], 20)
	var minds [protocol.MaxSeats]recorder
	for seat := range minds {
		r.add(protocol.Seat(seat), true, func(scores *protocol.Scores) client.Game {
			minds[seat].Game = bot.New(match.Normal, uint64(seed*protocol.MaxSeats+seat), scores)
			return &minds[seat]
		})
	}
	if seen := r.playOut(10 * second); slices.Max(seen.kills[:]) == 0 {
		t.Error("nobody was killed")
	}
	for _, mind := range minds {
		commands = append(commands, mind.commands...)
	}
	return commands
}

// Anything that minds in different rooms shared would change their commands, or be found by the race detector.
func TestMindsPlaySideBySide(t *testing.T) {
	for seed := range 2 {
		alone := fight(t, seed)
		t.Run("room", func(t *testing.T) {
			t.Parallel()
			if !slices.Equal(fight(t, seed), alone) {
				t.Errorf("with seed %d, the minds play differently beside another room", seed)
			}
		})
	}
}

func TestASeedMakesAMind(t *testing.T) {
	one, other := hideout{seed: 1, company: true}, hideout{seed: 2, company: true}
	if first := one.play(t); !slices.Equal(first, one.play(t)) || slices.Equal(first, other.play(t)) {
		t.Error("the same seed should play the same, and another differently")
	}
}
