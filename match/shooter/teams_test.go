package shooter

import (
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
)

func newTeamBout(t *testing.T, places ...Place) *bout {
	t.Helper()
	return boutOf(t, Teams(nil), drawArena(t)).with(places...)
}

func TestEveryWeaponPassesThroughATeammate(t *testing.T) {
	for weapon := Pistol; weapon <= Saw; weapon++ {
		enemy := Place{cellAt(2, 2).X + min(4*Cell, weapons[weapon-1].Range*3/4), cellAt(2, 2).Y}
		between, beside := Place{(cellAt(2, 2).X + enemy.X) / 2, enemy.Y}, Place{enemy.X, enemy.Y + Cell/2}
		b := newTeamBout(t, cellAt(2, 2), enemy, between, cellAt(14, 6), beside)
		b.players[0].Arms = Arms{Weapon: weapon, Owned: 1 << weapon, Rounds: [ammoKinds]uint8{9, 9, 9, 9}}
		b.once(0, Command{Buttons: Press}, 0)
		b.run(protocol.TickRate)
		if b.players[1].health == fullHealth || b.players[2].health != fullHealth || b.players[4].health != fullHealth {
			t.Errorf("the %s left the enemy %d health, and the teammates %d and %d",
				weapons[weapon-1].Name, b.players[1].health, b.players[2].health, b.players[4].health)
		}
	}
}

func TestNoHitOnATeammateIsPredicted(t *testing.T) {
	for mode, want := range map[string]protocol.Seat{"deathmatch": 2, TeamsName: 1} {
		b, victim := newBout(t, cellAt(2, 2), cellAt(6, 2), cellAt(4, 2)), protocol.NoSeat
		p := Predictor{
			Steer:  func(protocol.Moment) Command { return Command{Buttons: Press} },
			OnShot: func(hit Hit) { victim = hit.Victim },
		}
		if err := p.Start(&protocol.Welcome{Game: []byte(Name), Mode: []byte(mode), Setup: b.AppendSetup(nil)}); err != nil {
			t.Fatal(err)
		}
		if err := p.Snapshot(&protocol.Snapshot{Tick: 2, State: b.AppendState(nil, 0)}); err != nil {
			t.Fatal(err)
		}
		p.Command(1, protocol.Tick(2).Moment())
		if victim != want {
			t.Errorf("in %s the shot looks to hit seat %d", mode, victim)
		}
	}
}

func TestASideWinsByItsPointsTogether(t *testing.T) {
	b := newTeamBout(t, cellAt(2, 2), cellAt(6, 2), cellAt(2, 4), cellAt(6, 4))
	b.out = b
	for i, c := range []struct {
		killer, victim protocol.Seat
		red, blue      int
	}{{1, 0, 0, 1}, {3, 3, 0, 0}, {3, 2, 0, 1}, {0, 1, 1, 1}, {1, 0, 1, 2}, {3, 0, 1, 3}} {
		if winner := b.Winner(); winner != protocol.NoSeat {
			t.Fatalf("seat %d has won before kill %d", winner, i)
		}
		b.players[c.victim].health = 1
		b.hurt(attack{attacker: c.killer, victim: c.victim, weapon: RocketLauncher, damage: 1})
		if b.teamScores[0] != c.red || b.teamScores[1] != c.blue {
			t.Fatalf("after kill %d the scores are %v", i, b.teamScores)
		}
	}
	if winner := b.Winner(); winner != 1 {
		t.Errorf("seat %d has won", winner)
	}
}

func TestASideStartsTogether(t *testing.T) {
	mode := Teams(arenas.Builtin())
	for _, arena := range mode.Arenas {
		g := mode.Make(match.Params{Arena: arena}).(*game)
		for seat := range protocol.Seat(protocol.MaxSeats) {
			g.Join(seat, match.Score{})
			for other := range seat {
				distance := g.players[seat].Distance(g.players[other].Place)
				if distance < Cell || Teammates(seat, other) != (distance <= 4*Cell) {
					t.Errorf("on %s seats %d and %d start %d cells apart", arena.Name, seat, other, distance/Cell)
				}
			}
		}
	}
}

func TestAPlayerRespawnsNearATeammateUnlessAnEnemyIsThere(t *testing.T) {
	for _, c := range []struct{ enemy, want Place }{{cellAt(1, 6), cellAt(14, 1)}, {cellAt(13, 1), cellAt(1, 1)}} {
		b := newTeamBout(t, cellAt(2, 2), c.enemy, cellAt(12, 3))
		b.spawn(0)
		if b.players[0].Place != c.want {
			t.Errorf("with the enemy at %v: at %v, want %v", c.enemy, b.players[0].Place, c.want)
		}
	}
}
