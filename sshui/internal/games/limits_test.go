package games

import (
	"net/netip"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/sshui/internal/sshd"
)

type visitor struct {
	runningGame
	pressedAt     time.Time
	refusal, told error
}

func newRunner(t *testing.T, maxGames, perAddress int) *Runner {
	t.Helper()
	l, err := lobby.New(lobby.Config{Modes: []match.Mode{shooter.Deathmatch(arenas.Builtin())}}, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	return &Runner{Lobby: l, MaxGames: maxGames, PerAddress: perAddress}
}

func (r *Runner) visit(host byte, seated bool) *visitor {
	v := new(visitor)
	v.address, v.arrival.Watch = netip.AddrFrom4([4]byte{192, 0, 2, host}), !seated
	v.lastInput, v.end = func() time.Time { return v.pressedAt }, func(why error) { v.told = why }
	v.seated.Store(seated)
	v.refusal = r.enter(&v.runningGame)
	return v
}

func says(err error, text string) bool { return err != nil && strings.Contains(err.Error(), text) }

func TestAnIdlePlaceGivesWayWhenAllAreTaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRunner(t, 3, 8)
		watcher, busy, idle := r.visit(1, false), r.visit(2, true), r.visit(3, true)
		time.Sleep(5*time.Minute - time.Second)
		if early := r.visit(4, true); !says(early.refusal, "the limit is 3") {
			t.Errorf("before 5 minutes: %v", early.refusal)
		}
		time.Sleep(time.Second)
		busy.pressedAt = time.Now()
		newcomer := r.visit(4, true)
		if newcomer.refusal != nil || !says(idle.told, "no key for 5 minutes") || busy.told != nil {
			t.Errorf("the newcomer: %v; the idle player: %v; the busy one: %v", newcomer.refusal, idle.told, busy.told)
		}
		r.leave(&idle.runningGame)
		if r.visit(5, true).refusal == nil || watcher.told != nil {
			t.Errorf("a watcher gave way after 5 minutes: %v", watcher.told)
		}

		time.Sleep(25 * time.Minute)
		busy.pressedAt = time.Now()
		r.visit(5, true)
		if newcomer.told == nil || watcher.told != nil {
			t.Errorf("the player should go first: %v, and the watcher: %v", newcomer.told, watcher.told)
		}
		r.visit(6, true)
		if !says(watcher.told, "no key for 30 minutes") || busy.told != nil || r.Use().Used != 3 {
			t.Errorf("the watcher: %v; the busy player: %v; %+v", watcher.told, busy.told, r.Use())
		}
	})
}

func TestAFullAddressTakesOnlyItsOwnIdlePlaces(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRunner(t, 3, 1)
		stranger := r.visit(1, true)
		time.Sleep(time.Hour)
		neighbour := r.visit(2, true)
		if second := r.visit(2, true); !says(second.refusal, "from your address") {
			t.Errorf("the second from an address: %v", second.refusal)
		}
		time.Sleep(time.Hour)
		if second := r.visit(2, true); second.refusal != nil || neighbour.told == nil || stranger.told != nil {
			t.Errorf("the second: %v; the first: %v; the stranger: %v", second.refusal, neighbour.told, stranger.told)
		}
	})
}

func TestAGuestNameGoesByTheKeyOrElseTheAddressAndLogin(t *testing.T) {
	r, home, away := &Runner{NameSecret: []byte("one")}, netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("192.0.2.2")
	seen := map[string]bool{}
	for _, session := range []*sshd.Session{
		{Fingerprint: "a", Address: home, User: "ann"}, {Fingerprint: "b", Address: home, User: "ann"},
		{Address: home, User: "ann"}, {Address: home, User: "bo"}, {Address: away, User: "ann"},
	} {
		seen[r.guestName(session)] = true
	}
	travelling := &sshd.Session{Fingerprint: "a", Address: away, User: "work"}
	otherServer := &Runner{NameSecret: []byte("two")}
	if len(seen) != 5 || !seen[r.guestName(travelling)] || seen[otherServer.guestName(travelling)] {
		t.Errorf("the names are %v", seen)
	}
}

func TestChosenNamesAreLimited(t *testing.T) {
	r, ann := new(Runner), &sshd.Session{Fingerprint: "a"}
	for i := range maxChosenNames + 1 {
		r.rememberName(ann, strconv.Itoa(i), "first")
		r.rememberName(ann, strconv.Itoa(i), "second")
	}
	if oldest, next := r.defaultName(ann, "0"), r.defaultName(ann, "1"); oldest != r.guestName(ann) || next != "second" {
		t.Errorf("the oldest is %q, and the next %q", oldest, next)
	}
}
