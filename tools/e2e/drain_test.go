package e2e

import (
	"strings"
	"testing"

	"sallyport/match/view"
)

func TestADrainEndsWithTheLastMatch(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	room := ask[view.JSON](s.owner, "create --arena pit --frags 999 --bots 4")
	ann := fight(t, room.Invite, "ann")
	if got := s.owner.Run("drain"); got.Status != 1 {
		t.Errorf("somebody who is no operator: %+v", got)
	}
	s.operator.must("drain")
	ann.await(0, "word of the drain", func(v visit) bool { return strings.Contains(v.notice, "restarts when") })
	for _, command := range []string{"create", "restart " + room.Code} {
		if got := s.owner.Run(command); got.Status != 1 || !strings.Contains(got.Stderr, "about to restart") {
			t.Errorf("%s: %+v", command, got)
		}
	}
	s.owner.must("set", room.Code, "frags 1")
	s.exitsCleanly()
	ann.await(0, "word of the stop", toldOfTheStop)

	s.start()
	ann.visit(1)
	history := s.verifiedHistory()
	if len(history) == 0 || history[len(history)-1].CutShort || history[len(history)-1].Winner == "" {
		t.Errorf("the history is %+v", history)
	}
}

func TestADrainEndsAtItsDeadline(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	room := ask[view.JSON](s.owner, "create --minutes 100")
	ann := fight(t, room.Invite, "ann")
	s.operator.must("drain --within 1s")
	s.exitsCleanly()
	left := ann.await(0, "word of the stop", toldOfTheStop).last().secondsLeft

	s.start()
	if got := ann.visit(1).first().secondsLeft; got > left || got < left-2 {
		t.Errorf("the match had %d s left, and goes on with %d", left, got)
	}
	s.owner.must("create") // the drain has ended with its server
}
