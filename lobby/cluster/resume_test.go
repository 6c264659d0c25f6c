package cluster

import (
	"runtime"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/tools/simnet"
)

func TestALatePartOfAClosedRoomIsDropped(t *testing.T) {
	n, err := connect(t, startNATS(t), 1<<24)
	must(t, err)
	must(t, n.Save(&lobby.Changes{Parts: []lobby.Part{{ID: "m", Room: "R", Data: []byte("start, and the whole match")}}}))
	n.leases.byCode["R"] = roomKey{closed: true, closedByOther: true, at: time.Now()}
	must(t, n.Save(&lobby.Changes{Parts: []lobby.Part{{ID: "m", Room: "R", Offset: 5, Data: []byte("!")}}}))
	if file, _ := n.Replay("m"); string(file) != "start, and the whole match" {
		t.Errorf("the replay is now %q", file)
	}
}

func TestARecordingIsNotPlayedUnderTheLockOfAllLeases(t *testing.T) {
	n := &Node{id: "b", leases: leases{byCode: map[string]roomKey{}}}
	mode, disk, playing := shooter.Deathmatch(arenas.Builtin()), new(simnet.Store), make(chan struct{})
	config := lobby.Config{Modes: []match.Mode{mode}, MaxRooms: 4, RoomsPerAddress: 4, Store: disk}
	w := simnet.New(t, config)
	created, err := w.Lobby.Create(lobby.Actor{ID: "SHA256:o", Operator: true}, lobby.Settings{})
	must(t, err)
	w.Join(simnet.Visit{Arrival: lobby.Arrival{Code: created.Code}, Name: "ann", Game: new(shooter.Predictor)})
	w.Run(10 * time.Second)
	w.Stop()
	rooms, _, _ := disk.Load()
	must(t, disk.Save(&lobby.Changes{Rooms: lobby.Records{created.Code: nil}}))
	config.Modes[0].Make = func(p match.Params) match.Game {
		if p.Setup != nil {
			playing <- struct{}{}
			<-playing
		}
		return mode.Make(p)
	}
	n.member = simnet.New(t, config).Lobby.Member()
	n.learn(created.Code, &roomValue{Node: "b", Record: rooms[created.Code]}, 1, true)
	<-playing
	if k := n.leases.get(created.Code); !k.starting || k.running {
		t.Errorf("while its recording plays, the room's key is %+v", k)
	}
	playing <- struct{}{}
	for n.leases.get(created.Code).starting {
		runtime.Gosched()
	}
	if !n.leases.get(created.Code).running {
		t.Error("the room does not run")
	}
}
