//go:build unix

package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/tools/browser"
	"sallyport/tools/terminal"
)

// failover is how soon everybody must play again after their node has gone.
const failover = 15 * time.Second

// The scenarios mostly wait for leases, so more of them run at once than there are cores.
func TestACluster(t *testing.T) {
	t.Parallel()
	var running sync.WaitGroup
	for _, lane := range []map[string]func(*testing.T){
		{"OutlivesANode": outlivesANode, "GamesReachEveryNode": gamesReachEveryNode},
		{"FencesAFrozenNode": fencesAFrozenNode, "MovesRoomsAway": movesRoomsAway},
		{"PlaysOnWithoutNATS": playsOnWithoutNATS, "KeepsNATSSecrets": keepsNATSSecrets},
		{"MovesPeopleBetweenNodes": movesPeopleBetweenNodes},
		{"IsOneServer": isOneServer, "SharesLimits": sharesLimits, "RefillsAnEmptyNATS": refillsAnEmptyNATS},
	} {
		running.Go(func() {
			for name, scenario := range lane {
				t.Run(name, scenario)
			}
		})
	}
	running.Wait()
}

func isOneServer(t *testing.T) {
	f := newFleet(t)
	room := f.a.create()
	tail := f.c.owner.Open(terminal.Options{Command: "tail " + room.Code})
	ann, _ := fight(t, f.b.invite(room.Code), "ann"), fight(t, f.c.invite(room.Code), "bo")
	f.c.owner.must("pause", room.Code)
	if status := f.a.owner.status(room.Code); !status.Paused || len(status.Players) != 2 || status.Node != "" {
		t.Errorf("its own node shows %+v", status)
	}
	tail.WaitFor("paused")
	f.b.signIn(terminal.NewKey(t)).refused("resume "+room.Code, "Only the host")
	f.b.owner.must("resume", room.Code)
	token := ask[view.JSON](f.c.owner, "link", room.Code).HostToken
	if homeOf(lobby.OpenCode, f.a, f.b, f.c) != f.a || token != room.HostToken {
		t.Error("the open match has moved, or the host token differs")
	}

	t.Log("the history")
	ann.await(0, "a score", func(v visit) bool { return v.last().points+v.last().deaths > 0 })
	f.b.owner.must("close", room.Code)
	tail.WaitFor("closed")
	f.c.owner.shows("history", room.Code)
	if history := f.c.verifiedHistory(); len(history) != 1 {
		t.Errorf("the history is %+v", history)
	}

	t.Log("origins")
	for page, allowed := range map[string]bool{
		f.c.url: true, strings.Replace(f.c.url, "127.0.0.1", "localhost", 1): true,
		"http://127.0.0.1:1": false, strings.Replace(f.c.url, "127.0.0.1", "other.example", 1): false,
	} {
		err := f.a.knock("/", http.Header{"Origin": {page}})
		if (err == nil) != allowed || err != nil && !strings.Contains(err.Error(), "403") {
			t.Errorf("a page from %s: %v", page, err)
		}
	}

	t.Log("bans, also of a relay's guest whose socket is passed through")
	const banned, other = "192.0.2.7", "192.0.2.8"
	relay := "/room/" + f.b.relay()
	f.a.operator.must("ban --server", banned)
	f.b.operator.shows("bans --server", banned)
	for _, path := range []string{"/", relay} {
		for from, want := range map[[2]string]protocol.Reason{{banned, other}: protocol.ReasonBanned, {other, banned}: 0} {
			forged := http.Header{"X-Forwarded-For": {from[0]}, "Authorization": {"Sallyport-Node guess " + from[1]}}
			err := f.c.knock(path, forged)
			if reasonOf(err) != want || want == 0 && err != nil {
				t.Errorf("%s from %s, who claims to be %s: %v", path, from[0], from[1], err)
			}
		}
	}
	f.b.operator.must("unban --server", banned)
	f.a.operator.shows("bans --server", "No bans")
}

