package lobby_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/pong"
	pongbot "sallyport/match/pong/bot"
	"sallyport/match/replay"
	"sallyport/match/shooter"
	shooterbot "sallyport/match/shooter/bot"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// A machine has a disk, and runs one server after another. None is stopped in good order.
type machine struct {
	world
	config lobby.Config
	disk   *simnet.Store
}

func newMachine(t *testing.T) *machine {
	m := &machine{world: world{t: t}, config: config(), disk: new(simnet.Store)}
	m.config.Modes = append(m.config.Modes, pong.Mode(arenas.Builtin()))
	m.config.Modes[0].Bot, m.config.Modes[1].Bot = shooterbot.New, pongbot.New
	m.config.Store, m.config.Random = m.disk, rand.NewChaCha8([32]byte{})
	m.crash()
	return m
}

func (m *machine) crash() { m.world = newWorld(m.t, m.config) }

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) open(settings lobby.Settings) *lobby.Created {
	created, err := m.Lobby.Create(owner, settings)
	m.must(err)
	return created
}

func (m *machine) act(code string, verb lobby.Verb, arg string) {
	m.t.Helper()
	m.must(simnet.Err(m.find(code).Do(owner, simnet.Action(verb, arg))))
}

func (m *machine) enter(name, code string, token []byte, game client.Game) *simnet.Player {
	return m.Join(simnet.Visit{Arrival: lobby.Arrival{Code: code}, Name: name, Token: token, Game: game})
}

func (m *machine) history(by lobby.Actor) []lobby.Played {
	m.t.Helper()
	history, err := m.Lobby.History(by)
	m.must(err)
	return history
}

func scoresOf(s *view.JSON) (scores []view.PlayerJSON) {
	for _, p := range s.Players {
		scores = append(scores, view.PlayerJSON{Seat: p.Seat, Name: p.Name, Score: p.Score, Deaths: p.Deaths, Host: p.Host})
	}
	return scores
}

func TestAMatchGoesOnAfterACrash(t *testing.T) {
	for mode, game := range map[string]func() client.Game{
		"deathmatch": func() client.Game { return new(shooter.Predictor) },
		"pong":       func() client.Game { return new(pong.Predictor) },
	} {
		m := newMachine(t)
		code := m.open(lobby.Settings{"mode": mode, "bots": "4", "skill": "hard", "minutes": "7"}).Code
		ann, bo := m.enter("ann", code, nil, game()), m.enter("bo", code, nil, game())
		m.act(code, lobby.Restart, "")
		m.Run(30 * time.Second)
		m.act(code, lobby.Lock, "")
		m.act(code, lobby.Pause, "")
		m.settle()
		before := m.find(code).Status()

		for range 2 { // the second time, before anybody is back
			m.crash()
			m.Run(3 * time.Second)
		}
		wantRefusal(t, "a newcomer", m.enter("cy", code, nil, game()).Err, protocol.ReasonLocked)
		m.enter("x", code, bo.Welcome.Token[:], game())
		m.act(code, lobby.Resume, "")
		if mode == "pong" {
			m.Run(5 * time.Second) // longer than the countdown
		}
		m.enter("y", code, ann.Welcome.Token[:], game())
		m.settle()
		after := m.find(code).Status()
		if !slices.Equal(scoresOf(after.JSON()), scoresOf(before.JSON())) || after.Arena != before.Arena ||
			after.JSON().Skill != "hard" ||
			before.SecondsLeft-after.SecondsLeft > 1 || before.JSON().Players[0].Deaths+before.JSON().Players[2].Deaths == 0 {
			t.Errorf("before: %+v\nafter:  %+v", before, after)
		}
		m.Until("it is played", 4*time.Second, func() bool { return m.find(code).Status().Running() })
	}
}

func TestScoresAreAtMostAFewSecondsOld(t *testing.T) {
	m := newMachine(t)
	code := m.open(lobby.Settings{}).Code
	m.enter("ann", code, nil, new(shooter.Predictor))
	m.Run(20*time.Second + 900*time.Millisecond)
	left := m.find(code).Status().SecondsLeft
	m.crash()
	if m.find(code).Status().SecondsLeft-left > 2 {
		t.Errorf("%d s were left, and now %d", left, m.find(code).Status().SecondsLeft)
	}
}

