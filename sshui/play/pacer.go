package play

import (
	"strconv"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

const (
	// maxUnanswered frames keep the full rate up to a round trip of 200 ms, and are all that a stall can pile up.
	maxUnanswered = 6
	// Queries are numbered modulo queryNumbers, which is more than can be unanswered at once.
	queryNumbers = 8
	// queryRow is the second row, since an answer from the first row has the same bytes as the key F3.
	queryRow = 1
	// askAgainAfter this long without an answer, in case the answers were lost.
	askAgainAfter = time.Second
	// stalledAfter is longer than any stall that a player waits out with their hands on the keys.
	stalledAfter = 5 * time.Second
)

// A pacer knows how many frames have yet to reach the terminal, which a Write that returns does not tell. Each frame
// ends by asking where the cursor is, having put it in the column of the frame's number. So an answer stands for all
// earlier frames too, and a lost answer does no harm.
type pacer struct {
	answers         bool // a terminal that never answers gets frames as fast as it takes them
	asked, answered int
	askedAt         time.Duration
	openAt          time.Duration // when another frame could last be sent
}

// open reports whether another frame may be sent.
func (p *pacer) open() bool { return !p.answers || p.asked-p.answered < maxUnanswered }

// stalled reports whether the player has seen nothing new for a long time.
func (p *pacer) stalled(now time.Duration) bool {
	if p.open() {
		p.openAt = now
	}
	return now-p.openAt >= stalledAfter
}

// settled reports whether all that was sent has arrived, as far as can be known.
func (p *pacer) settled() bool { return p.asked == p.answered }

// appendQuery ends a frame.
func (p *pacer) appendQuery(dst []byte, now time.Duration) []byte {
	if p.answers || p.asked == 0 {
		p.asked++
		return p.appendAsk(dst, now)
	}
	return p.appendReminder(dst, now)
}

// appendReminder asks again, if it is time to.
func (p *pacer) appendReminder(dst []byte, now time.Duration) []byte {
	if now-p.askedAt < askAgainAfter {
		return dst
	}
	return p.appendAsk(dst, now)
}

func (p *pacer) appendAsk(dst []byte, now time.Duration) []byte {
	p.askedAt = now
	dst = strconv.AppendInt(append(dst, "\x1b["...), queryRow+1, 10)
	dst = strconv.AppendInt(append(dst, ';'), int64(p.asked%queryNumbers+1), 10)
	return append(dst, "H"+ansi.RequestCursorPositionReport...)
}

func (p *pacer) takeAnswer(answer uv.CursorPositionEvent) {
	for n := p.answered + 1; n <= p.asked; n++ {
		if answer.Y == queryRow && answer.X == n%queryNumbers {
			p.answers, p.answered = true, n
			return
		}
	}
}