func sharesLimits(t *testing.T) {
	f := newFleet(t, "--max-rooms", "4", "--rooms-per-address", "2")
	race := func(who func(*site) user) int32 {
		var made atomic.Int32
		var racing sync.WaitGroup
		for _, node := range []*site{f.a, f.b, f.c, f.a, f.b, f.c} {
			racing.Go(func() {
				if got := who(node).Run("create"); got.Status == 0 {
					made.Add(1)
				} else if !strings.Contains(got.Stderr, "as many rooms as") {
					t.Errorf("create: %+v", got)
				}
			})
		}
		racing.Wait()
		return made.Load()
	}
	if made := race(func(s *site) user { return s.owner }); made != 2 {
		t.Errorf("one address made %d rooms", made)
	}
	if made := race(func(s *site) user { return s.operator }); made != 2 {
		t.Errorf("an operator made %d more", made)
	}
	newcomer := http.Header{"X-Forwarded-For": {"192.0.2.7"}}
	if err := f.c.knock("/create", newcomer); reasonOf(err) != protocol.ReasonRoomLimit {
		t.Errorf("a fifth room: %v", err)
	}
	f.nats.stop()
	if err := f.c.knock("/create?placed=1", newcomer); reasonOf(err) != protocol.ReasonRoomLimit {
		t.Errorf("NATS was troubled for a room that cannot be: %v", err)
	}
	f.nats.start()
	code := ask[[]view.JSON](f.b.owner, "rooms")[1].Code
	homeOf(code, f.a, f.b, f.c).owner.must("close", code)
	eventually(t, "the place to be free", func() bool { return f.c.knock("/create", newcomer) == nil })
}

// wantBack checks that all are in their seats again in time.
func wantBack(t *testing.T, since time.Time, visit int, fighters ...*fighter) {
	t.Helper()
	for _, f := range fighters {
		if was, is := f.visit(0), f.visit(visit); is.seat != was.seat || is.token != was.token {
			t.Errorf("%s has seat %d, or another token", f.name, is.seat)
		}
	}
	if took := time.Since(since); took > failover {
		t.Errorf("it took %v until all played again", took)
	}
}

func (s *site) awaitPlayers(code string, count int) {
	s.t.Helper()
	eventually(s.t, "all to be in their seats", func() bool { return len(s.operator.status(code).Players) == count })
}

func outlivesANode(t *testing.T) {
	page := browser.Start(t).Open(t, "about:blank")
	page.Resize(320, 240)
	page.ExpectError("net::ERR_") // of the node that is killed
	f := newFleet(t)
	code := f.b.create().Code
	relay := f.b.relay()
	ann, bo := fight(t, f.b.invite(code), "ann"), fight(t, f.c.invite(code), "bo")
	gus := fight(t, f.a.invite(relay), "gus")
	page.Go(f.b.invite(code))
	page.Type("#name", "cy")
	// On a busy machine the page's first question for the nodes can time out, so the test waits for an answer.
	browser.Eval[any](page, `(() => {
		const json = Response.prototype.json;
		Response.prototype.json = async function () { return window.told = await json.call(this); };
	})()`)
	page.Click("#play")
	page.Wait("sallyport.self")
	eventually(t, "the page to know the nodes", func() bool {
		return browser.Eval[bool](page, "window.told?.nodes.length == 3")
	})
	f.a.owner.must("lock", code) // so only a token gets anybody back in
	began := f.a.owner.status(code).SecondsLeft
	ann.await(0, "a score, and more play than may be lost", func(v visit) bool {
		return v.last().secondsLeft < began-maxLoss && v.last().points+v.last().deaths > 0
	})

	killed := time.Now()
	f.b.kill()
	ann.visit(1)
	f.a.awaitPlayers(code, 3)
	page.Wait("sallyport.phase == 'playing' && sallyport.self")
	wantBack(t, killed, 1, ann, bo, gus)
	(&night{site: f.a, fighters: []*fighter{ann, bo}, restarts: 1}).wantRecentScores()
	homeOf(code, f.a, f.c)
	if status := homeOf(relay, f.a, f.c).operator.status(relay).Relay; !status.HostConnected || len(status.Peers) != 1 {
		t.Errorf("the relay room is %+v", status)
	}
	f.c.owner.must("unlock", code)
	f.c.wantOneMatch(code)
}

