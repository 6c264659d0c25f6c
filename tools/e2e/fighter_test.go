package e2e

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sallyport/match"
	"sallyport/match/bot"
	"sallyport/match/client"
	shooterbot "sallyport/match/shooter/bot"
	"sallyport/protocol"
	"sallyport/protocol/pipe"
	native "sallyport/wsgate/dial"
)

// eventually waits until done, which is asked again and again.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// A fighter plays a shooter over a real socket, comes back with its token whenever it is cut off, and notes what it
// is told.
type fighter struct {
	t    *testing.T
	name string
	// wary makes it give up a silent server, as our clients do. Otherwise a busy machine could pass for a frozen one.
	wary atomic.Bool

	mu     sync.Mutex
	visits []visit
}

// A visit is a connection that was welcomed.
type visit struct {
	seat    protocol.Seat
	token   protocol.Token
	tallies []tally // from each scoreboard
	notice  string
	ended   protocol.Reason // if it was told one
}

// A tally is a fighter's own score, and the match's clock.
type tally struct{ points, deaths, secondsLeft int }

func fight(t *testing.T, invite, name string) *fighter {
	t.Helper()
	link, err := native.Parse(invite)
	check(t, err)
	f := &fighter{t: t, name: name}
	var playing sync.WaitGroup
	t.Cleanup(playing.Wait)
	playing.Go(func() {
		route := &native.Route{Home: link}
		for tries := time.Tick(100 * time.Millisecond); t.Context().Err() == nil; <-tries {
			stream := route.Join(t.Context(), link.Code, false, nil)
			f.play(t.Context(), stream)
			stream.Close()
		}
	})
	f.visit(0)
	return f
}

func (f *fighter) play(ctx context.Context, stream *pipe.Pipe) {
	hello, number := protocol.Hello{Name: []byte(f.name)}, len(f.visits)
	if number > 0 {
		hello.Token = f.visits[number-1].token[:]
	}
	stream.Send(hello.Append(nil))
	mind := bot.New(func(scores *protocol.Scores) client.Game {
		return shooterbot.New(slices.Max(match.Skills()), uint64(f.name[0]), scores)
	})
	const lostAfter = 2500 * time.Millisecond
	var heardAt time.Time
	for ticks := time.Tick(protocol.TickDuration); ctx.Err() == nil; <-ticks {
		msg, _, err := stream.Receive()
		for ; msg != nil; msg, _, err = stream.Receive() {
			f.note(number, msg)
			mind.Send(msg)
			heardAt = time.Now()
		}
		if err != nil || f.wary.Load() && !heardAt.IsZero() && time.Since(heardAt) >= lostAfter {
			return
		}
		mind.Flush()
		for msg, _ := mind.Receive(); msg != nil; msg, _ = mind.Receive() {
			stream.Send(msg)
		}
	}
}

func (f *fighter) note(number int, msg []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var (
		welcome protocol.Welcome
		scores  protocol.Scores
		notice  protocol.Notice
		reject  protocol.Reject
	)
	if number == len(f.visits) {
		if welcome.Decode(msg) == nil {
			f.visits = append(f.visits, visit{seat: welcome.Seat, token: welcome.Token})
		}
		return
	}
	switch v := &f.visits[number]; {
	case scores.Decode(msg) == nil:
		for _, row := range scores.Rows[:scores.Count] {
			if row.Seat == v.seat {
				v.tallies = append(v.tallies, tally{int(row.Score), int(row.Deaths), int(scores.Seconds)})
			}
		}
	case notice.Decode(msg) == nil:
		v.notice = string(notice.Text)
	case reject.Decode(msg) == nil:
		v.ended = reject.Reason
	}
}

// count returns how often the fighter has been welcomed.
func (f *fighter) count() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.visits)
}

// visit waits for a visit's first scoreboard, and returns the visit so far. They count from 0.
func (f *fighter) visit(number int) visit {
	f.t.Helper()
	return f.await(number, "a scoreboard", func(visit) bool { return true })
}

func (f *fighter) await(number int, what string, done func(visit) bool) (v visit) {
	f.t.Helper()
	eventually(f.t, what+" for "+f.name, func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		if number < len(f.visits) {
			v = f.visits[number]
		}
		return len(v.tallies) > 0 && done(v)
	})
	return v
}

func (v visit) first() tally { return v.tallies[0] }
func (v visit) last() tally  { return v.tallies[len(v.tallies)-1] }

func toldOfTheStop(v visit) bool { return v.ended == protocol.ReasonStopping }