func TestWhatACommandConfirmedOutlastsACrash(t *testing.T) {
	m := newMachine(t)
	created, gone := m.open(lobby.Settings{}), m.open(lobby.Settings{})
	m.crash()
	m.act(gone.Code, lobby.Close, "")
	m.crash()
	_, err := m.Lobby.Claim(stranger, created.HostToken)
	m.must(err)
	m.crash()
	m.join("pest", m.find(created.Code))
	m.act(created.Code, lobby.Ban, "pest")
	m.crash()
	_, err = m.Lobby.BanNetwork(operator, "198.51.100.7", 0, "")
	m.must(err)
	m.crash()
	m.must(simnet.Err(m.find(lobby.OpenCode).Do(operator, lobby.Action{Verb: lobby.Set, Key: "frags", Value: "7"})))
	m.crash()

	rooms := m.Lobby.Rooms(stranger)
	if len(m.Lobby.Rooms(operator)) != 2 || len(rooms) != 2 || rooms[0].JSON().Frags != 7 ||
		rooms[1].Code != created.Code {
		t.Errorf("the rooms are %+v", rooms)
	}
	wantRefusal(t, "the room's ban", m.try("pest", lobby.Arrival{Code: created.Code}, nil).Err, protocol.ReasonBanned)
	banned := lobby.Arrival{Code: lobby.OpenCode, Address: netip.MustParseAddr("198.51.100.7")}
	wantRefusal(t, "the server's ban", m.try("pest", banned, nil).Err, protocol.ReasonBanned)

	m.config.Open = lobby.Settings{"minutes": "3"}
	m.crash()
	if m.find(lobby.OpenCode).Status().JSON().Frags != 20 {
		t.Error("new flags did not win")
	}
}

func TestTokensAreNeverStoredAndAllGoOnWorking(t *testing.T) {
	m := newMachine(t)
	created := m.open(lobby.Settings{})
	ann := m.join("ann", m.find(created.Code))
	m.Run(3 * time.Second)
	m.crash()
	later := m.openConsole(m.find(created.Code), owner).HostToken()
	m.crash()
	stored, _, _ := m.disk.Load()
	for _, token := range []string{created.HostToken, later, hex.EncodeToString(ann.Welcome.Token[:])} {
		raw, _ := hex.DecodeString(token)
		if record := stored[created.Code]; bytes.Contains(record, []byte(token)) || bytes.Contains(record, raw) {
			t.Errorf("%s is in %s", token, record)
		}
	}
	for _, token := range []string{created.HostToken, later} {
		m.must(simnet.Err(m.find(created.Code).Do(lobby.Actor{Token: token}, lobby.Action{Verb: lobby.Lock})))
	}
	m.act(created.Code, lobby.Rekey, "")
	m.crash()
	err := simnet.Err(m.find(created.Code).Do(lobby.Actor{Token: later}, lobby.Action{Verb: lobby.Lock}))
	wantRefusal(t, "a token from before the new one", err, protocol.ReasonForbidden)
}

func TestARoomWhoseArenaHasGoneGoesOnOnAnother(t *testing.T) {
	m := newMachine(t)
	code := m.open(lobby.Settings{"arena": "bazaar", "frags": "9"}).Code
	m.config.Modes = []match.Mode{shooter.Deathmatch(arenas.Builtin()[:1])}
	m.crash()
	if m.find(code).Status().Arena != "courtyard" || m.find(code).Status().JSON().Frags != 9 {
		t.Errorf("%+v", m.find(code).Status())
	}
}

func TestGamesGoOnWhileNothingIsSavedAndAllIsSavedAfterwards(t *testing.T) {
	m := newMachine(t)
	code := m.open(lobby.Settings{"bots": "4", "minutes": "1"}).Code
	m.join("ann", m.find(code))
	m.Run(10 * time.Second)
	m.disk.Err = errors.New("no space left on device")
	m.Until("the match is over", time.Minute, func() bool { return m.find(code).Status().Over })
	m.act(code, lobby.Lock, "")
	if m.Lobby.SaveTrouble() != "no space left on device" {
		t.Errorf("the trouble is %q", m.Lobby.SaveTrouble())
	}
	m.disk.Err = nil
	m.Run(3 * time.Second)
	if m.Lobby.SaveTrouble() != "" {
		t.Errorf("the trouble is still %q", m.Lobby.SaveTrouble())
	}
	m.crash()
	file, err := m.Lobby.Replay(owner, m.history(owner)[0].ID)
	m.must(err)
	again, err := replay.Open(file, m.config.Modes)
	if status := m.find(code).Status(); err != nil || !again.Finished || !status.Locked || status.Arena != "bazaar" {
		t.Errorf("the replay: %v; the room: %+v", err, status)
	}
}

