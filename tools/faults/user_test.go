package faults

import (
	"errors"
	"slices"
	"time"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// maxUsers is a full room and some who watch it.
const maxUsers = protocol.MaxSeats + 3

// A user is an honest person: one client at a time, and another with the same token whenever that one is lost.
type user struct {
	*simnet.Player
	run   *run
	name  string
	token []byte
	// earlierToken is that of another tab of theirs, which has been closed.
	earlierToken []byte
	wasIn        bool // their last connection had its Welcome, so no Hello of theirs is still on its way
	watch        bool
	game         *witness

	unchecked []string // lines of chat
	lastLine  int      // that this connection got, from 1

	roundTrip, jitter time.Duration
	lossPercent       int
	dialedAt          time.Duration
	roughUntil        time.Duration // when what was last done to its link is over
	redialAt          time.Duration // 0 while connected
}

func (r *run) arrive() {
	if len(r.users) == maxUsers {
		return
	}
	u := &user{run: r, name: r.newName(), watch: r.random.IntN(10) == 0 && r.roundTrip == 0}
	r.users = append(r.users, u)
	u.dial()
	u.changeLink()
}

func (u *user) dial() {
	r := u.run
	if u.token != nil && !r.attendee(u.name).present && u.wasIn && r.random.IntN(4) == 0 {
		u.token, u.earlierToken = u.earlierToken, u.token
		r.tell("%s opens another tab", u.name)
		r.totals.backByName++
	}
	u.game = &witness{user: u}
	u.Player = r.Connect(simnet.Visit{
		Arrival: lobby.Arrival{Code: r.room.Status().Code, Watch: u.watch},
		Name:    u.name, Token: u.token, RoundTrip: u.roundTrip, Game: u.game,
	})
	u.Heard, u.unchecked, u.lastLine, u.Fast = u.hear, nil, 0, r.random.IntN(2) == 0
	u.setLink()
	u.Phase, u.Drift = r.upTo(protocol.TickDuration), 0.02*r.random.Float64()-0.01
	u.dialedAt, u.redialAt = r.Now(), 0
	u.disturb(0)
}

func (u *user) changeLink() {
	r := u.run
	u.roundTrip, u.jitter = r.upTo(400*time.Millisecond), r.upTo(pick(r, time.Millisecond, 60*time.Millisecond))
	if r.roundTrip > 0 {
		u.roundTrip, u.jitter = r.roundTrip, u.jitter/2
	}
	u.lossPercent = pick(r, 0, 0, 1, 2, 5)
	u.disturb(0)
	r.tell("%s has a round trip of %v, jitter of %v and %d%% loss", u.name, u.roundTrip, u.jitter, u.lossPercent)
	u.setLink()
}

func (u *user) setLink() {
	u.Link.SetDelay(u.roundTrip, u.jitter, u.run.random)
	u.Link.SetLoss(float64(u.lossPercent)/100, u.run.random)
}

// disturb notes that the link is rough for length, and for as long as its clocks then need to settle.
func (u *user) disturb(length time.Duration) {
	u.roughUntil = max(u.roughUntil, u.run.Now()+length+2*time.Second)
}

func (u *user) heal() {
	u.Hidden, u.jitter, u.lossPercent = false, 0, 0
	u.disturb(0)
	u.setLink()
}

func (u *user) leave() {
	u.Link.Hangup()
	u.run.Forget(u.Player)
	u.run.users = slices.DeleteFunc(slices.Clone(u.run.users), func(other *user) bool { return other == u })
}

// redial gives the connection up. If it is only stalled, it goes on to deliver what it holds, and then its close.
func (u *user) redial(after time.Duration) {
	if u.redialAt != 0 {
		return
	}
	u.wasIn = u.Joined()
	if u.Joined() {
		u.token, u.watch = slices.Clone(u.Welcome.Token[:]), u.Welcome.Seat == protocol.NoSeat
	} else if u.token == nil {
		// The server may have seated a Hello whose Welcome never came. That player is nobody's now.
		u.name, u.earlierToken = u.run.newName(), nil
	}
	u.Link.Hangup()
	u.run.Forget(u.Player)
	u.redialAt = u.run.Now() + after + 1
}

// watchOver does what a client's shell does about its connection, and holds the server to treating it fairly.
func (u *user) watchOver() {
	r := u.run
	refusal, _ := errors.AsType[*protocol.Refusal](u.Err)
	switch {
	case u.redialAt != 0:
		if r.Now() >= u.redialAt {
			u.dial()
		}
	case refusal != nil && refusal.Reason == protocol.ReasonFull && !u.watch:
		u.watch = true
		u.redial(0)
	case u.Err != nil:
		r.fail("%s was thrown out: %v", u.name, u.Err)
	case u.Lost(u.Clock(r.Now())) || !u.Joined() && r.Now()-u.dialedAt > 5*time.Second:
		r.tell("%s gives the connection up", u.name)
		u.redial(r.upTo(500 * time.Millisecond))
	}
}