func fencesAFrozenNode(t *testing.T) {
	f := newFleet(t)
	code := f.b.create().Code
	closed := f.b.create().Code
	ann, bo := fight(t, f.b.invite(code), "ann"), fight(t, f.a.invite(code), "bo")
	gus := fight(t, f.c.invite(f.b.relay()), "gus")
	ann.wary.Store(true)
	bo.wary.Store(true)

	frozen := time.Now()
	f.b.signal(syscall.SIGSTOP)
	f.a.owner.refused("lock "+code, "does not answer") // which must not take effect at the thaw
	wantBack(t, frozen, 1, ann, bo, gus)
	home := homeOf(code, f.a, f.c)
	f.c.owner.must("set", code, "frags 777")
	homeOf(closed, f.a, f.c).owner.must("close", closed)

	f.b.signal(syscall.SIGCONT)
	if homeOf(code, f.a, f.b, f.c) != home {
		t.Error("the room moved again")
	}
	f.b.owner.must("pause", code)
	eventually(t, "the closed room to go", func() bool { return f.b.owner.Run("status "+closed).Status != 0 })
	if visits := ann.count() + bo.count(); visits != 4 {
		t.Errorf("the players have made %d visits", visits)
	}

	t.Log("what is stored, as a later node finds it")
	f.a.kill()
	f.c.kill()
	f.b.stop()
	rooms := ask[[]view.JSON](f.b.another().owner, "rooms")
	if len(rooms) != 2 || rooms[1].Code != code || !rooms[1].Paused || rooms[1].Locked {
		t.Errorf("the rooms are %+v", rooms)
	}
}

func playsOnWithoutNATS(t *testing.T) {
	f := newFleet(t)
	code := f.b.create().Code
	ann := fight(t, f.a.invite(code), "ann")
	const lifted, imposed = "192.0.2.7", "192.0.2.8"
	f.a.operator.must("ban --server", lifted)
	f.c.operator.shows("bans --server", lifted)
	playOn := func(seconds int) {
		until := ann.visit(0).last().secondsLeft - seconds
		ann.await(0, "the match to go on", func(v visit) bool { return v.last().secondsLeft <= until })
	}

	f.nats.stop()
	for _, node := range []*site{f.a, f.b, f.c} {
		node.output.waitMatch(t, "NATS is lost")
	}
	for _, command := range []string{"create", "history", "pause " + code} {
		f.a.owner.refused(command, "(NATS) cannot be reached")
	}
	f.b.owner.must("set", code, "frags 777")
	f.a.operator.must("unban --server", lifted)
	f.a.operator.must("ban --server", imposed)
	bo := fight(t, f.c.invite(code), "bo")
	playOn(6) // more than a lease

	f.nats.start()
	f.c.owner.shows("status --json "+code, `"frags":777`)
	f.c.operator.shows("bans --server", imposed)
	playOn(7) // until nodes may take rooms over again
	f.c.create()
	f.a.owner.must("say", code, "hello")
	for _, node := range []*site{f.a, f.b, f.c} {
		if strings.Contains(node.operator.must("bans --server"), lifted) {
			t.Errorf("%s has a ban that was lifted", node.url)
		}
	}
	if homeOf(code, f.a, f.b, f.c) != f.b || homeOf(lobby.OpenCode, f.a, f.b, f.c) != f.a || ann.count()+bo.count() != 2 {
		t.Error("a room has moved, or a player was cut off")
	}
}

func refillsAnEmptyNATS(t *testing.T) {
	f := newFleet(t)
	code, paused := f.b.create().Code, f.c.create().Code
	ann := fight(t, f.a.invite(code), "ann")
	f.a.owner.must("pause", paused) // so that nothing makes its node write it again
	f.a.operator.must("ban --server 192.0.2.7")

	t.Log("first it freezes")
	check(t, f.nats.Process.Signal(syscall.SIGSTOP))
	f.a.owner.refused("create", "right now")
	f.b.output.waitMatch(t, "NATS is lost")
	f.b.owner.must("lock", code)

	check(t, f.nats.Process.Kill())
	_ = f.nats.Wait() // which says that it was killed
	f.nats.data = t.TempDir()
	f.nats.start()
	late := f.a.another()
	late.operator.shows("bans --server", "192.0.2.7")
	late.owner.shows("rooms", code)
	late.owner.shows("rooms", paused)
	all := []*site{f.a, f.b, f.c, late}
	if homeOf(code, all...) != f.b || homeOf(paused, all...) != f.c || ann.count() != 1 {
		t.Error("a room has moved, or its player was cut off")
	}
	late.owner.shows("status --json "+code, `"locked":true`)
	late.owner.must("resume", paused)
}

