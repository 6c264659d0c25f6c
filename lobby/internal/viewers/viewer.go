package viewers

import (
	"net/netip"
	"slices"
	"time"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/settings"
	"sallyport/match/replay"
	"sallyport/protocol"
)

const (
	// maxIdle is how long a viewer who touches nothing keeps their place: the longest match, and an hour.
	maxIdle = (settings.MaxMinutes + 60) * time.Minute
	// loadingEvery is the ticks between two Loading messages, and before the first, so that a short wait shows nothing.
	loadingEvery = protocol.TickRate / 4
)

// A viewer is one connection to a replay. It belongs to one goroutine.
type viewer struct {
	peer.Client
	vs   *Viewers
	name string

	// now counts ticks, so that it stands still while the server does not run. It also stands still until the first
	// Welcome, before which a client need not speak.
	now, actedAt time.Time
	welcomed     bool
	early        []protocol.Control // sent before there is a show; the burst of Controls bounds them
	show         *replay.Show       // nil until the replay is open
	seek         *job               // nil unless the show is seeking
	waited       int                // ticks of the present wait for a Welcome
	percent      uint8              // of that wait, as last told
}

// play returns why it has ended.
func (v *viewer) play() (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = v.vs.faulted(fault)
		}
	}()
	defer v.dropSeek()
	beat := time.Tick(protocol.TickDuration)
	for {
		v.seekUntil(beat)
		select {
		case <-v.vs.closing:
			return peer.ErrStopping
		default:
		}
		if err := v.step(); err != nil {
			return err
		}
		v.Peer.Flush()
	}
}

// seekUntil returns at the next beat. If the show is seeking, it takes all the turns that it can get until then.
func (v *viewer) seekUntil(beat <-chan time.Time) {
	for v.show != nil && v.show.SeekLeft() > 0 {
		if v.seek == nil {
			v.seek = v.vs.turns.add(v.show.SeekLeft())
		}
		turn := v.vs.turns.take(v.seek, []netip.Prefix{address.Key(v.Address)}, beat)
		if turn == nil || v.seekIn(turn, beat) {
			return
		}
	}
	<-beat
}

// seekIn seeks for as long as a turn lasts, and reports whether the beat has come.
func (v *viewer) seekIn(turn *turn, beat <-chan time.Time) bool {
	defer turn.end()
	for {
		v.show.Seek(turnLength)
		v.vs.turns.report(v.seek, v.show.SeekLeft())
		select {
		case <-beat:
			return true
		default:
		}
		if v.show.SeekLeft() == 0 || !turn.extend() {
			return false
		}
	}
}

func (v *viewer) dropSeek() {
	if v.seek != nil {
		v.vs.turns.remove(v.seek)
		v.seek = nil
	}
}

func (v *viewer) step() error {
	if err := v.pull(); err != nil {
		return err
	}
	if v.show == nil {
		return v.awaitReplay()
	}
	v.show.Step()
	if v.show.Seeking() {
		v.tellLoading(v.seek)
	} else {
		v.dropSeek()
		v.welcomed, v.waited, v.percent = true, 0, 0
	}
	if v.welcomed {
		v.now = v.now.Add(protocol.TickDuration)
	}
	return nil
}

// awaitReplay starts the show if the replay is open.
func (v *viewer) awaitReplay() error {
	v.vs.mu.Lock()
	s := v.vs.sources[v]
	opening, done := s.job, s.isDone()
	v.vs.mu.Unlock()
	switch {
	case !done:
		v.tellLoading(opening)
	case s.refusal != nil:
		return v.vs.Refused(v.Address, s.refusal)
	default:
		v.show = s.replay.Show(v.name, v.Peer.Send)
		v.show.Link = v.vs.Link(s.id)
		for _, control := range v.early {
			v.control(control)
		}
	}
	return nil
}

// tellLoading counts a tick of waiting for a job, which is nil if it has yet to begin. The messages also show the
// client that its link is alive.
func (v *viewer) tellLoading(j *job) {
	v.waited++
	if v.waited%loadingEvery != 0 {
		return
	}
	if j != nil {
		v.percent = max(v.percent, v.vs.turns.percent(j))
	}
	v.Peer.Send((&protocol.Loading{Percent: v.percent}).Append(nil))
}

func (v *viewer) pull() error {
	if v.now.Sub(v.actedAt) >= maxIdle {
		return protocol.Refuse(protocol.ReasonClosed, "The replay was closed because nobody was watching.")
	}
	var msg peer.Message
	for range peer.MaxPull {
		if got, err := v.Next(&msg, v.now); !got {
			return err
		}
		switch {
		case msg.Type == protocol.TypeInput && v.show != nil:
			v.show.Acknowledge(msg.Input.Ack)
		case msg.Type == protocol.TypeControl && v.show != nil:
			v.control(msg.Control)
		case msg.Type == protocol.TypeControl:
			v.early = append(v.early, protocol.Control{Action: msg.Control.Action, Argument: slices.Clone(msg.Control.Argument)})
		}
	}
	return nil
}

func (v *viewer) control(c protocol.Control) {
	v.actedAt = v.now
	before := v.show.SeekLeft()
	if refusal := v.show.Control(c.Action, string(c.Argument)); refusal != nil {
		v.Notify(protocol.NoticeRefused, refusal.Text)
	}
	if v.show.SeekLeft() != before { // another seek has another place in the queue
		v.dropSeek()
		v.percent = 0
	}
}
