package lobby_test

import (
	"bytes"
	"errors"
	"io/fs"
	"log/slog"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

func TestTimeInWhichTheServerDidNotRunCountsAgainstNobody(t *testing.T) {
	const halt = 2 * time.Hour
	w := newWorld(t, config())
	played, _ := w.create(owner)
	left, _ := w.create(owner)
	w.create(stranger)
	ann, greeting := w.join("ann", played), w.Dial(lobby.Arrival{Code: lobby.OpenCode}, 0)
	w.drop(w.join("bo", left))
	tail, err := w.Lobby.Tail(operator)
	w.must(err)
	before, _ := tail.Events()
	resumed := before[len(before)-1].Time.Add(halt)
	for tick := range 60 {
		w.Lobby.StepAfterHalt(resumed.Add(time.Duration(tick)*protocol.TickDuration), halt)
	}
	if rooms := w.Lobby.Rooms(operator); len(rooms) != 4 || ann.Link.Closed || greeting.Closed {
		t.Errorf("%d rooms are left; closed: ann %v, the newcomer %v", len(rooms), ann.Link.Closed, greeting.Closed)
	}
	w.must(simnet.Err(played.Do(owner, lobby.Action{Verb: lobby.Pause})))
	if after, _ := tail.Events(); len(after) != 1 || after[0].Time.Before(resumed) {
		t.Errorf("the events since %v are %+v", resumed, after)
	}
}

// A sickDisk does not answer while it is stuck.
type sickDisk struct {
	simnet.Store
	stuck chan struct{} // nil while all is well
}

func (d *sickDisk) wait() {
	if d.stuck != nil {
		<-d.stuck
	}
}

func (d *sickDisk) Save(changes *lobby.Changes) error {
	d.wait()
	return d.Store.Save(changes)
}

func (d *sickDisk) Matches(...string) (lobby.Records, error) {
	d.wait()
	return nil, nil
}

func TestADiskThatHangsIsWaitedForOnceAndThenCaughtUpWith(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		c, disk := config(), new(sickDisk)
		c.Store, c.Log = disk, slog.New(slog.NewTextHandler(&log, nil))
		w := newWorld(t, c)
		room, created := w.create(owner)
		disk.stuck = make(chan struct{})
		began := time.Now()
		w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Pause})))
		w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Lock})))
		w.Run(5 * time.Second)
		if waited := time.Since(began); waited != 3*time.Second || !strings.Contains(log.String(), "does not answer") {
			t.Errorf("after %v the trouble is %q, and the log:\n%s", waited, w.Lobby.SaveTrouble(), &log)
		}
		_, err := w.Lobby.History(owner)
		wantRefusal(t, "the history", err, protocol.ReasonUnavailable)

		close(disk.stuck)
		synctest.Wait()
		w.Run(3 * time.Second)
		if trouble := w.Lobby.SaveTrouble(); trouble != "" || !newWorld(t, c).find(created.Code).Status().Locked {
			t.Errorf("the lock was not saved: %q", trouble)
		}
	})
}

func TestTheLogHasTheFileThatFailsAndHostsOnlyTheCause(t *testing.T) {
	for cause, want := range map[error]string{
		errors.New("not a directory"): "not a directory", syscall.ENOSPC: "the server's disk is full",
	} {
		var log bytes.Buffer
		m := newMachine(t)
		m.config.Log = slog.New(slog.NewTextHandler(&log, nil))
		m.crash()
		m.disk.Err = &fs.PathError{Op: "open", Path: "/data/replays", Err: cause}
		m.open(lobby.Settings{})
		m.Tick()
		if m.Lobby.SaveTrouble() != want || !strings.Contains(log.String(), "/data/replays") {
			t.Errorf("hosts are told %q, and the log:\n%s", m.Lobby.SaveTrouble(), &log)
		}
	}
}
