package faults

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/pong"
	pongbot "sallyport/match/pong/bot"
	"sallyport/match/shooter"
	shooterbot "sallyport/match/shooter/bot"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

var (
	seeds    = flag.Int("seeds", defaultSeeds, "how many seeds to run, from 1")
	onlySeed = flag.Uint64("seed", 0, "run this seed alone, and tell its story")
)

const (
	defaultSeeds = 40
	faultTime    = 45 * time.Second
	// healTime lets the server give up on every half-open connection, and the clients' clocks settle.
	healTime = 35 * time.Second
)

var owner = lobby.Actor{ID: "owner", Operator: true}

// A run is one seed's world.
type run struct {
	*simnet.World
	t       *testing.T
	seed    uint64
	random  *rand.Rand
	room    *lobby.Room
	console *lobby.Console
	referee *referee // of the match in play
	users   []*user
	named   int
	points  []point // in the match in play
	frozen  []bool  // by tick
	story   []string
	totals  *totals
	evening

	result    *lobby.Played   // while it shows
	results   []*lobby.Played // all
	made      []*referee      // since the last restart
	killed    map[string]bool // the matches in which the server has been
	restarted bool

	roundTrip time.Duration // of every link; 0 for any
	// whole, if it is set, has the state with every player in it for each state that was sent.
	whole map[string][]byte
}

// totals say what happened over all seeds, so that the test can tell that it tested something.
type totals struct {
	kills, goals, saves, rejoins, events, matchesWon, replays int
	lines, allReady, ballots, turns, teamMatches              int
	resumed, backByName, wonAway                              int
}

func TestFaults(t *testing.T) {
	if *onlySeed != 0 {
		t.Log(strings.Join(play(t, *onlySeed, new(totals)), "\n"))
		return
	}
	var sum totals
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint(seed+1), func(t *testing.T) { play(t, seed+1, &sum) })
	}
	if t.Logf("%d seeds: %+v", *seeds, sum); sum.kills < *seeds || sum.rejoins < *seeds || sum.matchesWon == 0 ||
		sum.replays < *seeds/2 || min(sum.lines, sum.allReady, sum.ballots, sum.turns, sum.teamMatches) == 0 ||
		min(sum.resumed, sum.backByName) < *seeds/4 {
		t.Error("too little happened")
	}
}

func TestASeedIsTheWholeRun(t *testing.T) {
	story := func(seed uint64) string { return strings.Join(play(t, seed, new(totals)), "\n") }
	if first := story(1); first != story(1) || first == story(2) {
		t.Error("the story does not follow from the seed")
	}
}

func play(t *testing.T, seed uint64, sum *totals) (story []string) {
	t.Helper()
	r := &run{t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 0)), totals: sum}
	r.open(lobby.Settings{
		"mode":  pick(r, "deathmatch", "teams", "teams", "gunrace", "pong"),
		"frags": strconv.Itoa(pick(r, 2, 5, 50)), "minutes": strconv.Itoa(pick(r, 1, 10)),
		"bots":   strconv.Itoa(pick(r, 0, 0, 4, 8)),
		"warmup": pick(r, "on", "off"), "rotate": pick(r, "on", "off"), "delay": pick(r, "0", "0", "1"),
	})
	for range 2 + r.random.IntN(maxUsers-1) {
		r.arrive()
	}
	for r.Now() < faultTime {
		if r.random.IntN(20) == 0 {
			r.misfortune()
		}
		if r.random.IntN(20) == 0 {
			r.mingle()
		}
		if r.random.IntN(20*protocol.TickRate) == 0 {
			r.restart(pick(r, true, false))
		}
		r.tick()
	}
	r.tell("healing")
	r.do(lobby.Resume, "")
	for _, u := range r.users {
		u.heal()
	}
	for end := faultTime + healTime; r.Now() < end; r.tick() {
		if anyHeld(r.room.Status()) { // the end of a hold can move people
			end = max(end, r.Now()+5*time.Second)
		}
	}
	r.checkSettled()
	r.do(lobby.Pause, "")
	for end := r.Now() + 2*time.Second; r.Now() < end; {
		r.tick()
	}
	r.checkAgreement()
	r.checkHistory()
	return r.story
}

func (r *run) refereed(mode match.Mode, inspect func(*match.Runner) func()) match.Mode {
	start := mode
	mode.Make = func(p match.Params) match.Game {
		game := start.Start(p)
		r.referee = &referee{Runner: game, inspect: inspect(game), whole: r.whole}
		r.made = append(r.made, r.referee)
		if len(mode.Teams) > 0 {
			r.referee.teamKill = func() { r.fail("somebody has killed a teammate") }
		}
		return r.referee
	}
	return mode
}

func (r *run) open(settings lobby.Settings) {
	modes := []match.Mode{
		r.refereed(shooter.Deathmatch(arenas.Builtin()), r.inspectShooter),
		r.refereed(shooter.GunRace(arenas.Builtin()), r.inspectShooter),
		r.refereed(pong.Mode(arenas.Builtin()), r.inspectPong),
		r.refereed(shooter.Teams(arenas.Builtin()), r.inspectShooter),
	}
	modes[0].Bot, modes[1].Bot, modes[2].Bot, modes[3].Bot = shooterbot.New, shooterbot.New, pongbot.New, shooterbot.New
	r.people, r.killed = map[string]*attendee{}, map[string]bool{}
	r.World = simnet.New(r.t, lobby.Config{Modes: modes, MaxRooms: 1, Store: new(simnet.Store)})
	created, err := r.Lobby.Create(owner, settings)
	r.check(err == nil, "making the room: %v", err)
	r.attach(created.Code)
}