func TestTheHistoryIsItsOwnersAndTheOperators(t *testing.T) {
	m := newMachine(t)
	created := m.open(lobby.Settings{"bots": "2", "minutes": "1"})
	m.join("ann", m.find(created.Code))
	bo := m.join("bo", m.find(lobby.OpenCode))
	m.Run(2 * time.Second)
	m.drop(bo)
	m.Run(30 * time.Second)
	if len(m.history(operator)) != 0 {
		t.Error("a match in play is in the history")
	}
	m.Run(45 * time.Second)
	m.crash()

	all, own := m.history(operator), m.history(owner)
	if len(all) != 3 || len(own) != 2 || len(m.history(stranger)) != 0 || !own[0].CutShort || own[1].CutShort ||
		own[1].Seconds != 60 || len(own[1].Players) != 2 || own[0].Arena != "bazaar" {
		t.Fatalf("all: %+v\nown: %+v", all, own)
	}
	_, err := m.Lobby.Replay(stranger, own[0].ID)
	wantRefusal(t, "a stranger's fetch", err, protocol.ReasonNoRoom)
	file, err := m.Lobby.Replay(lobby.Actor{Token: created.HostToken}, own[0].Link)
	m.must(err)
	if again, err := replay.Open(file, m.config.Modes); err != nil || again.Finished || again.Length < 2*time.Second {
		t.Errorf("the match that the crash cut short: %+v, %v", again, err)
	}

	_, err = m.Lobby.Claim(stranger, created.HostToken)
	m.must(err)
	m.act(created.Code, lobby.Close, "")
	if len(m.history(stranger)) != 2 {
		t.Error("a claim did not bring the past matches along")
	}
}

func TestADrainStartsNothingNewAndWaitsForWhatRuns(t *testing.T) {
	m := newMachine(t)
	code := m.open(lobby.Settings{"minutes": "1"}).Code
	ann := m.join("ann", m.find(code))
	_, err := m.Lobby.Drain(owner, 0)
	wantRefusal(t, "a host's drain", err, protocol.ReasonForbidden)
	_, err = m.Lobby.Drain(operator, 0)
	m.must(err)
	m.settle()
	if !bytes.Contains(ann.Notice.Text, []byte("restarts")) {
		t.Errorf("ann was told %q", ann.Notice.Text)
	}
	_, err = m.Lobby.Create(operator, lobby.Settings{})
	for what, err := range map[string]error{
		"a room": err, "the empty open match": m.try("bo", lobby.Arrival{Code: lobby.OpenCode}, nil).Err,
		"a restart": simnet.Err(m.find(code).Do(owner, lobby.Action{Verb: lobby.Restart})),
		"a mode":    simnet.Err(m.find(code).Do(owner, lobby.Action{Verb: lobby.Set, Key: "mode", Value: "pong"})),
	} {
		wantRefusal(t, what, err, protocol.ReasonStopping)
	}
	m.join("bo", m.find(code))
	m.Run(55 * time.Second)
	if !m.find(code).Status().Running() {
		t.Error("the match does not count as running")
	}
	m.Run(time.Minute)
	if m.find(code).Status().Running() || !m.find(code).Status().Over ||
		!ann.Scores.Over || ann.Scores.Seconds != 0 {
		t.Errorf("%+v", m.find(code).Status())
	}
}

func TestASaveThatFailedHalfwayBringsNothingBack(t *testing.T) {
	m := newMachine(t)
	m.disk.Err, m.disk.Late = errors.New("no space left on device"), true
	m.act(m.open(lobby.Settings{}).Code, lobby.Close, "")
	_, err := m.Lobby.BanNetwork(operator, "198.51.100.7", 0, "")
	m.must(errors.Join(err, m.Lobby.Unban(operator, "198.51.100.7")))
	m.disk.Err = nil
	m.Run(3 * time.Second)
	m.crash()
	if bans, _ := m.Lobby.Bans(operator); len(m.Lobby.Rooms(operator)) != 1 || len(bans) != 0 {
		t.Errorf("%+v, %+v", m.Lobby.Rooms(operator), bans)
	}
}

func TestATokenShownAfterARestartOpensTheEarlierHistory(t *testing.T) {
	m := newMachine(t)
	code := m.open(lobby.Settings{}).Code
	m.join("ann", m.find(code))
	m.Run(5 * time.Second)
	m.crash()
	if history := m.history(lobby.Actor{Token: m.openConsole(m.find(code), owner).HostToken()}); len(history) != 1 {
		t.Errorf("%+v", history)
	}
}

func TestAnOperatorsRoomIsStillSparedTheLimitOnRecordingAfterACrash(t *testing.T) {
	for _, maker := range []lobby.Actor{operator, owner} {
		m := newMachine(t)
		created, err := m.Lobby.Create(maker, lobby.Settings{})
		m.must(err)
		m.crash()
		m.crash() // from what the restored room has saved
		stored, _, _ := m.disk.Load()
		if spared := bytes.Contains(stored[created.Code], []byte(`"by_operator":true`)); spared != maker.Operator {
			t.Errorf("the room of %s is stored as %s", maker.ID, stored[created.Code])
		}
	}
}
