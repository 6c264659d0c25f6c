package replay

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/pong"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/spec"
)

var modes = []match.Mode{
	shooter.Deathmatch(arenas.Builtin()), shooter.GunRace(arenas.Builtin()), pong.Mode(arenas.Builtin()),
	shooter.Teams(arenas.Builtin()),
}

type aMinuteLeft struct{}

func (aMinuteLeft) SecondsLeft() int { return 60 }

// recording returns the recording of a new game, in which some seats are taken.
func recording(mode *match.Mode, arena int, seats protocol.Seat) *Recorder {
	settings := match.Settings{Mode: mode, Arena: mode.Arenas[arena], Goal: 999}
	r := Record(&match.Scoresheet{Game: mode.Start(settings.Params())}, settings, aMinuteLeft{}, time.Unix(0, 0))
	for seat := range seats {
		r.Seat(player(seat))
	}
	return r
}

func player(seat protocol.Seat) match.Player {
	return match.Player{ID: uint16(seat) + 1, Name: string(rune('a' + seat)), Seat: seat}
}

// brawl records eight players who never rest: their mice move in every tick, and their links jitter.
func brawl(mode *match.Mode, length time.Duration) (file []byte) {
	r := recording(mode, 1, protocol.MaxSeats)
	var (
		packer   Packer
		commands [protocol.MaxSeats]shooter.Command
		turning  [protocol.MaxSeats]float64
		moves    match.Moves
	)
	random := rand.New(rand.NewPCG(1, 2))
	for tick := range int(length / protocol.TickDuration) {
		for seat := range commands {
			c := &commands[seat]
			if random.IntN(20) == 0 {
				c.Forward, c.Strafe, c.Buttons = int8(random.IntN(3)-1), int8(random.IntN(3)-1), shooter.Buttons(random.IntN(2))
			}
			turning[seat] = 0.9*turning[seat] + 120*random.NormFloat64() // about 90 degrees a second
			c.Yaw += shooter.Angle(int(turning[seat]))
			c.Pitch = shooter.Pitch(math.Round(0.98*float64(c.Pitch) + 30*random.NormFloat64()))
			age := 9*256 + tick%2*256 + random.IntN(64)
			from := protocol.Tick(10 + tick%2)
			moves[seat] = match.Move{Active: true, Command: c.Pack(), Seen: match.Rewind{
				From: from, To: from - 2, Part: int32(int(from)*256-age) / 2,
			}}
		}
		r.Play(&moves, discard{})
		if tick%120 == 119 {
			file = packer.Append(file, r.Take(nil))
		}
	}
	r.End(new(r.sheet.Final()))
	return packer.End(packer.Append(file, r.Take(nil)))
}

