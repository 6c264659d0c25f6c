// Package viewers shows replays. Each viewer has a goroutine, since reading and seeking must hold up no room.
package viewers

import (
	"net/netip"
	"sync"
	"time"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/limits"
	"sallyport/lobby/internal/logqueue"
	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/settings"
	"sallyport/match"
	"sallyport/match/replay"
	"sallyport/protocol"
)

const (
	// maxViewers bounds the replays that are being watched. Each replay is a game of its own, and a few megabytes.
	maxViewers, maxPerAddress = 16, 4
	// maxIdle is how long a viewer who touches nothing keeps their place: the longest match, and an hour.
	maxIdle = (settings.MaxMinutes + 60) * time.Minute
	// An address may keep a core busy with opening and seeking for workBurst, and then for one part in workShare.
	workShare, workBurst = 4, 4 * time.Second
	// A viewer's game may hang. So nobody waits longer than this for a viewer's turn to end, or for a viewer to leave.
	maxTurn, maxLeaving = 5 * time.Second, time.Second
)

// Config is what Viewers are made from.
type Config struct {
	Modes []match.Mode
	Link  func(id string) string
	// File returns the replay with an ID, to somebody at an address.
	File func(id string, from netip.Addr) ([]byte, *protocol.Refusal)
	// HangUp ends a connection, which has been shown its replay or has not.
	HangUp func(c peer.Conn, cause error, shown bool)
	// Lifted reports whether the limits are lifted for an address.
	Lifted func(netip.Prefix) bool
	Log    *logqueue.Queue
}

// Viewers are all who watch replays. They are safe for concurrent use.
type Viewers struct {
	Config
	closing chan struct{}
	running sync.WaitGroup
	// Opening and seeking take a core for a moment. Viewers take turns at both, in the order in which they asked.
	turn chan struct{}
	work limits.Rate // in microseconds

	mu       sync.Mutex
	watching address.Set[*viewer]
}

type viewer struct {
	peer.Client
	show    *replay.Show
	actedAt time.Time
}

// New returns Viewers of whom there are none yet.
func New(config Config) *Viewers {
	vs := &Viewers{Config: config, closing: make(chan struct{}), turn: make(chan struct{}, 1)}
	vs.work.Every, vs.work.Burst = workShare*time.Microsecond, int(workBurst.Microseconds())
	vs.work.Lifted = config.Lifted
	return vs
}

// Add takes c over and shows it the replay with an ID, or says why not.
func (vs *Viewers) Add(c peer.Conn, name, id string) *protocol.Refusal {
	lifted := vs.Lifted(address.Key(c.Address))
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if vs.watching.Len() == maxViewers || len(vs.watching.From(c.Address)) >= maxPerAddress && !lifted {
		return protocol.Refuse(protocol.ReasonFull,
			"Too many are watching replays: the limit is %d, and %d from one address.", maxViewers, maxPerAddress)
	}
	v := &viewer{Client: peer.NewClient(c, time.Now()), actedAt: time.Now()}
	vs.watching.Add(c.Address, v)
	vs.running.Go(func() {
		cause := vs.play(v, name, id)
		vs.HangUp(c, cause, v.show != nil)
		vs.mu.Lock()
		defer vs.mu.Unlock()
		vs.watching.Remove(c.Address, v)
	})
	return nil
}

// Close sends everybody away, and returns when they have gone. Add must not be called any more.
func (vs *Viewers) Close() {
	close(vs.closing)
	gone := make(chan struct{})
	go func() {
		vs.running.Wait()
		close(gone)
	}()
	select {
	case <-gone:
	case <-time.After(maxLeaving):
	}
}

// costly waits for v's turn and does work. It does nothing if v's address has used up its share of the CPU for now.
func (vs *Viewers) costly(v *viewer, work func()) {
	key := address.Key(v.Address)
	if !vs.work.Ready(key, time.Now()) {
		return
	}
	select {
	case vs.turn <- struct{}{}:
	case <-vs.closing:
		return
	}
	endTurn := sync.OnceFunc(func() { <-vs.turn })
	defer endTurn()
	defer time.AfterFunc(maxTurn, endTurn).Stop()
	began := time.Now()
	work()
	vs.work.Spend(key, int(time.Since(began).Microseconds()), time.Now())
}

func (vs *Viewers) open(v *viewer, name, id string) *protocol.Refusal {
	file, refusal := vs.File(id, v.Address)
	if refusal != nil {
		return refusal
	}
	opened, err := replay.Open(file, vs.Modes)
	if err != nil {
		return protocol.Refuse(protocol.ReasonClosed, "The replay cannot be played: %v.", err)
	}
	v.show = opened.Show(name, v.Peer.Send)
	v.show.Link = vs.Link(id)
	return nil
}

// play returns why it has ended.
func (vs *Viewers) play(v *viewer, name, id string) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			vs.Log.Panic(time.Now(), fault)
			err = protocol.Refuse(protocol.ReasonClosed, "The replay was ended by a fault in the server.")
		}
	}()
	beat := time.NewTicker(protocol.TickDuration)
	defer beat.Stop()
	// The viewer's time counts ticks, so that it stands still while the server does not run.
	for now := v.actedAt; ; now = now.Add(protocol.TickDuration) {
		select {
		case <-vs.closing:
			return peer.ErrStopping
		case <-beat.C:
		}
		if v.show == nil {
			var refusal *protocol.Refusal
			vs.costly(v, func() { refusal = vs.open(v, name, id) })
			if refusal != nil {
				return refusal
			}
			continue
		}
		if err := v.pull(now); err != nil {
			return err
		}
		if v.show.Seeking() {
			vs.costly(v, v.show.Step)
		} else {
			v.show.Step()
		}
		v.Peer.Flush()
	}
}

func (v *viewer) pull(now time.Time) error {
	if now.Sub(v.actedAt) >= maxIdle {
		return protocol.Refuse(protocol.ReasonClosed, "The replay was closed because nobody was watching.")
	}
	var msg peer.Message
	for range peer.MaxPull {
		if got, err := v.Next(&msg, now); !got {
			return err
		}
		switch msg.Type {
		case protocol.TypeInput:
			v.show.Acknowledge(msg.Input.Ack)
		case protocol.TypeControl:
			v.actedAt = now
			if refusal := v.show.Control(msg.Control.Action, string(msg.Control.Argument)); refusal != nil {
				v.Notify(protocol.NoticeRefused, refusal.Text)
			}
		}
	}
	return nil
}
