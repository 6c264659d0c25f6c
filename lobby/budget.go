package lobby

import (
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/limits"
	"sallyport/protocol"
)

// Actions are limited by room and by address, whichever door they come through, so that a new connection renews
// nothing. Operators are free of both limits.
const (
	// The rate of actions that a room takes from its owner. A player who hosts has a separate budget, so that a guest
	// cannot use up what the owner needs to remove them. The rate is more than a hand can click, and too little to
	// flood the log.
	actionsPerSecond, actionBurst = 4, 40
	// startCost is how many actions the start of a match counts as, since nothing costs the server more.
	startCost = 4
	// The rate of requests that concern only their sender, such as for a seat or a preview, from one address.
	requestEvery, requestBurst = time.Second / 16, 64
)

// addressBudgets are what each address has left.
type addressBudgets struct{ actions, requests limits.Rate }

// size gives an address enough actions for every room that it may make, and for a further room that it hosts as a
// guest.
func (b *addressBudgets) size(roomsPerAddress int) {
	rooms := 1 + min(roomsPerAddress, 1<<16)
	b.actions.Every, b.actions.Burst = time.Second/time.Duration(actionsPerSecond*rooms), actionBurst*rooms
	b.requests.Every, b.requests.Burst = requestEvery, requestBurst
}

// spendAction counts something that by does to no room in particular, or refuses it.
func (l *Lobby) spendAction(by Actor) *protocol.Refusal {
	if by.Operator || l.budgets.actions.Allow(address.Key(by.Address), l.now.get()) {
		return nil
	}
	return limits.ErrTooFast
}

func (s *shell) SpendRequest(from netip.Addr) *protocol.Refusal {
	if s.lobby.budgets.requests.Allow(address.Key(from), s.now) {
		return nil
	}
	return limits.ErrTooFast
}

func (c *call) roomBudget() *rate.Limiter {
	if c.budgets[c.rank] == nil {
		c.budgets[c.rank] = rate.NewLimiter(actionsPerSecond, actionBurst)
	}
	return c.budgets[c.rank]
}

// overBudget never keeps a room from being closed, which can be done only once.
func (c *call) overBudget() bool {
	return c.rank != rankOperator && c.Verb != Close &&
		(c.roomBudget().TokensAt(c.now) < 1 || !c.lobby.budgets.actions.Ready(address.Key(c.actor.Address), c.now))
}

func (c *call) spend(cost int) {
	if c.rank != rankOperator {
		c.roomBudget().ReserveN(c.now, cost)
		c.lobby.budgets.actions.Spend(address.Key(c.actor.Address), cost, c.now)
	}
}