func (r *run) attach(code string) {
	r.room, _ = r.Lobby.Find(owner, code)
	r.console, _ = r.room.OpenConsole(owner)
}

func pick[T any](r *run, choices ...T) T { return choices[r.random.IntN(len(choices))] }

func (r *run) upTo(most time.Duration) time.Duration {
	return time.Duration(r.random.Int64N(int64(most)))
}

func (r *run) tell(format string, args ...any) {
	r.story = append(r.story, fmt.Sprintf("%7.3f ", r.Now().Seconds())+fmt.Sprintf(format, args...))
}

func (r *run) check(ok bool, format string, args ...any) {
	if !ok {
		r.fail(format, args...)
	}
}

func (r *run) fail(format string, args ...any) {
	storyLines := 25
	if *onlySeed != 0 {
		storyLines = len(r.story)
	}
	r.t.Fatalf("%s\nseed %d, at %v: %s",
		strings.Join(r.story[max(len(r.story)-storyLines, 0):], "\n"), r.seed, r.Now(), fmt.Sprintf(format, args...))
}

func (r *run) do(verb lobby.Verb, arg string) {
	err := simnet.Err(r.room.Do(owner, simnet.Action(verb, arg)))
	r.check(err == nil, "%s %s: %v", verb, arg, err)
	r.readFeed()
}

func (r *run) tick() {
	status := r.room.Status()
	r.countVotes()
	r.Tick()
	if len(status.People) > 0 || len(r.room.Status().People) > 0 || status.Over { // or else the room rests
		r.frozen = append(r.frozen, status.Paused || status.Over || status.Halted || status.Countdown > 0)
	}
	r.readFeed()
	r.favorites = nil // the owner's choice overrides them
	r.checkWarmup()
	r.checkSides()
	r.checkFixed()
	for _, u := range r.users {
		u.checkChat()
		u.watchOver()
	}
}

func (r *run) readFeed() {
	events, missed := r.console.Events()
	r.check(missed == 0, "the feed lost %d events", missed)
	for _, e := range events {
		r.tell("%v", e)
		r.follow(e)
		switch e.Type {
		case "start", "warmup":
			r.points, r.result = nil, nil
		case "kill", "goal":
			r.countPoint(e)
		case "rejoin":
			r.totals.rejoins++
		case "end":
			r.totals.matchesWon++
		}
	}
}

func (r *run) misfortune() {
	if len(r.users) == 0 || r.random.IntN(8) == 0 {
		r.arrive()
		return
	}
	r.befall(pick(r, r.users...), r.random.IntN(22))
}

// Misfortunes from 1 up to this one are the link's, and change nothing about the room.
const lastOfTheLink = 12

func (r *run) befall(u *user, misfortune int) {
	switch misfortune {
	case 0:
		u.leave()
	case 1, 2:
		r.tell("%s's link is cut", u.name)
		u.Link.Cut()
		u.disturb(0)
		u.redial(r.upTo(2 * time.Second))
	case 3, 4:
		r.tell("%s's link vanishes", u.name)
		u.Link.Vanish()
		u.disturb(time.Minute)
	case 5, 6, 7, 8, 9, 10:
		up, down := r.upTo(pick(r, 150*time.Millisecond, 4*time.Second)), r.upTo(pick(r, time.Millisecond, 2*time.Second))
		r.tell("%s's link stalls for %v up and %v down", u.name, up, down)
		u.Link.StallUp(up)
		if u.Link.StallDown(down); max(up, down) > 100*time.Millisecond {
			u.disturb(max(up, down))
		}
	case 11, 12:
		u.changeLink()
	case 13:
		u.Hidden = !u.Hidden
		u.disturb(0)
		r.tell("%s's tab is hidden: %v", u.name, u.Hidden)
	case 14:
		if u.Joined() {
			u.Control(pick(r, protocol.ActionWatch, protocol.ActionPlay, protocol.ActionPlay), "")
		}
	case 15:
		r.do(lobby.Pause, "")
	case 16, 17, 18, 19:
		if r.room.Status().Paused || misfortune == 16 { // or no warm-up would last
			r.do(lobby.Resume, "")
		}
	case 20:
		if r.random.IntN(3) == 0 {
			r.do(lobby.Restart, pick(r, "", pick(r, r.offered()...).Name))
		}
	case 21:
		r.do(lobby.Set, pick(r, "bots 0", "bots 5", "skill hard", "frags 3", "frags 1", "minutes 1", "delay 0", "delay 1",
			"mode gunrace", "mode deathmatch", "mode teams", "mode pong"))
	}
}

func (r *run) offered() []*arenas.Arena {
	if r.room.Status().Mode == pong.Name {
		return arenas.For(pong.Name, arenas.Builtin())
	}
	return arenas.For(shooter.Name, arenas.Builtin())
}
