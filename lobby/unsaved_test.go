package lobby_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

var errDiskFull = errors.New("no space left on device")

func TestARoomThatCannotBePlayedIsKeptAsItIs(t *testing.T) {
	m := newMachine(t)
	m.config.Relay = true
	m.crash()
	match, relayed := m.open(lobby.Settings{"frags": "7"}).Code, m.host(owner.Address, "")
	m.drop(m.join("ann", m.find(match)))
	m.must(simnet.Err(m.find(lobby.OpenCode).Do(operator, lobby.Action{Verb: lobby.Lock})))
	m.Run(3 * time.Second)
	before, _, _ := m.disk.Load()

	whole := m.config
	m.config.Modes, m.config.Relay, m.config.Open = m.config.Modes[1:], false, nil
	m.crash()
	for code, want := range map[string]string{match: "lacks its mode, deathmatch", relayed.Code: "without --relay"} {
		if _, err := m.Lobby.Find(owner, code); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
	m.Run(70 * time.Second)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	m.must(m.Lobby.Run(stopped))
	after, _, _ := m.disk.Load()
	for code, record := range before {
		if !bytes.Equal(after[code], record) {
			t.Errorf("%s\nhas become\n%s", record, after[code])
		}
	}

	m.config = whole
	m.crash()
	expect(t, "with its mode", m.find(match).Status().JSON().Frags, "7")
	expect(t, "the rooms", len(m.Lobby.Rooms(operator)), "3")
}

func TestWhileNothingIsSavedADrainAndABackupAreRefusedAndAStopFails(t *testing.T) {
	m := newMachine(t)
	m.config.Backup = func(io.Writer) error {
		t.Error("a backup was begun")
		return nil
	}
	m.crash()
	m.disk.Err = errDiskFull
	m.open(lobby.Settings{})
	_, err := m.Lobby.Drain(operator, 0)
	wantRefusal(t, "a drain", err, protocol.ReasonUnavailable)
	wantRefusal(t, "a backup", m.Lobby.Backup(operator, io.Discard), protocol.ReasonUnavailable)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := m.Lobby.Run(stopped); !strings.Contains(fmt.Sprint(err), errDiskFull.Error()) {
		t.Errorf("the stop: %v", err)
	}
}

func TestADrainWaitsForSavingToWorkAgain(t *testing.T) {
	m := newMachine(t)
	code := m.open(lobby.Settings{}).Code
	_, err := m.Lobby.Drain(operator, 10*time.Second)
	m.must(err)
	m.disk.Err = errDiskFull
	m.act(code, lobby.Lock, "")
	m.Run(time.Minute)
	expect(t, "past its deadline, it is done", m.Lobby.Drained(), "false")
	m.disk.Err = nil
	m.Until("it is done", 3*time.Second, m.Lobby.Drained)
	m.crash()
	expect(t, "the lock", m.find(code).Status().Locked, "true")
}

func TestLinksToUnsavedMatchesSayThatTheyMayBeBehind(t *testing.T) {
	y := newParty(t, "frags=1")
	ann, bo := y.seat("ann"), y.seat("bo")
	y.disk.Err = errDiskFull
	y.Run(2 * time.Second)
	ann.beats(bo)
	links := y.find(y.code).Status()
	results, err := y.Lobby.Results(links.Results, stranger.Address)
	y.must(err)
	expect(t, "the page's warning", results.Warning != "", "true")
	y.do(lobby.Close, "")
	for what, err := range map[string]error{
		"the closed room's page": simnet.Err(y.Lobby.Results(links.Results, stranger.Address)),
		"the replay":             simnet.Err(y.Lobby.SharedReplay(links.Replay, stranger.Address)),
	} {
		if !strings.Contains(fmt.Sprint(err), results.Warning) {
			t.Errorf("%s: %v", what, err)
		}
	}

	y.disk.Err = nil
	y.Run(3 * time.Second)
	results, err = y.Lobby.Results(links.Results, stranger.Address)
	y.must(err)
	expect(t, "once saving works", []any{len(results.Matches), results.Warning == ""}, "[1 true]")
}