func movesRoomsAway(t *testing.T) {
	f := newFleet(t)
	code := f.b.create().Code
	relay := f.b.relay()
	ann, bo := fight(t, f.b.invite(code), "ann"), fight(t, f.a.invite(code), "bo")
	gus := fight(t, f.b.invite(relay), "gus")
	ann.await(0, "a score", func(v visit) bool { return v.last().points+v.last().deaths > 0 })
	f.a.owner.must("pause", code) // so that the scores stand still
	want := board(f.b.owner.status(code))
	wantTheSame := func(since time.Time, visit int, home *site) {
		t.Helper()
		wantBack(t, since, visit, ann, bo)
		if got := board(home.owner.status(code)); got != want {
			t.Errorf("the room was\n%s\nand is\n%s", want, got)
		}
	}

	began := time.Now()
	f.b.operator.must("drain")
	f.b.exitsCleanly()
	wantBack(t, began, 1, gus)
	home := homeOf(code, f.a, f.c)
	wantTheSame(began, 1, home)

	began = time.Now()
	home.stop()
	last := slices.DeleteFunc([]*site{f.a, f.c}, func(s *site) bool { return s == home })[0]
	wantTheSame(began, 2, last)
	homeOf(lobby.OpenCode, last)
	homeOf(relay, last)
	last.owner.must("resume", code)
	last.wantOneMatch(code)
}

// wantOneMatch lets a room play on, and closes it. However it has moved, its history is one match, to the present
// second.
func (s *site) wantOneMatch(code string) {
	s.t.Helper()
	began := s.owner.status(code)
	eventually(s.t, "the match to go on", func() bool { return s.owner.status(code).SecondsLeft < began.SecondsLeft-1 })
	s.owner.must("close", code)
	var history []lobby.Played
	eventually(s.t, "the end of the match to be stored", func() bool {
		history = slices.DeleteFunc(s.verifiedHistory(), func(p lobby.Played) bool { return p.Room != code })
		return len(history) > 1 || len(history) == 1 && history[0].Seconds > began.Minutes*60-began.SecondsLeft
	})
	if len(history) != 1 {
		s.t.Errorf("the history is %+v", history)
	}
}

func keepsNATSSecrets(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	check(t, errors.Join(err,
		os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), 0o600),
		os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600)))
	nats := newBroker(t, "--user", "sally", "--pass", "sesame", "--tls", "--tlscert", certFile, "--tlskey", keyFile)
	url := func(password string) string { return "tls://sally:" + password + "@127.0.0.1:" + nats.port }

	for want, cases := range map[string][][]string{
		"Authorization Violation": {{"--nats", url("sesame2"), "--nats-ca", certFile}},
		"--nats-ca":               {{"--nats", url("sesame")}},
		"percent-encoded": {
			{"--nats", url("sesame%")}, {"--nats", url("1/sesame")}, {"--nats", url("sesame,1")}, {"--nats", url("1#sesame")},
		},
	} {
		for _, args := range cases {
			out, err := program(t, args...).CombinedOutput()
			if said := string(out); err == nil || !strings.Contains(said, want) || strings.Contains(said, "sesame") {
				t.Errorf("%v: %v, %s", args, err, said)
			}
		}
	}

	s := newSite(t, "--nats", url("sesame"), "--nats-ca", certFile)
	s.create()
	nats.stop()
	s.output.waitMatch(t, "nothing is being saved|NATS is lost")
	early := launch(t, program(t, "--nats", url("sesame"), "--nats-ca", certFile))
	early.waitMatch(t, "waiting for NATS")
	nats.start()
	early.waitMatch(t, "Sallyport is running")
	s.output.waitMatch(t, "NATS is back")
	if s.stop(); strings.Contains(s.output.String()+early.String(), "sesame") {
		t.Error("the log has the password")
	}
}
