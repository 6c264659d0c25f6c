package saving

import (
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"sallyport/lobby/internal/bans"
	"sallyport/lobby/internal/logqueue"
)

type stuckStore struct {
	Store
	freed chan struct{}
}

func (s stuckStore) Save(*Changes) error {
	<-s.freed
	return nil
}

func TestAStoreThatHangsDelaysTheStopButNotTheGoodbyes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := stuckStore{freed: make(chan struct{})}
		defer close(store.freed)
		s := New(Config{
			Store: store, Networks: new(bans.Server), Log: logqueue.New(slog.New(slog.DiscardHandler)), Now: time.Now,
			Rooms:   func(map[string]bool) Records { return Records{"K7QX2": []byte("room")} },
			History: func(*Changes, bool) func() { return func() {} },
		})
		s.Changed("K7QX2")
		s.Save()
		began, toldAfter := time.Now(), time.Hour
		s.Close(func() Records {
			toldAfter = time.Since(began)
			return Records{}
		})
		if toldAfter != 0 || time.Since(began) != maxWait || s.Trouble() != errHangs.Error() {
			t.Errorf("told after %v, and stopped after %v with %q", toldAfter, time.Since(began), s.Trouble())
		}
	})
}