func TestTenMinutesOfEightTakeUnderOneAndAHalfMegabytes(t *testing.T) {
	file := brawl(&modes[0], 10*time.Minute)
	r, err := Open(file, modes)
	t.Logf("%d bytes", len(file))
	if err != nil || !r.Finished || r.Length != 10*time.Minute || len(file) > 1_500_000 {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestEveryMoveIsKeptExactly(t *testing.T) {
	spec.Check(t, func(t *rapid.T) {
		move := match.Move{Active: true, Command: rapid.Make[protocol.Command]().Draw(t, "command")}
		move.Seen.From = protocol.Tick(rapid.IntRange(0, int(match.MaxRewind)).Draw(t, "from"))
		move.Seen.To = move.Seen.From - protocol.Tick(rapid.IntRange(0, min(2, int(move.Seen.From))).Draw(t, "span"))
		move.Seen.Part = rapid.Int32Range(0, 255).Draw(t, "part")
		if !rapid.Bool().Draw(t, "active") {
			move = match.Move{}
		}
		move.StandIn = rapid.Bool().Draw(t, "stand-in")
		w := packMove(&move)
		if again, ok := w.move(); !ok || again != move {
			t.Fatalf("%+v comes back as %+v", move, again)
		}
	})
}

func TestAnyCutOrChangeIsAnError(t *testing.T) {
	file := brawl(&modes[0], 2500*time.Millisecond)
	for at := range file {
		changed := bytes.Clone(file)
		changed[at] ^= 1 << (at % 8)
		for _, bad := range [][]byte{file[:at], changed} {
			if _, err := Open(bad, modes); err == nil {
				t.Fatalf("nothing is wrong at byte %d of %d", at, len(file))
			}
		}
	}
	if _, err := Open(append(file, 0), modes); err == nil {
		t.Error("a stray byte is let through")
	}
}

func wholeIfPossible(file []byte) []byte {
	if whole, err := Whole(file); err == nil {
		return whole
	}
	return file
}

func TestWholeEndsAFileAfterItsLastWholeBlock(t *testing.T) {
	file := brawl(&modes[0], 5*time.Second)
	cut := file[:len(file)-100]
	for _, left := range [][]byte{cut, slices.Concat(cut, make([]byte, 100))} {
		if r, err := Open(wholeIfPossible(left), modes); err != nil || r.Finished || r.Length != 4*time.Second {
			t.Errorf("%+v, %v", r, err)
		}
	}
	if !bytes.Equal(wholeIfPossible(file), file) {
		t.Error("a whole file was changed")
	}
}

func repack(records []byte) []byte {
	var packer Packer
	return packer.End(packer.Append(nil, records))
}

func TestAForgeryWithRightChecksumsIsAnError(t *testing.T) {
	records, _ := unpack(brawl(&modes[0], 5*time.Second), unpaced)
	last := len(records) - 1
	for want, forge := range map[string]func([]byte){
		"recorded result":          func(r []byte) { r[last-4]++ },                              // the last player's score
		"recorded state":           func(r []byte) { r[bytes.Index(r, []byte("pistol"))-16]++ }, // the players' speed
		"version 2 of the mode":    func(r []byte) { r[1+len("deathmatch")]++ },
		`arena "bazaar" cannot be`: func(r []byte) { r[bytes.Index(r, []byte("theme"))]++ },
	} {
		forged := bytes.Clone(records)
		forge(forged)
		if _, err := Open(repack(forged), modes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnAbandonedRoundIsNotWonByWhoeverWatchedIt(t *testing.T) {
	r := recording(&modes[2], 0, 2)
	var moves match.Moves
	for r.Begin(); r.game.Gathering(); {
		r.Play(&moves, discard{})
	}
	r.Seat(player(2))
	r.Unseat(0)
	r.Unseat(1)
	for !r.sheet.Decided() {
		r.Play(&moves, discard{})
	}
	r.End(new(r.sheet.Final()))
	if opened, err := Open(repack(r.Take(nil)), modes); err != nil || !opened.Finished || opened.Winner != "" {
		t.Errorf("%+v, %v", opened, err)
	}
}

func TestAReplayOutlivesAChangeToTheTables(t *testing.T) {
	// An earlier release, whose pistol was deadlier and whose players were faster.
	earlier := modes[0]
	earlier.Make = func(p match.Params) match.Game {
		setup := modes[0].Start(p).AppendSetup(nil)
		pistol := bytes.Index(setup, []byte("pistol"))
		setup[pistol-16]++
		setup[pistol+len("pistol")+3] = 100
		p.Setup = setup
		return modes[0].Make(p)
	}
	then, err := Open(brawl(&earlier, time.Minute), modes)
	now, _ := Open(brawl(&modes[0], time.Minute), modes)
	if err != nil || slices.Equal(then.Players, now.Players) {
		t.Errorf("%+v, %v", then, err)
	}
}

// The files are from released servers, and are never rewritten. If one fails, the rules have changed: see
// docs/replays.md.
func TestEveryReleasedReplayStillVerifies(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(spec.Root(), "lobby", "store", "testdata", "*", "replays", "*"))
	var said strings.Builder
	for _, path := range paths {
		file, _ := os.ReadFile(path)
		fetched := filepath.Join(t.TempDir(), filepath.Base(path)) // some were in play when their server was killed
		err := errors.Join(os.WriteFile(fetched, wholeIfPossible(file), 0o600), Verify(fetched, Among(modes), &said))
		if err != nil {
			t.Error(err)
		}
	}
	for _, mode := range modes {
		if !strings.Contains(said.String(), "ok: "+mode.Name) {
			t.Errorf("there is no replay of %s", mode.Name)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(brawl(&modes[1], time.Second), false)
	paths, _ := filepath.Glob(filepath.Join(spec.Root(), "lobby", "store", "testdata", "*", "replays", "*"))
	for _, path := range paths {
		file, _ := os.ReadFile(path)
		records, _ := unpack(file, unpaced)
		f.Add(records[:min(len(records), 4000)], true)
	}
	f.Fuzz(func(t *testing.T, data []byte, pack bool) {
		if pack { // or next to nothing would get past the checksums
			data = repack(data)
		}
		r, err := Open(wholeIfPossible(data), modes)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\x1b\n\r") {
				t.Errorf("%q", err)
			}
			return
		}
		for show, tick := r.Show("ann", func([]byte) {}), 0; tick < 20; tick++ {
			show.Step()
		}
	})
}

// A seat is a real client in front of a Show.
type seat struct {
	*client.Client
	game shooter.Predictor
	show *Show
	now  time.Duration
}

func sit(t *testing.T, r *Replay) *seat {
	s := new(seat)
	s.Client = client.New(protocol.Hello{}, &s.game, func(msg []byte) {
		var input protocol.Input
		if input.Decode(msg) == nil {
			s.show.Acknowledge(input.Ack)
		}
	})
	s.show = r.Show("ann", func(msg []byte) {
		if err := s.Receive(s.now, msg); err != nil {
			t.Fatal(err)
		}
	})
	return s
}

func (s *seat) watch(d time.Duration) {
	for end := s.now + d; s.now < end; s.now += protocol.TickDuration {
		s.show.Seek(time.Minute)
		s.show.Step()
		s.Advance(s.now)
	}
}

func TestAShowPausesSeeksAndChangesSpeed(t *testing.T) {
	r, _ := Open(brawl(&modes[0], time.Minute), modes)
	s := sit(t, r)
	for _, step := range []struct {
		action   protocol.Action
		argument string
		second   int // that the show is at, two seconds later
	}{
		{protocol.ActionResume, "", 2},
		{protocol.ActionSpeed, "400", 10},
		{protocol.ActionPause, "", 10},
		{protocol.ActionSeek, "50000", 50},
		{protocol.ActionSeek, "5000", 5},
		{protocol.ActionSpeed, "50", 5},
		{protocol.ActionResume, "", 6},
		{protocol.ActionSeek, "99999999999", 60},
		{protocol.ActionResume, "", 1},
		{protocol.ActionPause, "", 1},
		{protocol.ActionSeek, "60000", 60},
	} {
		if refusal := s.show.Control(step.action, step.argument); refusal != nil {
			t.Fatal(refusal)
		}
		s.watch(2 * time.Second)
		drawn, told := (s.game.Latest().Time+30)/protocol.TickRate, (s.Progress.AtMs+500)/1000
		if int(drawn) != step.second || int(told) != step.second || s.Scores.Count != 8 || s.Scores.Over != (told == 60) {
			t.Errorf("after %+v it draws second %d, and says %+v", step, drawn, s.Progress)
		}
	}
	if s.show.Control(protocol.ActionSpeed, "7") == nil || s.show.Control(protocol.ActionPlay, "") == nil {
		t.Error("too much is allowed")
	}
}

func TestAShowWaitsForAViewerWhoHasLookedAway(t *testing.T) {
	r, _ := Open(brawl(&modes[0], time.Minute), modes)
	s := sit(t, r)
	for range 30 * protocol.TickRate {
		s.show.Step()
	}
	s.now = 30 * time.Second
	s.watch(3 * time.Second)
	if s.Progress.AtMs < 2000 || s.Progress.AtMs > 5000 {
		t.Errorf("%+v", s.Progress)
	}
}

// The files are never rewritten. Those of deathmatch and Pong were recorded through links that lose packets, and that
// of teams goes on after a restart and has a change of name. That of format 3 has been through a stop and a crash, and
// has a player who left. Those of format 1 are in lobby/store/testdata.
func TestStoredReplaysVerify(t *testing.T) {
	for name, want := range map[string]string{
		"format-2/deathmatch": "21s: 0 load-1 2 2, 1 load-3 2 1, 2 load-2 0 1, 3 load-4 2 2, ",
		"format-2/pong":       "17s: 0 load-1 5 0, 1 load-3 5 0, 2 load-2 5 0, 3 load-4 4 1, ",
		"format-3/pong":       "50s: 1 Sprocket 5 0, 2 Gasket 0 0, 3 term 0 5, 4 bo 0 5, 0 王芳 0 5, ",
		"format-2/teams":      "12s: 1 Sprocket 2 1, 2 Олена 0 2, 3 Piston 1 1, 4 Widget 1 1, 5 Flange 2 1, 6 Cog 2 1, ",
	} {
		file, err := os.ReadFile(filepath.Join("testdata", name+".replay"))
		if err != nil {
			t.Fatal(err)
		}
		r, err := Open(file, append(slices.Clone(modes), shooter.Teams(arenas.Builtin())))
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Append(nil, r.Length.Round(time.Second), ": ")
		for _, p := range r.Players {
			got = fmt.Appendf(got, "%d %s %d %d, ", p.Seat, p.Name, p.Points, p.Deaths)
		}
		if string(got) != want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

// runway is a game of five methods and a setup, in which everybody runs at the speed that the setup tells.
type runway struct{ speed, at byte }

func (*runway) Join(protocol.Seat, match.Score)                  {}
func (*runway) Leave(protocol.Seat)                              {}
func (*runway) Score(protocol.Seat) match.Score                  { return match.Score{} }
func (g *runway) Step(*match.Moves, match.Outbox)                { g.at += g.speed }
func (g *runway) AppendSetup(dst []byte) []byte                  { return append(dst, g.speed) }
func (g *runway) AppendState(dst []byte, _ protocol.Seat) []byte { return append(dst, g.at) }

func TestAnyGameIsGivenItsRecordedSetup(t *testing.T) {
	withSpeed := func(speed byte) match.Mode {
		return match.Mode{Name: "runway", Arenas: modes[0].Arenas, Make: func(p match.Params) match.Game {
			if p.Setup != nil {
				return &runway{speed: p.Setup[0]}
			}
			return &runway{speed: speed}
		}}
	}
	earlier := withSpeed(3)
	if _, err := Open(brawl(&earlier, 5*time.Second), []match.Mode{withSpeed(5)}); err != nil {
		t.Error(err)
	}
}
