package match

import (
	"math/bits"

	"sallyport/protocol"
)

const (
	// afterCut is how many commands are kept when a pile-up is cut: a command for this tick, and a command in reserve.
	afterCut = 2
	// queueSize bounds the queue while the game is frozen, when pile-ups are not cut: the commands that were in flight
	// at the pause are needed for the round trip after it.
	queueSize = 64
	// maxRepeats is 250 ms: enough to bridge a lost packet, and too short to run far on a dead link.
	maxRepeats = protocol.TickRate / 4
)

type queued struct {
	number  uint32
	command protocol.Command
	view    protocol.Moment
}

// A queue holds one player's commands, and gives out a command for each tick: in that tick or, if the game catches up,
// within MaxLate of it. So no way of sending them gets more commands played than there have been ticks, except for what
// an Awaiter takes early.
type queue struct {
	mode         *Mode
	catchUp      bool // the game is a Mover
	ring         [queueSize]queued
	first, depth int
	received     uint32 // the newest command's number
	last         queued // the last command given out, or its repeat
	empty        int    // ticks in a row without a command
	missed       uint32 // bit i: the tick i ticks ago had no command, and may still get its command
	early        int    // ticks to come whose commands an Awaiter has had already
	cutting      bool   // a pile-up was seen in this tick, so whatever else arrives in it belongs to the same burst
	gauge        depthGauge
}

func (q *queue) at(i int) *queued { return &q.ring[(q.first+i)%queueSize] }

func (q *queue) take() queued {
	head := *q.at(0)
	q.first, q.depth = (q.first+1)%queueSize, q.depth-1
	return head
}

// owed returns how many past ticks may still get their command.
func (q *queue) owed() int { return bits.OnesCount32(q.missed) }

// late reports whether a command that arrives now has missed its tick.
func (q *queue) late() bool { return q.depth < max(q.empty, q.owed()) }

// push adds the next command, and returns how many it dropped to make way.
func (q *queue) push(game CommandMerger, command protocol.Command, view protocol.Moment, frozen bool) (dropped int) {
	// What is not cut would stay as lag for good, since commands arrive as fast as they are used.
	most := q.mode.maxWaiting()
	if q.catchUp && q.empty > int(MaxLate) { // the stall was too long to be caught up
		most = int(q.mode.Reserve)
	}
	q.cutting = q.cutting || q.depth == queueSize || !frozen && q.reserve() >= q.owed()+most
	if q.cutting {
		q.early = 0
	}
	for q.cutting && q.depth >= q.owed()+afterCut {
		oldest := q.take()
		q.at(0).command = game.Merge(oldest.command, q.at(0).command)
		dropped++
	}
	q.received++
	*q.at(q.depth) = queued{q.received, command, view}
	q.depth++
	q.gauge.arrived = true
	return dropped
}

// extra gives out a command in addition to this tick's. It is for the oldest tick that missed its command or, if no
// tick did, for a future tick.
func (q *queue) extra() queued {
	if q.missed != 0 {
		q.missed &^= 1 << (bits.Len32(q.missed) - 1)
	} else {
		q.early++
	}
	q.last = q.take()
	return q.last
}

// An origin says where a tick's command is from.
type origin uint8

const (
	fresh       origin = iota
	repeated           // the next command is late
	playedEarly        // a repeat, because this tick's command has been played early
	absent             // no command is in force
)

// next returns the command for this tick. If urgent is set, a waiting command is given out, and not kept back to make
// up for commands that were played early.
func (q *queue) next(game CommandMerger, urgent bool) (c queued, from origin) {
	q.cutting = false
	q.missed = q.missed << 1 & (1<<MaxLate - 1)
	switch {
	case q.early > 0 && (!urgent || q.depth == 0):
		q.early, from = q.early-1, playedEarly
	case q.depth > 0:
		q.last, q.empty = q.take(), 0
	case q.last.number == 0:
		return q.last, absent
	default:
		q.empty, from = q.empty+1, repeated
		if q.catchUp {
			q.missed |= 1
		}
		if q.empty > maxRepeats {
			from = absent
		}
	}
	if from == repeated || from == playedEarly {
		q.last.command = game.Repeat(q.last.command)
		q.last.view += protocol.MomentsPerTick
	}
	q.gauge.tick(q)
	return q.last, from
}

// reserve returns for how many ticks the player could go on if nothing more came.
func (q *queue) reserve() int { return q.depth + q.early }
