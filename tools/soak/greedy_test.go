package soak

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// The pests here break no rule of the protocol. They take all that they are given.

// makeLoudRoom makes the room whose owner never stops. The function that it returns closes it, and checks that the
// owner had no more than a room's actions.
func (s *server) makeLoudRoom() (closeRoom func()) {
	var err error
	s.loud, err = s.lobby.Create(operator, lobby.Settings{"bots": "8"})
	must(s.t, err)
	room, err := s.lobby.Find(operator, s.loud.Code)
	must(s.t, err)
	began, before := time.Now(), s.logLines.actions.Load()
	return func() {
		must(s.t, simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Close})))
		if got, most := s.logLines.actions.Load()-before, 41+4*time.Since(began).Seconds(); float64(got) > most || got == 0 {
			s.t.Errorf("the loud room's owner had %d actions in %v", got, time.Since(began))
		}
	}
}

func control(ws *websocket.Conn, action protocol.Action, argument string) error {
	control := protocol.Control{Action: action, Argument: []byte(argument)}
	return ws.WriteMessage(websocket.BinaryMessage, control.Append(nil))
}

func (s *server) restartAndReconnect(ctx context.Context, _ *rand.Rand) error {
	token, _ := hex.DecodeString(s.loud.HostToken)
	ws, err := s.helloFrom(ctx, "/watch/"+s.loud.Code, s.stranger(), protocol.Hello{Name: []byte("pest"), Token: token})
	for i := 0; err == nil && i < 20; i++ {
		err = control(ws, protocol.ActionRestart, "")
	}
	if err == nil {
		_, err = await(ws, protocol.TypeNotice)
	}
	return err
}

func (s *server) sayOverSSH(ctx context.Context, _ *rand.Rand) error {
	s.sshDoor.RLock()
	defer s.sshDoor.RUnlock()
	host, err := s.signIn(ctx, "127.0.0.1", nil)
	for i := 0; err == nil && i < 4; i++ {
		_, _ = run(host, "say "+s.loud.Code+" --token "+s.loud.HostToken+" hear me") // most are refused
	}
	return err
}

// keepSeeking goes back and forth in a replay, with all the viewers that one address may have.
func (s *server) keepSeeking(ctx context.Context, _ *rand.Rand) error {
	var viewers sync.WaitGroup
	defer viewers.Wait()
	for range 4 {
		viewers.Go(func() {
			// Any of this may fail, while the viewers of the last round are still counted.
			ws, err := s.helloFrom(ctx, "/replay/"+s.replay, from("203.0.113.9"), protocol.Hello{Name: []byte("pest")})
			for _, to := range []string{"59000", "58000", "57000"} {
				if err == nil && control(ws, protocol.ActionSeek, to) == nil {
					_, err = await(ws, protocol.TypeWelcome)
				}
			}
		})
	}
	return nil
}

// watchAReplay is no pest, but somebody whom keepSeeking must not starve.
func (s *server) watchAReplay(ctx context.Context, _ *rand.Rand) error {
	defer time.Sleep(10 * restBetweenRounds)
	ws, err := s.hello(ctx, "/replay/"+s.replay)
	if err == nil {
		_, err = await(ws, protocol.TypeSnapshot)
	}
	return err
}

// comeBackBanned poses as a bot, keeps a second tab's token, is banned, and tries that token.
func (s *server) comeBackBanned(ctx context.Context, _ *rand.Rand) error {
	address, path := s.stranger(), "/watch/"+s.loud.Code
	var welcomes [2]protocol.Welcome
	var tabs [2]*websocket.Conn
	for i, name := range []string{"spare", "mal [bot]"} {
		var err error
		if tabs[i], err = s.helloFrom(ctx, path, address, protocol.Hello{Name: []byte(name)}); err != nil {
			return err
		}
		if msg, err := await(tabs[i], protocol.TypeWelcome); err != nil || welcomes[i].Decode(msg) != nil {
			return errors.Join(errors.New("no welcome"), err)
		}
	}
	room, err := s.lobby.Find(operator, s.loud.Code)
	if err != nil {
		return err
	}
	err = errors.Join(tabs[0].WriteMessage(websocket.BinaryMessage, nil), refused(tabs[0], protocol.ReasonMalformed),
		simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Ban, Name: "mal"})))
	if err != nil {
		return err
	}
	again, err := s.helloFrom(ctx, path, address, protocol.Hello{Name: []byte("mal"), Token: welcomes[0].Token[:]})
	if err != nil {
		return err
	}
	return errors.Join(refused(again, protocol.ReasonBanned),
		simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Unban, Name: "mal"})))
}

// takeEverySession opens sessions from a few addresses until one is refused, and then the operator comes.
func (s *server) takeEverySession(ctx context.Context, _ *rand.Rand) error {
	if runtime.GOOS == "darwin" { // whose loopback has one address
		return nil
	}
	defer time.Sleep(40 * restBetweenRounds)
	s.sshDoor.Lock()
	defer s.sshDoor.Unlock()
	ctx, hangUp := context.WithCancel(ctx)
	defer func() {
		for hangUp(); s.sessions() > 0; {
			time.Sleep(pollEvery)
		}
	}()
	for i, full := 0, false; !full; i++ {
		host, err := s.signIn(ctx, fmt.Sprint("127.0.0.", 2+i%8), nil)
		if err != nil {
			return err
		}
		for range 4 {
			_, err := host.NewSession()
			full = err != nil
		}
	}
	host, err := s.signIn(ctx, "127.0.0.2", s.operatorKey)
	if err == nil {
		_, err = run(host, "rooms")
	}
	return err
}
